import sys
from pathlib import Path

Path("notes.txt").write_text("spoilt")
print("Part 1:", len(sys.stdin.read()))
