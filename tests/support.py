"""Where things are, and short ways to make puzzles."""

import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

import csp

jigsaw, pieces = csp.generate.jigsaw, csp.generate.pieces

ROOT = Path(__file__).parent.parent
INPUTS = ROOT / "inputs"
REPORTED = ROOT / "tests" / "reported"
CASES = Path(os.environ.get("CSP_TEST_CASES", ROOT / "no such folder"))
CELL_ENCODINGS = ["onehot", "table", "element"]
ENCODINGS = [*CELL_ENCODINGS, "joins"]
CSP = [sys.executable, "-m", "csp"]

needs_cases = pytest.mark.skipif(not CASES.is_dir(), reason="CSP_TEST_CASES names no folder")
needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and devices")


def tile_file(tiles):
    return "\n".join(f"Tile {id}:\n" + "\n".join(rows) + "\n" for id, rows in tiles.items())


def torus(side, width=20):
    random, step = Random(side), width - 1
    sheet = ["".join(random.choices("#.", k=side * step)) * 2 for _ in range(side * step)] * 2
    corners = [(r * step, c * step) for r in range(side) for c in range(side)]
    tiles = ([row[x : x + width] for row in sheet[y : y + width]] for y, x in corners)
    return tile_file(dict(enumerate(tiles, 1)))


def identical_tiles(count):
    return tile_file(dict.fromkeys(range(1, count + 1), ("....", ".##.", ".#..", "....")))


def ids(layout):
    return [[placement.tile for placement in row] for row in layout]


def python(code):
    """What a fresh interpreter prints."""
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
