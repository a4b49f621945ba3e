"""Random graph models and the clique expansion."""
