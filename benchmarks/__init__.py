"""Measures the harness itself: its speed, its misses and its false alarms."""
