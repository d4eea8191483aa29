"""Tries the ways to call a candidate, chooses one, and confirms its guesses."""
