"""Backtracking over whole batches of partial boards at a time, with NumPy and no CP-SAT."""
