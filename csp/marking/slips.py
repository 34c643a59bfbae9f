"""What the slips seen in people's solutions would give. Some of it may well be right."""

import re
from collections import Counter
from collections.abc import Iterator
from math import inf, prod

from csp.base.grid import AS_GIVEN, Cell, Layout, Picture, covered, filled, posed, size_of
from csp.base.scenes import Dot
from csp.fold.direct import fold_once
from csp.fold.sheet import Fold, Sheet
from csp.jigsaw.puzzle.monsters import best_hunt, hunt, joined
from csp.jigsaw.puzzle.tiles import Jigsaw
from csp.marking.drawings import Drawing, cropped

Slips = Iterator[tuple[int | Drawing, str]]  # an answer, and the slip that gives it

OVERLAP = "monsters overlap, so taking away the same number of # for each takes some away twice"
SIZED = "the sheet was sized from its dots, which stop short of its far edge"


def corner_slips(puzzle: Jigsaw, corners: list[int]) -> Slips:
    yield sum(corners), "the corners' ids were added, and not multiplied"
    for least in (0, -(2**31)):
        yield (prod(corners) - least) % 2**32 + least, "the product was cut to 32 bits"
    printed = {tile.id: tile.edges for tile in puzzle.tiles}
    clockwise = {tile.id: tile.edges[:2] + tile.backwards[2:] for tile in puzzle.tiles}
    for edges in (printed, clockwise):
        counts = Counter(edge for four in edges.values() for edge in four)
        if taken := [id for id, four in edges.items() if sum(counts[x] == 1 for x in four) == 2]:
            yield prod(taken), "edges were not compared in reverse too, so wrong tiles were corners"


def sea_slips(puzzle: Jigsaw, layout: Layout, monster: Picture) -> Slips:
    picture = joined(puzzle, layout)
    picture = list(posed(picture, best_hunt(picture, monster).pose.inverse()))
    [(_, shape, places, _)] = hunt(picture, monster, [AS_GIVEN])
    total = len(filled(picture))
    yield total - len(shape) * len(places), OVERLAP
    yield total, "no monster was found, so every # was counted; a picture has 8 orientations"
    yield len(places), "the count of monsters was given, and not of the # outside them"
    for found, slip in _scans(places, picture, monster):
        if 0 < len(found) < len(places):
            yield total - len(covered(shape, found)), slip
            yield total - len(shape) * len(found), slip
    bands = ([puzzle.by_id[each.tile].face(each.pose) for each in row] for row in layout)
    with_borders = ["".join(line) for band in bands for line in zip(*band, strict=True)]
    for each in hunt(with_borders, monster):
        yield each.roughness, "the tiles' borders were left in the picture"


def _scans(
    places: list[Cell], picture: Picture, monster: Picture
) -> Iterator[tuple[list[Cell], str]]:
    """The monsters that each faulty scan finds."""
    (height, width), (tall, wide) = size_of(picture), size_of(monster)
    for rows, cols in ((1, 0), (0, 1), (1, 1)):
        found = [
            (r, c) for r, c in places if r + rows + tall <= height and c + cols + wide <= width
        ]
        yield found, "the last row or column in which a monster fits was not searched"
    first_of_row = list({r: (r, c) for r, c in reversed(places)}.values())
    yield first_of_row, "monsters that share a row were missed, as when a pattern matches once"
    middle = tall // 2
    bodies = {
        (r, x.start())
        for r, row in enumerate(picture, -middle)
        for x in re.finditer(monster[middle], row)
    }
    yield (
        sorted(bodies.intersection(places)),
        "a scan skipped past a false body, and over a monster",
    )
    for newline in ("", "\n"):
        stride = width + len(newline)
        matches = re.finditer(("." * (stride - wide)).join(monster), newline.join(picture), re.S)
        found = [divmod(match.start(), stride) for match in matches]
        yield found, "one pattern was run over the whole picture, and its matches cannot overlap"


def count_slips(sheet: Sheet) -> Slips:
    (axis, line), folded = sheet.folds[0], set(sheet.dots)
    for fold in sheet.folds:
        folded = fold_once(folded, fold)
    yield len(folded), "every fold was applied, but part 1 is the count after the first"
    yield len(sheet.dots), "dots that land on one another were counted twice"
    dots = sheet.dots if axis == "x" else [(y, x) for x, y in sheet.dots]  # fold along x
    swapped = fold_once(dots, Fold("y", line))
    yield len(swapped), "x and y were swapped, so the first fold ran along the other axis"
    last = max(x for x, _ in dots)
    yield len({(x if x < line else last - x, y) for x, y in dots}), SIZED
    halved = [{(min(x, last - x), y) for x, y in dots}]
    for middle in {last // 2, (last + 1) // 2}:
        both = fold_once(dots, Fold("x", middle))
        halved += [both, {dot for dot in both if dot[0] != middle}]
    for each in halved:
        yield len(each), "the fold line was taken for the middle of the dots, and it is not"


def drawing_slips(sheet: Sheet, picture: Picture) -> Slips:
    yield cropped(filled(picture[::-1])), "the picture is upside down"
    yield cropped(filled([row[::-1] for row in picture])), "the picture is mirrored"
    for axes in ("x", "y", "xy"):
        yield cropped((y, x) for x, y in _sized_from_dots(sheet, axes)), SIZED


def _sized_from_dots(sheet: Sheet, axes: str) -> list[Dot]:
    """Along these axes, the sheet is turned over at its last dot, and not about the fold."""
    places = {"x": [x for x, _ in sheet.dots], "y": [y for _, y in sheet.dots]}
    far = {axis: max(places[axis]) for axis in axes}
    for axis, at in sheet.folds:
        edge = far.pop(axis, 2 * at)
        places[axis] = [place if place < at else edge - place for place in places[axis]]
    size, dots = dict(sheet.folds), zip(places["x"], places["y"], strict=True)
    return [(x, y) for x, y in dots if 0 <= x < size.get("x", inf) and 0 <= y < size.get("y", inf)]
