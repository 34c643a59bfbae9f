"""Where a monster can still be, given each cell's candidates, and which looks would show it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, reduce
from operator import or_

from csp.base.grid import Cell, Picture, Size
from csp.base.watch import Watch
from csp.jigsaw.prune.arcs import Candidates
from csp.jigsaw.puzzle.monsters import hunt, inside
from csp.jigsaw.puzzle.tiles import Jigsaw, Look

# For each cell that a monster covers and that could spoil it, the looks that would not.
Sighting = list[tuple[Cell, tuple[Look, ...]]]


def open_sightings(
    puzzle: Jigsaw, board: Size, candidates: Candidates, monster: Picture, watch: Watch
) -> Iterator[list[Sighting]]:
    """For each orientation of the monster."""
    size = puzzle.pixels - 2

    @cache
    def pixels(look: Look) -> int:
        """Bit `row * size + col` is set where the look has `#`."""
        return int("".join(inside(puzzle, look))[::-1].replace("#", "1").replace(".", "0"), 2)

    @cache
    def having(cell: Cell, wanted: int) -> tuple[Look, ...]:
        return tuple(look for look in candidates[cell] if pixels(look) & wanted == wanted)

    def sighting(shape: list[Cell], top: int, left: int) -> Sighting | None:
        wanted: dict[Cell, int] = defaultdict(int)
        for down, right in shape:
            (row, y), (col, x) = divmod(top + down, size), divmod(left + right, size)
            wanted[row, col] |= 1 << (y * size + x)
        if not all(having(cell, bits) for cell, bits in wanted.items()):
            return None
        parts = ((cell, having(cell, bits)) for cell, bits in wanted.items())
        return [(cell, looks) for cell, looks in parts if len(looks) < len(candidates[cell])]

    # Hunting in the picture of every pixel that may be set rules out most places at once.
    may = {cell: reduce(or_, map(pixels, looks), 0) for cell, looks in candidates.items()}
    picture = [
        "".join(
            ".#"[may[r // size, c // size] >> (r % size * size + c % size) & 1]
            for c in range(board.cols * size)
        )
        for r in watch.each(range(board.rows * size))
    ]
    for each in {tuple(each.shape): each for each in hunt(picture, monster)}.values():
        found = (sighting(each.shape, *place) for place in watch.each(each.sightings))
        yield [one for one in found if one is not None]
