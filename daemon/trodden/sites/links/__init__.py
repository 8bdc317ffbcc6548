"""Learning which links a site has: by a crawl, from a folder of HTML, or from a table."""
