"""Small solvers as people write them, each with one slip. They use nothing from `csp`."""

import re
from collections import Counter
from math import isqrt, prod

import naive

NORTH, EAST, SOUTH, WEST = range(4)
MONSTER = [(r, c) for r, row in enumerate(naive.MONSTER) for c, x in enumerate(row) if x == "#"]


def jigsaw(text, slip=None):
    blocks = [block.split() for block in text.split("\n\n")]
    tiles = {int(block[1].rstrip(":")): block[2:] for block in blocks}
    edges = {id: naive.edges(naive.posed(rows, 0, 0)) for id, rows in tiles.items()}
    if slip != "reversed":
        edges = {id: list(map(either_way, four)) for id, four in edges.items()}
    uses = Counter(edge for four in edges.values() for edge in four)
    lone = {edge for edge in uses if uses[edge] == 1}
    corners = [id for id, four in edges.items() if len(lone.intersection(four)) == 2]
    if slip == "reversed":
        return prod(corners), None
    picture = joined(assembled(tiles, corners[0], lone), slip)
    return prod(corners), roughness(picture, slip)


def either_way(edge):
    return min(edge, edge[::-1])


def assembled(tiles, corner, lone):
    """Rows of posed tiles, laid from the top left."""
    looks = {id: [naive.posed(rows, *pose) for pose in naive.POSES] for id, rows in tiles.items()}
    for look in looks.pop(corner)[:4]:
        north, _, _, west = naive.edges(look)
        if either_way(north) in lone and either_way(west) in lone:
            rows = [[look]]
    while looks:
        if len(rows[-1]) < isqrt(len(tiles)):
            rows[-1].append(take(looks, WEST, naive.edges(rows[-1][-1])[EAST]))
        else:
            rows.append([take(looks, NORTH, naive.edges(rows[-1][0])[SOUTH])])
    return rows


def take(looks, side, edge):
    """Remove the tile that can show this edge on this side, and give it in that pose."""
    for id in looks:
        for look in looks[id]:
            if naive.edges(look)[side] == edge:
                del looks[id]
                return look
    raise LookupError(edge)


def joined(rows, slip):
    kept = slice(None) if slip == "borders" else slice(1, -1)
    picture = []
    for row in rows:
        for y in range(10)[kept]:
            picture.append("".join("".join(look[y][kept]) for look in row))
    return picture


def roughness(picture, slip):
    total = "".join(picture).count("#")
    poses = naive.POSES[:4] if slip == "unflipped" else naive.POSES
    for pose in poses:
        found = sightings(naive.posed(picture, *pose), slip)
        if found and slip == "overlap":
            return total - 15 * len(found)
        if found:
            return total - len({(top + r, left + c) for top, left in found for r, c in MONSTER})
    return total


def sightings(sea, slip):
    stop = len(sea) if slip == "last line" else len(sea) + 1
    found = []
    for top in range(stop - 3):
        in_row = [(top, left) for left in range(stop - 20) if is_monster(sea, top, left)]
        found += in_row[:1] if slip == "one a row" else in_row
    return found


def is_monster(sea, top, left):
    return all(sea[top + r][left + c] == "#" for r, c in MONSTER)


def fold(text, slip=None):
    dots = [(int(x), int(y)) for x, y in re.findall(r"(\d+),(\d+)", text)]
    folds = re.findall(r"([xy])=(\d+)", text)
    if slip != "all folds":
        folds = folds[:1]
    for axis, line in folds:
        along_x = axis == ("y" if slip == "swapped" else "x")
        if along_x:
            dots = folded_along_x(dots, int(line), slip)
        else:
            dots = transposed(folded_along_x(transposed(dots), int(line), slip))
    return len(set(dots)), None


def transposed(dots):
    return [(y, x) for x, y in dots]


def folded_along_x(dots, line, slip):
    last = max(x for x, _ in dots)
    if slip == "middle":
        line = last // 2
    far_edge = last if slip == "sized" else 2 * line
    return [(far_edge - x if x > line else x, y) for x, y in dots]
