"""A solution to part 1 of the fold, with a mistake for `csp test` to find."""

import re
import sys

text = sys.stdin.read()
dots = [(int(x), int(y)) for x, y in re.findall(r"(\d+),(\d+)", text)]  # such as "6,10"
axis, line = re.findall(r"([xy])=(\d+)", text)[0]  # such as "fold along x=655"
if axis == "y":
    dots = [(y, x) for x, y in dots]

right_edge = max(x for x, _ in dots)
folded = set()
for x, y in dots:
    if x > int(line):
        x = right_edge - x
    folded.add((x, y))
print(len(folded))
