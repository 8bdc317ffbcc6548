"""SQLite files: opening, migrating, writing and erasing them safely."""
