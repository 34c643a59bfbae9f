"""The two CP-SAT models of a jigsaw. `solve.py` starts with the table of contents.

    joins    places each tile, by joining edges of the graph     joins.py, joins_variables.py
    cells    fills each cell with one of its candidates          cells.py, cells_variables.py

`build.py` makes either model from what `prune/` leaves, `runner.py` runs CP-SAT on it, and
`solutions.py` reads the layout. `formulation.py` is what both models share, and `export.py` prints
them.
"""
