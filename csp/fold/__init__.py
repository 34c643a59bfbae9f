"""Transparent Origami: fold a sheet of dots, and read the letters.

Part 1 is the number of dots after the first fold, and part 2 is the word after the last. `solve`
is the entry point. It folds with `direct` or `reference`, and checks with the other.
"""
