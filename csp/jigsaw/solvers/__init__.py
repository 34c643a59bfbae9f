"""The solvers. Each takes a `Problem` and gives layouts; `table.py` lists them."""
