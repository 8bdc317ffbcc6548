"""Heavy work in a short-lived process, so that the host stays small."""
