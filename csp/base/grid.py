"""Cells, sides, seams and poses: the geometry that the whole package shares."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import isqrt
from typing import NamedTuple, TypeVar

T = TypeVar("T")

Cell = tuple[int, int]  # a row and a column, counted from 0 at the top left
Rim = tuple[bool, bool, bool, bool]  # for each side of a cell, whether it is on the rim
Picture = Sequence[str]  # rows of `#` and `.`

# The sides run clockwise, so a quarter turn takes each to the next.
NORTH, EAST, SOUTH, WEST = 0, 1, 2, 3
SIDES = (NORTH, EAST, SOUTH, WEST)

# Each of these is indexed by a side.
SIDE_NAMES = ("north", "east", "south", "west")
OPPOSITE = (SOUTH, WEST, NORTH, EAST)
_MIRRORED = (NORTH, WEST, SOUTH, EAST)  # where the side goes in a left-to-right flip
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # the (row, column) offset of the neighbouring cell


class Pose(NamedTuple):
    """One of the eight ways to lay a square, which form the dihedral group.

    The square is first mirrored left to right if `flipped`, and then turned clockwise by `turns`
    quarter turns.
    """

    turns: int
    flipped: bool

    def __str__(self) -> str:
        letter = "f" if self.flipped else "r"
        return f"{letter}{self.turns}"

    def then(self, other: "Pose") -> "Pose":
        """Compose two poses: the result is the same as applying this pose and then `other`."""
        # A flip reverses the direction of the turns that were made before it.
        turns_so_far = -self.turns if other.flipped else self.turns
        turns = (turns_so_far + other.turns) % 4
        is_flipped = self.flipped != other.flipped
        return _FLIPS[turns] if is_flipped else TURNS[turns]

    def inverse(self) -> "Pose":
        """Give the pose that undoes this one. A flipped pose is a reflection, and undoes itself."""
        return self if self.flipped else TURNS[-self.turns % 4]

    def moves(self, side: int) -> int:
        """Give the direction that a side faces in this pose: one turn moves NORTH to EAST."""
        if self.flipped:
            side = _MIRRORED[side]
        return (side + self.turns) % 4


TURNS = tuple(Pose(turns, flipped=False) for turns in range(4))
_FLIPS = tuple(Pose(turns, flipped=True) for turns in range(4))
# In order of preference: if several poses of a tile look the same, the first represents them.
POSES = TURNS + _FLIPS
AS_GIVEN = POSES[0]  # the identity: neither turned nor flipped
_WITHOUT_QUARTER_TURNS = tuple(pose for pose in POSES if pose.turns in (0, 2))


class Placement(NamedTuple):
    """What lies in a cell: a tile's id and its pose. It prints as `1951r2`."""

    tile: int
    turns: int
    flipped: bool

    @property
    def pose(self) -> Pose:
        return _FLIPS[self.turns] if self.flipped else TURNS[self.turns]

    def __str__(self) -> str:
        # `self.pose` would not do: an error message may quote turns that are out of range.
        return f"{self.tile}{Pose(self.turns, self.flipped)}"


Layout = list[list[Placement]]


class Seam(NamedTuple):
    """Where two cells touch. `side` is the side of `first` that faces `second`: east or south."""

    first: Cell
    side: int
    second: Cell

    @property
    def ends(self) -> tuple[tuple[Cell, int], tuple[Cell, int]]:
        """Each of the two cells, with the side of it that lies on the seam."""
        return (self.first, self.side), (self.second, OPPOSITE[self.side])


class Mismatch(NamedTuple):
    """A seam that does not match.

    `pixels` are the positions that differ, counted from 0, left to right or top to bottom.
    """

    tiles: tuple[int, int]
    cells: tuple[Cell, Cell]
    sides: tuple[str, str]
    pixels: list[int]  # empty for coloured pieces

    def __str__(self) -> str:
        first, second = (
            f"tile {tile} at {row},{col} ({side})"
            for tile, (row, col), side in zip(self.tiles, self.cells, self.sides, strict=True)
        )
        if not self.pixels:
            return f"{first} and {second} differ in colour"
        noun = "pixel" if len(self.pixels) == 1 else "pixels"
        places = ", ".join(str(pixel) for pixel in self.pixels)
        return f"{first} and {second} differ at {noun} {places}"


class Size(NamedTuple):
    """The rows and columns of a board or a picture, and the geometry that follows from them.

    With `wrap=True`, a method treats the board as a torus, whose opposite rims touch.
    """

    rows: int
    cols: int

    def __str__(self) -> str:
        return f"{self.rows}x{self.cols}"

    @property
    def area(self) -> int:
        return self.rows * self.cols

    @property
    def perimeter(self) -> int:
        return 2 * (self.rows + self.cols)

    @property
    def turned(self) -> "Size":
        """The size after a quarter turn."""
        return Size(self.cols, self.rows)

    @property
    def corners(self) -> list[Cell]:
        """The distinct corner cells in reading order. A board of one row has only two."""
        bottom, right = self.rows - 1, self.cols - 1
        return sorted({(0, 0), (0, right), (bottom, 0), (bottom, right)})

    @property
    def symmetries(self) -> tuple[Pose, ...]:
        """The ways to turn or flip the board that keep its shape."""
        return POSES if self.rows == self.cols else _WITHOUT_QUARTER_TURNS

    @property
    def border(self) -> list[Cell]:
        """The cells on the rim."""
        return [cell for cell in self.cells() if any(self.rim(cell))]

    def cells(self) -> Iterator[Cell]:
        """Yield the cells in reading order."""
        return product(range(self.rows), range(self.cols))

    def rim(self, cell: Cell) -> Rim:
        """Tell whether the north, east, south and west sides of a cell are on the rim."""
        row, col = cell
        return row == 0, col == self.cols - 1, row == self.rows - 1, col == 0

    def neighbours(self, cell: Cell, wrap: bool = False) -> Iterator[tuple[int, Cell]]:
        """Yield the sides of a cell that are seams, each with the cell beyond it."""
        for side, (down, right) in enumerate(STEPS):
            row, col = cell[0] + down, cell[1] + right
            is_on_board = 0 <= row < self.rows and 0 <= col < self.cols
            if is_on_board:
                yield side, (row, col)
            elif wrap:
                yield side, (row % self.rows, col % self.cols)

    def seams(self, wrap: bool = False) -> Iterator[Seam]:
        """Yield each seam once: for each cell, its east seam and then its south seam."""
        rows, cols = self
        for cell in self.cells():
            row, col = cell
            if wrap or col + 1 < cols:
                yield Seam(cell, EAST, (row, (col + 1) % cols))
            if wrap or row + 1 < rows:
                yield Seam(cell, SOUTH, ((row + 1) % rows, col))

    def moved(self, cell: Cell, pose: Pose) -> Cell:
        """Give the place where a cell ends up when the whole board takes a pose."""
        row, col = cell
        rows, cols = self
        if pose.flipped:
            col = cols - 1 - col
        for _ in range(pose.turns):
            row, col = col, rows - 1 - row  # a quarter turn makes the top row the last column
            rows, cols = cols, rows
        return row, col

    def in_rows(self, items: Iterable[T]) -> list[list[T]]:
        """Arrange one item for each cell, given in reading order, as a list of rows."""
        flat = list(items)
        return [flat[start : start + self.cols] for start in range(0, self.area, self.cols)]


def size_of(rows: Sequence[Sequence[object]]) -> Size:
    return Size(len(rows), len(rows[0]))


def corner_ids(layout: Layout) -> list[int]:
    return [layout[row][col].tile for row, col in size_of(layout).corners]


def by_cell(rows: Sequence[Sequence[T]]) -> dict[Cell, T]:
    """Key the items of some rows by their cells: `["ab"]` gives `{(0, 0): "a", (0, 1): "b"}`."""
    found = {}
    for row, items in enumerate(rows):
        for col, item in enumerate(items):
            found[row, col] = item
    return found


def filled(picture: Picture) -> list[Cell]:
    """List the places where a picture has `#`, in reading order."""
    places = []
    for row, pixels in enumerate(picture):
        for col, pixel in enumerate(pixels):
            if pixel == "#":
                places.append((row, col))
    return places


def covered(shape: Sequence[Cell], places: Iterable[Cell]) -> set[Cell]:
    """Give the cells that copies of a shape cover, with a copy's top left at each of `places`."""
    return {(top + row, left + col) for top, left in places for row, col in shape}


def square_order(board: Size) -> list[Cell]:
    """List the cells as a square that grows from the top left corner.

    Each larger square adds a column on the right, and then a row below:

        0 1 4
        2 3 5
        6 7 8
    """

    def rank(cell: Cell) -> tuple[int, int, int]:
        row, col = cell
        square = max(row, col)
        return square, row, col

    return sorted(board.cells(), key=rank)


def rectangles(area: int) -> list[Size]:
    """List the boards of an area that are no taller than wide: 12 gives 3x4, 2x6 and 1x12."""
    heights = range(isqrt(area), 0, -1)
    return [Size(rows, area // rows) for rows in heights if area % rows == 0]


def posed(picture: Picture, pose: Pose) -> Picture:
    """Flip and turn a picture. One turn makes `["ab", "cd"]` into `["ca", "db"]`."""
    if pose.flipped:
        picture = _mirrored(picture)
    if pose.turns == 1:
        return _transposed(_upside_down(picture))
    if pose.turns == 2:
        return _mirrored(_upside_down(picture))
    if pose.turns == 3:
        return _upside_down(_transposed(picture))
    return picture


def _mirrored(picture: Picture) -> Picture:
    return [row[::-1] for row in picture]


def _upside_down(picture: Picture) -> Picture:
    return picture[::-1]


def _transposed(picture: Picture) -> Picture:
    """Make the columns into rows. With all the pixels in one string, a column is a slice."""
    width = len(picture[0])
    pixels = "".join(picture)
    return [pixels[col::width] for col in range(width)]
