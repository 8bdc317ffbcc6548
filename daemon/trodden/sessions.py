"""The session rule that a person's history, site logs and the hub share."""

GAP_SECONDS = 30 * 60
"""A longer pause between two page views ends the session."""

MIN_PAGES = 2
MAX_PAGES = 200
"""Rules are mined from sessions of this many distinct pages."""
