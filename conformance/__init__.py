"""Checks whether a machine-learning implementation is mathematically right."""
