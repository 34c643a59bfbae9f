"""Compute the answers that well-known mistakes would give. Such a mistake is called a "slip".

`Marker` looks up a user's wrong answer among these. A slip that has several variations yields
several answers. On a puzzle where a slip does no harm, it yields the right answer. So a right
answer rules out a slip only on a puzzle where the slip would have changed the answer.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import inf, prod

from csp.base.grid import AS_GIVEN, Cell, Layout, Picture, covered, filled, posed, size_of
from csp.base.scenes import Dot
from csp.fold.direct import fold_once
from csp.fold.sheet import Fold, Sheet
from csp.jigsaw.monsters import best_hunt, hunt, joined
from csp.jigsaw.tiles import Jigsaw
from csp.marking.drawings import Dots, cropped

Slips = Iterator[tuple[int | Dots, str]]  # (an answer, the description of the slip that gives it)

SWAPPED = "the two answers were swapped"
OVERLAP = "monsters overlap, so taking away the same number of # for each takes some away twice"
SIZED = "the sheet was sized from its dots, which stop short of its far edge"
_CUT = "the product was cut to 32 bits"
_UNREVERSED = "edges were not compared in reverse too, so wrong tiles were corners"
_NO_MONSTER = "no monster was found, so every # was counted; a wrong picture has none either"
_LAST_LINE = "the last row or column in which a monster fits was not searched"
_ONE_PER_ROW = "monsters that share a row were missed, as when a pattern matches once"
_FALSE_BODY = "a scan skipped past a false body, and over a monster"
_ONE_PATTERN = "one pattern was run over the whole picture, and its matches cannot overlap"
_MIDDLE = "the fold line was taken for the middle of the dots, and it is not"

# Each of these only misses some monsters, as a misplaced tile or any other faulty scan does. So one
# number that fits is a coincidence, and they are named only when several cases agree.
SCANS = (_LAST_LINE, _ONE_PER_ROW, _FALSE_BODY, _ONE_PATTERN)

# A program that gives one of these may have done nothing at all, so none of them names a mistake.
_DOTS = "that is just the number of dots in the input, as if the fold had merged none"
_FOLDS = "that is just the number of folds in the input"
_TILES = "that is just the number of tiles in the input"
_PIXELS = "that is just the number of # in the input"
FIGURES = (_DOTS, _FOLDS, _TILES, _PIXELS)


def figures(puzzle: Jigsaw | Sheet) -> Slips:
    if isinstance(puzzle, Sheet):
        yield len(puzzle.dots), _DOTS
        yield len(puzzle.folds), _FOLDS
    else:
        yield len(puzzle.tiles), _TILES
        yield str(puzzle).count("#"), _PIXELS


def corner_slips(puzzle: Jigsaw, corners: list[int]) -> Slips:
    """Yield the slips for part 1 of a jigsaw."""
    yield sum(corners), "the corners' ids were added, and not multiplied"
    unsigned = prod(corners) % 2**32
    signed = unsigned if unsigned < 2**31 else unsigned - 2**32
    yield unsigned, _CUT
    yield signed, _CUT

    # A program that never reverses an edge reads the sides either as printed or clockwise.
    as_printed = {tile.id: tile.readings for tile in puzzle.tiles}
    clockwise = {tile.id: tile.readings[:2] + tile.backwards[2:] for tile in puzzle.tiles}
    for edges_of in (as_printed, clockwise):
        false_corners = _tiles_with_two_unmatched_edges(edges_of)
        if false_corners:
            yield prod(false_corners), _UNREVERSED


def _tiles_with_two_unmatched_edges(edges_of: Mapping[int, Sequence[str]]) -> list[int]:
    uses = Counter(edge for edges in edges_of.values() for edge in edges)
    unmatched = {edge for edge in uses if uses[edge] == 1}
    return [id for id, edges in edges_of.items() if len(unmatched.intersection(edges)) == 2]


def sea_slips(puzzle: Jigsaw, layout: Layout, monster: Picture) -> Slips:
    """Yield the slips for part 2 of a jigsaw."""
    as_laid = joined(puzzle, layout)
    picture = posed(as_laid, best_hunt(as_laid, monster).pose.inverse())  # monsters are upright
    [correct] = hunt(picture, monster, [AS_GIVEN])
    shape, places = correct.shape, correct.sightings  # one monster's `#`, and where each one lies
    total = len(filled(picture))  # how many `#` the picture has

    yield total - len(shape) * len(places), OVERLAP
    yield total, _NO_MONSTER
    # A program that tries too few orientations may hit on the right one, and so be right.
    yield correct.roughness, _NO_MONSTER
    yield len(places), "the count of monsters was given, and not of the # outside them"
    for found, slip in _faulty_scans(places, picture, monster):
        if found:
            yield total - len(covered(shape, found)), slip
        if 0 < len(found) < len(places):  # if all were found, the slip would be OVERLAP
            yield total - len(shape) * len(found), slip


def _faulty_scans(
    places: list[Cell], picture: Picture, monster: Picture
) -> Iterator[tuple[list[Cell], str]]:
    """Yield (the monsters found, the slip) for each faulty scan. `places` are the true monsters."""
    last_row = len(picture) - len(monster)
    last_col = len(picture[0]) - len(monster[0])
    yield [(row, col) for row, col in places if row < last_row], _LAST_LINE
    yield [(row, col) for row, col in places if col < last_col], _LAST_LINE
    yield [(row, col) for row, col in places if row < last_row and col < last_col], _LAST_LINE
    yield _first_of_each_row(places), _ONE_PER_ROW
    yield _found_by_their_bodies(places, picture, monster), _FALSE_BODY
    for line_end in ("", "\n"):
        yield _found_by_one_pattern(picture, monster, line_end), _ONE_PATTERN


def _first_of_each_row(places: list[Cell]) -> list[Cell]:
    first_col: dict[int, int] = {}
    for row, col in places:
        first_col.setdefault(row, col)
    return list(first_col.items())


def _found_by_their_bodies(places: list[Cell], picture: Picture, monster: Picture) -> list[Cell]:
    """Simulate a regex search for the monster's middle row, which misses overlapping matches.

    A row of the monster serves as a regex as it is, since its `.` matches any pixel.
    """
    middle = len(monster) // 2
    matched = set()
    for row, line in enumerate(picture):
        for body in re.finditer(monster[middle], line):
            matched.add((row - middle, body.start()))
    return [place for place in places if place in matched]


def _found_by_one_pattern(picture: Picture, monster: Picture, line_end: str) -> list[Cell]:
    """Simulate one regex for the whole monster, run over the picture joined into one string."""
    line_length = size_of(picture).cols + len(line_end)
    gap = "." * (line_length - size_of(monster).cols)
    matches = re.finditer(gap.join(monster), line_end.join(picture), re.DOTALL)
    return [divmod(match.start(), line_length) for match in matches]


def count_slips(sheet: Sheet) -> Slips:
    """Yield the slips for part 1 of a fold."""
    folded = set(sheet.dots)
    for fold in sheet.folds:
        folded = fold_once(folded, fold)
    yield len(folded), "every fold was applied, but part 1 is the count after the first"

    # From here on, the sheet is transposed if needed, so that its first fold is along x.
    axis, line = sheet.folds[0]
    dots = sheet.dots if axis == "x" else [(y, x) for x, y in sheet.dots]
    swapped = fold_once(dots, Fold("y", line))
    yield len(swapped), "x and y were swapped, so the first fold ran along the other axis"
    false_edge = max(x for x, _ in dots)  # the outermost dot, taken for the sheet's far edge
    yield len({(x if x < line else false_edge - x, y) for x, y in dots}), SIZED
    yield len({(min(x, false_edge - x), y) for x, y in dots}), _MIDDLE
    for middle in (false_edge // 2, (false_edge + 1) // 2):
        halved = fold_once(dots, Fold("x", middle))
        off_the_crease = [(x, y) for x, y in halved if x != middle]
        yield len(halved), _MIDDLE
        yield len(off_the_crease), _MIDDLE


def drawing_slips(sheet: Sheet, picture: Picture) -> Slips:
    """Yield the slips for part 2 of a fold."""
    yield cropped(filled(picture[::-1])), "the picture is upside down"
    yield cropped(filled([row[::-1] for row in picture])), "the picture is mirrored"
    for axes in ("x", "y", "xy"):
        rows_and_cols = ((y, x) for x, y in _sized_from_dots(sheet, axes))
        yield cropped(rows_and_cols), SIZED


def _sized_from_dots(sheet: Sheet, axes: str) -> list[Dot]:
    """Simulate the slip SIZED, and give the folded dots.

    The first fold along each of `axes` wrongly takes the outermost dot for the sheet's edge, and so
    maps that dot to 0.
    """
    places = {"x": [x for x, _ in sheet.dots], "y": [y for _, y in sheet.dots]}
    false_edges = {axis: max(places[axis]) for axis in axes}
    extent = {"x": inf, "y": inf}
    for axis, line in sheet.folds:
        far_edge = false_edges.pop(axis, 2 * line)
        places[axis] = [place if place < line else far_edge - place for place in places[axis]]
        extent[axis] = line
    dots = zip(places["x"], places["y"], strict=True)
    return [(x, y) for x, y in dots if 0 <= x < extent["x"] and 0 <= y < extent["y"]]
