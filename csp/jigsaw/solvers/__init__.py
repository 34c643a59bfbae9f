"""The solvers. Each takes a `Problem` and gives layouts, as its `Strategy` says."""
