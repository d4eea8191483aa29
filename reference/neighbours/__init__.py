"""Methods that look at nearby points."""
