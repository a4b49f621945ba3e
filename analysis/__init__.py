"""Theory, fits, comparisons and the report."""
