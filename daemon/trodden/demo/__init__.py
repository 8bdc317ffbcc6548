"""`trodden demo`: the product at work on a made-up site, with simulated data."""
