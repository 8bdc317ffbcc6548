"""A person's control over their history, wherever a trace of it is kept."""
