"""Shrink the domains before CP-SAT starts, using the adjacency graph. `steps.py` is the entry.

Every step is sound: it keeps every layout, or one image of it if the step breaks symmetry.
"""
