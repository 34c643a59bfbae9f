"""The layout with the fewest mismatched seams: a good start, then CP-SAT on neighbourhoods."""
