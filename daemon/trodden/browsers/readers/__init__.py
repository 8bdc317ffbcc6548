"""A reader for each kind of file in which browsers keep history and bookmarks."""
