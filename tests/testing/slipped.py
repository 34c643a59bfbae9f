"""Small solvers as people write them, each with one slip. They use nothing from `csp`."""

import re
from collections import Counter
from math import isqrt, prod

import naive

BODY = [(r, c) for r, row in enumerate(naive.MONSTER) for c, x in enumerate(row) if x == "#"]


def jigsaw(text, slip=None):
    blocks = [block.split() for block in text.split("\n\n")]
    tiles = {int(block[1][:-1]): block[2:] for block in blocks}
    reading = (lambda x: x) if slip == "reversed" else (lambda x: min(x, x[::-1]))
    edges = {id: [reading(x) for x in naive.edges(naive.posed(t, 0, 0))] for id, t in tiles.items()}
    counts = Counter(edge for four in edges.values() for edge in four)
    corners = [id for id, four in edges.items() if sum(counts[x] == 1 for x in four) == 2]
    if slip == "reversed":
        return prod(corners), None
    laid, side = assemble(tiles, corners[0], counts), isqrt(len(tiles))
    keep = slice(None) if slip == "borders" else slice(1, -1)
    picture = [
        "".join("".join(laid[r, c][y][keep]) for c in range(side))
        for r in range(side)
        for y in range(10)[keep]
    ]
    total = "".join(picture).count("#")
    for pose in naive.POSES[:4] if slip == "unflipped" else naive.POSES:
        if found := sightings(naive.posed(picture, *pose), slip):
            under = {(top + r, left + c) for top, left in found for r, c in BODY}
            return prod(corners), total - (15 * len(found) if slip == "overlap" else len(under))
    return prod(corners), total


def assemble(tiles, corner, counts):
    looks = {id: [naive.posed(rows, *pose) for pose in naive.POSES] for id, rows in tiles.items()}
    laid, side = {}, isqrt(len(tiles))
    for look in looks.pop(corner)[:4]:
        north, _, _, west = naive.edges(look)
        if counts[min(north, north[::-1])] == counts[min(west, west[::-1])] == 1:
            laid[0, 0] = look
    for r, c in [(r, c) for r in range(side) for c in range(side)][1:]:
        mine, theirs, before = (3, 1, laid[r, c - 1]) if c else (0, 2, laid[r - 1, c])
        wanted = naive.edges(before)[theirs]
        fits = ((id, x) for id in looks for x in looks[id] if naive.edges(x)[mine] == wanted)
        id, laid[r, c] = next(fits)
        del looks[id]
    return laid


def sightings(sea, slip):
    spare, found = int(slip != "last line"), []
    for top in range(len(sea) - 3 + spare):
        lefts = range(len(sea) - 20 + spare)
        row = [(top, x) for x in lefts if all(sea[top + r][x + c] == "#" for r, c in BODY)]
        found += row[:1] if slip == "one a row" else row
    return found


def fold(text, slip=None):
    dots = [(int(x), int(y)) for x, y in re.findall(r"(\d+),(\d+)", text)]
    folds = [("xy".index(axis), int(at)) for axis, at in re.findall(r"([xy])=(\d+)", text)]
    for axis, line in folds if slip == "all folds" else folds[:1]:
        axis = 1 - axis if slip == "swapped" else axis
        last = max(dot[axis] for dot in dots)
        line = last // 2 if slip == "middle" else line
        far = last if slip == "sized" else 2 * line
        dots = [
            tuple(far - x if k == axis and x > line else x for k, x in enumerate(dot))
            for dot in dots
        ]
    return len(dots if slip == "coinciding" else set(dots)), None
