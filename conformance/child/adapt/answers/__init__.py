"""Where a fitted candidate keeps its answers, and how they are read."""
