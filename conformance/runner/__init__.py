"""Starts, limits and ends the processes that run candidates."""
