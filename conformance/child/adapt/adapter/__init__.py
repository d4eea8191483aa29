"""The adapter: a plan of what it does, and its source."""
