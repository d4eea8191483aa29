"""scikit-learn behind the interface of a method, where it has no such callable of its own."""
