"""Turns records into reports. Renderers only format."""
