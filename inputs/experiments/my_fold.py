"""A solution to part 1 of the fold, with a slip for `csp test` to find."""

import re
import sys

text = sys.stdin.read()
dots = [(int(x), int(y)) for x, y in re.findall(r"(\d+),(\d+)", text)]
axis, line = re.findall(r"([xy])=(\d+)", text)[0]
if axis == "y":
    dots = [(y, x) for x, y in dots]
last = max(x for x, _ in dots)
print(len({(x if x < int(line) else last - x, y) for x, y in dots}))
