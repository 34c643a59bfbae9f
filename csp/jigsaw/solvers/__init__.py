"""The solvers. Each takes a `Problem` and yields layouts. Start with `interface.py`."""
