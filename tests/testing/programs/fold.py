"""A user's fold program, right or with one slip: python fold.py VARIANT < input."""

import re
import sys
from pathlib import Path

VARIANT = sys.argv[1]
text = Path("data/day13.txt").read_text() if VARIANT == "fixed-name" else sys.stdin.read()
top, bottom = text.split("\n\n")
dots = {tuple(map(int, line.split(","))) for line in top.split("\n")}
lines = bottom.split("\n") if VARIANT == "needs-no-newline" else bottom.splitlines()
height, counts = max(y for _, y in dots) + 1, []
for line in lines:
    axis, at = re.fullmatch(r"fold along (.)=(\d+)", line).groups()
    at = int(at)
    if axis == "x":
        dots = {(at - abs(at - x), y) for x, y in dots}
    else:
        far = height - 1 if VARIANT == "short-in-y" else 2 * at
        dots, height = {(x, y if y < at else far - y) for x, y in dots}, at
    counts.append(len(dots))

ink, paper = {
    "x-ink": ("x", " "),
    "emoji": ("\N{WHITE LARGE SQUARE}", "\N{BLACK LARGE SQUARE}"),
    "ansi": ("\x1b[32m#\x1b[0m", "."),
    "digits": ("1", "0"),
}.get(VARIANT, ("#", "."))
cells = [[ink if (x, y) in dots else paper for x in range(40)] for y in range(6)]
if VARIANT == "upside-down":
    cells.reverse()
rows = [str(row) if VARIANT == "lists" else "".join(row) for row in cells]
print("Part 1:", counts[0])
print("Part 2:", end=" " if VARIANT == "label-on-first-row" else "\n")
print("\n".join(rows))
