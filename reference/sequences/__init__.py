"""Signals, baskets and sentences."""
