"""Make random borders for a jigsaw's tiles, and then repeat or damage some of their edges.

In this module, an "edge" is the string of pixels along one side of a tile, such as "#..##.#..#".
"""

from collections import Counter
from random import Random

from csp.base.errors import InputError
from csp.base.grid import EAST, NORTH, SOUTH, WEST, Cell, Seam, Size
from csp.jigsaw.tiles import unoriented

# Maps (cell, side) to its edge, read from left to right or from top to bottom.
Borders = dict[tuple[Cell, int], str]

_TRIES = 2000  # random attempts to draw an unused edge before giving up
_BITS_AS_PIXELS = str.maketrans("01", ".#")


def drawn_borders(
    board: Size, width: int, random: Random, *, unique: bool = True, mirrored: Cell | None = None
) -> Borders:
    """Draw random borders that match at every seam, for tiles that are `width` pixels wide.

    If `unique`, no edge is drawn twice, even in reverse.
    The `mirrored` cell gets a border with left-right symmetry, so its tile also fits when flipped.
    """
    pen = _EdgeDrawer(board, width, unique, random)
    if mirrored is not None:
        row, col = mirrored
        pen.require_palindrome((row, col), (row, col + 1))
        pen.require_palindrome((row + 1, col), (row + 1, col + 1))

    borders: Borders = {}
    for cell in board.cells():
        row, col = cell
        north_west, north_east = (row, col), (row, col + 1)
        south_west, south_east = (row + 1, col), (row + 1, col + 1)
        if row == 0:
            borders[cell, NORTH] = pen.draw(north_west, north_east)
        else:
            borders[cell, NORTH] = borders[(row - 1, col), SOUTH]
        if col == 0:
            borders[cell, WEST] = pen.draw(north_west, south_west)
        else:
            borders[cell, WEST] = borders[(row, col - 1), EAST]
        if cell == mirrored:
            borders[cell, EAST] = borders[cell, WEST]
        else:
            borders[cell, EAST] = pen.draw(north_east, south_east)
        borders[cell, SOUTH] = pen.draw(south_west, south_east)
    return borders


class _EdgeDrawer:
    """Draws edges between grid points (the cells' corners). Tiles share the pixel at a corner."""

    def __init__(self, board: Size, width: int, unique: bool, random: Random) -> None:
        self._board = board
        self._width = width
        self._unique = unique
        self._random = random
        points = Size(board.rows + 1, board.cols + 1).cells()
        self._pixel_at = {point: random.choice("#.") for point in points}
        self._palindromes: set[tuple[Cell, Cell]] = set()
        self._taken: set[str] = set()

    def require_palindrome(self, start: Cell, end: Cell) -> None:
        self._pixel_at[end] = self._pixel_at[start]
        self._palindromes.add((start, end))

    def draw(self, start: Cell, end: Cell) -> str:
        """Draw one edge. With `unique`, it is unused so far, and a palindrome only if required."""
        wants_palindrome = (start, end) in self._palindromes
        for _ in range(_TRIES):
            edge = self._pixel_at[start] + self._random_middle() + self._pixel_at[end]
            if wants_palindrome:
                edge = _palindrome_from(edge)
            if not self._unique:
                return edge
            is_palindrome = edge == edge[::-1]
            if is_palindrome == wants_palindrome and unoriented(edge) not in self._taken:
                self._taken.add(unoriented(edge))
                return edge
        raise InputError(
            f"tiles {self._width} wide have too few unique edges for the {self._board} board; "
            "raise --tile-size, or ask for --edges repeated"
        )

    def _random_middle(self) -> str:
        length = self._width - 2
        bits = f"{self._random.getrandbits(length):b}".zfill(length)
        return bits.translate(_BITS_AS_PIXELS)


def _palindrome_from(edge: str) -> str:
    """The edge with its first half mirrored onto its second."""
    half = len(edge) // 2
    return edge[:-half] + edge[:half][::-1]


def repeat_edges(borders: Borders, seams: list[Seam], repeats: int, random: Random) -> None:
    """Give `repeats` seams a copy of the edge of another seam that has the same end pixels."""
    if repeats == 0:
        return
    unpaired: dict[str, str] = {}  # edges that are waiting for a partner, by their end pixels
    for seam in random.sample(seams, len(seams)):
        edge = borders[seam.first, seam.side]
        end_pixels = edge[0] + edge[-1]
        if end_pixels not in unpaired:
            unpaired[end_pixels] = edge
            continue
        repeated = unpaired.pop(end_pixels)
        for cell, side in seam.ends:
            borders[cell, side] = repeated
        repeats -= 1
        if repeats == 0:
            return
    raise InputError("this board has too few seams for so many repeats")


def damage_seams(borders: Borders, seams: list[Seam], random: Random) -> None:
    """Invert one pixel on one side of each seam. If possible, the new edge matches no other."""
    uses = Counter(unoriented(edge) for edge in borders.values())
    for seam in seams:
        cell, side = random.choice(seam.ends)
        edge = borders[cell, side]
        inner_places = random.sample(range(1, len(edge) - 1), len(edge) - 2)
        spoilt = [_with_pixel_inverted(edge, place) for place in inner_places]
        rarest = min(spoilt, key=lambda candidate: uses[unoriented(candidate)])
        borders[cell, side] = rarest
        uses[unoriented(rarest)] += 1


def _with_pixel_inverted(edge: str, place: int) -> str:
    inverted = "." if edge[place] == "#" else "#"
    return edge[:place] + inverted + edge[place + 1 :]
