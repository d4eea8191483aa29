"""The lectures' worked examples and figures, computed by the reference."""
