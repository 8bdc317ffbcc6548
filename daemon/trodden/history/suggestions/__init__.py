"""Personal suggestions: the situation, the signals about each candidate, and what is shown."""
