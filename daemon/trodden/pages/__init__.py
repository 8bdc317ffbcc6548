"""Page identity: when two addresses are one page, and what an address may reveal or do."""
