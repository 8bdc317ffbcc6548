"""Trodden shows the paths that people really take through the web."""

__version__ = "0.1.0"
