"""Reading access logs into the requests that a site keeps."""
