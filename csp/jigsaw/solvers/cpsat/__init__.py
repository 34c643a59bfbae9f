"""The CP-SAT models. Start with `joins.py`."""
