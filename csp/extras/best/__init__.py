"""`--best`: find the layout with the fewest mismatched seams. Start with `solve.py`."""

from typing import Literal

# How much of the board is optimised once there is a starting layout.
BestScope = Literal["whole board", "neighbourhoods", "start only"]
