"""A member's side of a team: what is shared, what waits to be sent, and talking to the hub."""
