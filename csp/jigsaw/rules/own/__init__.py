"""A user's own rules and objectives: plain Python functions of a board.

Such a function is run in two ways. On *values*, the board's members are Python's own numbers, read
from a finished layout, and that run is what the function means. On *terms*, the members are
symbols, and the run builds CP-SAT constraints. `probe.py` decides whether the second can be trusted
to mean the same as the first. If it cannot, the function is *judged*: it is run on values only.
"""
