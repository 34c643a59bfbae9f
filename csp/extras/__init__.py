"""What lies beyond the two puzzles. Neither `jigsaw/` nor `cpsat/` imports any of it.

pieces   reads coloured pieces, which give the model harder work
search   a second exact solver, which backtracks with NumPy; by default it takes turns with CP-SAT,
         so it may be the one that solves a hard board
best     `--best`, the layout with the fewest broken seams
"""
