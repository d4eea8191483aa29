"""Minimal implementations of the lectures' methods, written to be read beside a textbook."""
