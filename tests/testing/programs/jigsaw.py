"""A user's jigsaw program, right or with one slip: python jigsaw.py VARIANT < input."""

import math
import re
import sys

VARIANT = sys.argv[1]
HEAD, BODY, LEGS = "..................#.", "#....##....##....###", ".#..#..#..#..#..#..."


def poses(rows, turns=4):
    for side in (rows, [row[::-1] for row in rows]):
        for _ in range(turns):
            yield side
            side = ["".join(column) for column in zip(*side[::-1], strict=True)]


def column(rows, x):
    return "".join(row[x] for row in rows)


def read(text):
    blocks = text.split("\n\n")
    if VARIANT == "needs-blank-line":
        blocks = blocks[:-1]
    elif VARIANT != "needs-no-newline":
        blocks = text.strip().split("\n\n")
    return {int(block[5:9]): block.split("\n")[1:] for block in blocks}


def lay(tiles):
    side = 12 if VARIANT == "only-12x12" else math.isqrt(len(tiles))
    owners = {}
    for tile, rows in tiles.items():
        for look in poses(rows):
            owners.setdefault(look[0], set()).add(tile)
    left, grid = {tile: list(poses(rows)) for tile, rows in tiles.items()}, []
    for n in range(side * side):
        tile, look = next(
            (tile, look)
            for tile, looks in left.items()
            for look in looks
            if (look[0] == grid[n - side][1][-1] if n >= side else len(owners[look[0]]) == 1)
            and (
                column(look, 0) == column(grid[-1][1], -1)
                if n % side
                else len(owners[column(look, 0)]) == 1
            )
        )
        grid.append((tile, look))
        del left[tile]
    return [grid[n : n + side] for n in range(0, len(grid), side)]


def monsters(picture):
    if VARIANT == "one-regex":
        gap = "." * (len(picture) - 19)
        return len(re.findall(HEAD + gap + BODY + gap + LEGS, "\n".join(picture), re.S))
    body, rim = BODY if VARIANT == "skips-after-a-body" else f"(?={BODY})", VARIANT == "not-the-rim"
    return sum(
        bool(re.match(HEAD, picture[y - 1][x:]) and re.match(LEGS, picture[y + 1][x:]))
        for y in range(1, len(picture) - 1 - rim)
        for x in (found.start() for found in re.finditer(body, picture[y]))
    )


grid = lay(read(sys.stdin.read()))
corners = [grid[r][c][0] for r in (0, -1) for c in (0, -1)]
picture = ["".join(look[y][1:-1] for _, look in row) for row in grid for y in range(1, 9)]
seen = max(map(monsters, poses(picture, 3 if VARIANT == "three-turns" else 4)))
one, two = math.prod(corners), "".join(picture).count("#") - 15 * seen
if VARIANT == "int32":
    one = (one + 2**31) % 2**32 - 2**31
forms = {
    "separators": f"{one:,} {two:,}",
    "bigint": f"{one}n\n{two}",
    "floats": f"{one}.0\n{two}.0",
    "labels-swapped": f"Part 1: {two}\nPart 2: {one}",
    "debug-line": f"debug: {two}\nPart 1: {one}\nPart 2: {two + 15}",
}
print(forms.get(VARIANT, f"Part 1: {one}\nPart 2: {two}"))
