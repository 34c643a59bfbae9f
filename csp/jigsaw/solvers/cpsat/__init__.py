"""The CP-SAT models. Start with `cells.py`."""
