"""Trial fits on tiny problems."""
