"""From a site's requests and links to the tables that verdicts are read from."""
