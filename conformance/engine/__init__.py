"""Judges a candidate against a spec. It never names a method."""
