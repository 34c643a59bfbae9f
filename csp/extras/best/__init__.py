"""`--best`: find the layout with the fewest mismatched seams. Start with `solve.py`."""
