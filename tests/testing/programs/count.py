"""A user's right program for part 1 of the fold. It reads the file that it is given, if any."""

import re
import sys
from pathlib import Path

text = Path(sys.argv[1]).read_text() if sys.argv[1:] else sys.stdin.read()
axis, line = re.search(r"([xy])=(\d+)", text).groups()
dots = [(int(x), int(y)) for x, y in re.findall(r"(\d+),(\d+)", text)]
if axis == "y":
    dots = [(y, x) for x, y in dots]
count = len({(abs(int(line) - x), y) for x, y in dots})
print(count)
