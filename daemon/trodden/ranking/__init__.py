"""The one ranker: it blends named signals about each candidate page into a score."""
