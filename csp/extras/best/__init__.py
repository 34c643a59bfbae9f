"""`--best`: find the layout with the fewest mismatched seams. Start with `solver.py`."""
