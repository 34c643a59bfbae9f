"""The exact search: backtracking on batches of partial layouts, in NumPy and without CP-SAT.

`plan.py` compiles a problem into arrays, `moves.py` lays one cell, `tree.py` backtracks, and
`solve.py` drives the whole search. Read them in that order.
"""
