"""Many classes from two-class models."""
