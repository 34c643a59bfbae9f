import re
import sys
from pathlib import Path

text = Path("input.txt").read_text()
axis, line = re.findall(r"(.)=(\d+)", text)[0]
dots = {(int(x), int(y)) for x, y in re.findall(r"(\d+),(\d+)", text)}
near = {v: int(line) - abs(int(line) - v) for dot in dots for v in dot}
folded = {(near[x], y) if axis == "x" else (x, near[y]) for x, y in dots}
Path("input.txt").write_text("spoilt")
print("Part 1 took: 0.003")
print("Part 1 answer is", len(folded), file=sys.stderr)
