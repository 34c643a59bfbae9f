"""What lies beyond the two puzzles. Neither `jigsaw/` nor an exact solver imports any of it.

pieces   reads coloured pieces, which give the model harder work
best     `--best`, the layout with the fewest broken seams
"""
