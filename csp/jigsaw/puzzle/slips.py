"""What the slips seen in public solutions would give on a solved jigsaw."""

from collections import Counter
from collections.abc import Iterator
from math import prod

from csp.base.grid import AS_GIVEN, Cell, Layout, Picture, covered, filled, posed, size_of
from csp.jigsaw.puzzle.monsters import best_hunt, hunt, joined
from csp.jigsaw.puzzle.tiles import Jigsaw

OVERLAP = "monsters overlap, so taking away the same number of # for each takes some away twice"
UNFLIPPED = "no monster was found; the picture has to be flipped as well as turned"
LAST_LINE = "the last row or column in which a monster fits was not searched"
ONE_A_ROW = "monsters that share a row were missed, as when a regular expression matches once"
BORDERS = "the tiles' borders were left in the picture"
REVERSED = "edges were not compared in reverse too, so the wrong tiles passed for corners"


def slips(puzzle: Jigsaw, layout: Layout, monster: Picture) -> Iterator[tuple[int, int, str]]:
    """A part, an answer to it, and the slip that gives it. Some of them may well be right."""
    yield from ((1, product, REVERSED) for product in _without_reversing(puzzle))
    picture = joined(puzzle, layout)
    best = best_hunt(picture, monster)
    picture = list(posed(picture, best.pose.inverse()))
    [upright] = hunt(picture, monster, [AS_GIVEN])
    shape, places, total = upright.shape, upright.sightings, len(filled(picture))
    yield 2, total - len(shape) * len(places), OVERLAP
    yield 2, total, UNFLIPPED
    for found, slip in _missing_some(places, picture, monster):
        if len(found) < len(places):
            yield 2, total - len(covered(shape, found)), slip
            yield 2, total - len(shape) * len(found), slip
    bands = ([posed(puzzle.by_id[each.tile].rows, each.pose) for each in row] for row in layout)
    with_borders = ["".join(line) for band in bands for line in zip(*band, strict=True)]
    yield from ((2, each.roughness, BORDERS) for each in hunt(with_borders, monster))


def _missing_some(
    places: list[Cell], picture: Picture, monster: Picture
) -> Iterator[tuple[list[Cell], str]]:
    (height, width), (tall, wide) = size_of(picture), size_of(monster)
    yield [(r, c) for r, c in places if r < height - tall], LAST_LINE
    yield [(r, c) for r, c in places if c < width - wide], LAST_LINE
    yield [(r, c) for r, c in places if r < height - tall and c < width - wide], LAST_LINE
    yield list({r: (r, c) for r, c in reversed(places)}.values()), ONE_A_ROW
    apart: list[Cell] = []  # a scan that goes on from the end of each match
    for r, c in places:
        if not apart or apart[-1][0] < r or apart[-1][1] + wide <= c:
            apart.append((r, c))
    yield apart, ONE_A_ROW


def _without_reversing(puzzle: Jigsaw) -> Iterator[int]:
    """The tiles with two unmatched edges, if edges are read as printed, or else clockwise."""
    printed = {tile.id: tile.edges for tile in puzzle.tiles}
    clockwise = {tile.id: tile.edges[:2] + tile.backwards[2:] for tile in puzzle.tiles}
    for edges in (printed, clockwise):
        counts = Counter(edge for four in edges.values() for edge in four)
        yield prod(id for id, four in edges.items() if sum(counts[x] == 1 for x in four) == 2)
