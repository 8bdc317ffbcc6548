"""One person's browsing history, and what is learned from it."""
