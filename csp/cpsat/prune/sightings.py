"""Where a monster can still be, given each cell's candidates, and which looks would show it.

The CP-SAT model uses this to count monsters without a variable for each pixel.
"""

from collections import defaultdict
from collections.abc import Iterator

from csp.base.grid import Cell, Picture, Size
from csp.base.watch import Watch
from csp.cpsat.prune.arcs import Candidates
from csp.jigsaw.monsters import Bitboard, bitboard, hunt, inside, side_by_side
from csp.jigsaw.tiles import Jigsaw, Look

# The condition for a monster to be at one place, as (cell, looks) pairs: each cell must hold one of
# its looks. A cell is omitted if all its candidates would do, so [] is a monster that is certain.
Condition = list[tuple[Cell, tuple[Look, ...]]]


def open_sightings(
    puzzle: Jigsaw, board: Size, candidates: Candidates, monster: Picture, watch: Watch
) -> Iterator[list[Condition]]:
    """For each orientation of the monster, the condition of each sighting that is possible."""
    sea = _UndecidedSea(puzzle, board, candidates)
    # A hunt among all the pixels that may be `#` rules out most places at once.
    hunts = hunt(sea.fullest_picture(watch), monster)
    # Poses in which a symmetric monster has the same shape count as one orientation.
    places_by_shape = {tuple(found.shape): found.sightings for found in hunts}
    for shape, places in places_by_shape.items():
        conditions = [sea.condition(shape, top_left) for top_left in watch.ticking(places)]
        yield [condition for condition in conditions if condition is not None]


class _UndecidedSea:
    """The picture of a board whose cells still have several candidates.

    A cell's part of the picture is a square of `width` pixels a side, held as a bitboard.
    """

    def __init__(self, puzzle: Jigsaw, board: Size, candidates: Candidates) -> None:
        self._board = board
        self._candidates = candidates
        tile_width = puzzle.tile_width
        self._width = tile_width - 2  # the picture omits a tile's border, one pixel at each side
        looks = {look for domain in candidates.values() for look in domain}
        self._pixels_of = {look: bitboard(inside(puzzle, look)) for look in looks}
        self._known_looks: dict[tuple[Cell, Bitboard], tuple[Look, ...]] = {}

    def fullest_picture(self, watch: Watch) -> Picture:
        """The picture that has `#` wherever any candidate has."""
        picture = []
        for cells in watch.ticking(self._board.in_rows(self._board.cells())):
            picture += side_by_side([self._fullest_part(cell) for cell in cells])
        return picture

    def condition(self, shape: tuple[Cell, ...], top_left: Cell) -> Condition | None:
        """The condition for a monster at a place; None if some cell cannot show its part."""
        condition = []
        for cell, pixels in self._pixels_by_cell(shape, top_left).items():
            looks = self._looks_showing(cell, pixels)
            if not looks:
                return None
            if len(looks) < len(self._candidates[cell]):
                condition.append((cell, looks))
        return condition

    def _fullest_part(self, cell: Cell) -> Picture:
        """A cell's part of the picture, with all its candidates laid over one another."""
        pixels = 0
        for look in self._candidates[cell]:
            pixels |= self._pixels_of[look]
        part = []
        for row in range(self._width):
            marks = ["#" if pixels & self._bit(row, col) else "." for col in range(self._width)]
            part.append("".join(marks))
        return part

    def _pixels_by_cell(self, shape: tuple[Cell, ...], top_left: Cell) -> dict[Cell, Bitboard]:
        """Cut a monster along the seams, into the pixels that it needs of each cell."""
        top, left = top_left
        pixels: dict[Cell, Bitboard] = defaultdict(int)
        for down, right in shape:
            row, row_in_cell = divmod(top + down, self._width)
            col, col_in_cell = divmod(left + right, self._width)
            pixels[row, col] |= self._bit(row_in_cell, col_in_cell)
        return pixels

    def _looks_showing(self, cell: Cell, pixels: Bitboard) -> tuple[Look, ...]:
        """A cell's candidates that have `#` at all of `pixels`. Memoized, since queries repeat."""
        if (cell, pixels) not in self._known_looks:
            self._known_looks[cell, pixels] = tuple(
                look for look in self._candidates[cell] if self._pixels_of[look] & pixels == pixels
            )
        return self._known_looks[cell, pixels]

    def _bit(self, row: int, col: int) -> Bitboard:
        """One pixel of a cell's part of the picture."""
        return 1 << (row * self._width + col)
