"""The native messaging host: the daemon that a browser starts and talks to over a pipe."""
