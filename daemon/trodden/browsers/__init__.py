"""The browsers on this computer: connecting them to the host, and reading their history."""
