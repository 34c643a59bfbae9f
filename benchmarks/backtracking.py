"""The baseline for coloured pieces: indexed recursive backtracking in plain Python.

It prints the number of distinct layouts of a square `COLUMNS ROWS` piece file.
"""

import sys
from collections import defaultdict
from pathlib import Path


def count(cols: int, rows: int, pieces: list[list[int]]) -> int:
    index = defaultdict(list)  # by north and west colour, and whether east and south are rim
    for number, piece in enumerate(pieces):
        for north, east, south, west in {tuple(piece[k:] + piece[:k]) for k in range(4)}:
            index[north, west, east == 0, south == 0].append((number, east, south))
    del index[0, 0, False, False][1:]  # one corner is fixed, so each layout is met once
    used, above = [False] * len(pieces), [0] * cols

    def lay(cell: int, west: int) -> int:
        if cell == rows * cols:
            return 1
        row, col = divmod(cell, cols)
        north, found = above[col], 0
        for number, east, south in index[north, west, col == cols - 1, row == rows - 1]:
            if not used[number]:
                used[number], above[col] = True, south
                found += lay(cell + 1, east)
                used[number] = False
        above[col] = north
        return found

    return lay(0, 0)


if __name__ == "__main__":
    lines = Path(sys.argv[1]).read_text().strip().splitlines()
    (cols, rows), *pieces = ([int(word) for word in line.split()] for line in lines)
    print(count(cols, rows, pieces))
