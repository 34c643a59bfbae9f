"""The exact search: backtracking on batches of partial layouts, in NumPy and without CP-SAT.

`plan.py` compiles a problem into arrays, `moves.py` lays one cell, `tree.py` backtracks, and
`solve.py` drives the whole search. Read them in that order. Then read `growth.py`, which starts a
jigsaw from a tile and not from a corner.

    state   what the search keeps of a partial layout
    slot    where a state keeps the label of one open seam
    move    a state, and a look to lay on it next
    slice   a fixed amount of work, about 10 ms
"""
