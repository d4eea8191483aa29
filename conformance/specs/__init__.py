"""One spec per method, in a file named after the method's id."""
