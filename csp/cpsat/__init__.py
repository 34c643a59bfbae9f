"""The CP-SAT models, and the code that runs them. Start with `joins.py`.

There are two models. The `joins` model places each tile (`joins.py`, `placements.py`), and the cell
model fills each cell (`cells.py`, `variables.py`). `building.py` builds either one, and `solver.py`
solves it.
"""
