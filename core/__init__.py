"""The graph, its hierarchy and the compiled kernels. No I/O."""
