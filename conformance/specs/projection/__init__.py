"""Fewer dimensions, or better ones."""
