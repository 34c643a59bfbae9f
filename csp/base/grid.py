"""Cells, sides, seams and poses: the geometry that everything else speaks in."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple, TypeVar

T = TypeVar("T")

Cell = tuple[int, int]
Rim = tuple[bool, bool, bool, bool]  # for each side of a cell, whether it is on the rim
Picture = Sequence[str]

SIDES = NORTH, EAST, SOUTH, WEST = 0, 1, 2, 3
SIDE_NAMES = ("north", "east", "south", "west")
OPPOSITE = (SOUTH, WEST, NORTH, EAST)
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))


class Pose(NamedTuple):
    """Mirrored left to right if `flipped`, and after that turned clockwise."""

    turns: int
    flipped: bool

    def then(self, other: "Pose") -> "Pose":
        turns = other.turns - self.turns if other.flipped else other.turns + self.turns
        return POSES[4 * (self.flipped != other.flipped) + turns % 4]

    def __str__(self) -> str:
        return f"{'f' if self.flipped else 'r'}{self.turns}"

    def inverse(self) -> "Pose":
        return self if self.flipped else POSES[-self.turns % 4]

    def moves(self, side: int) -> int:
        """The direction in which a tile's own side then faces."""
        return ((-side if self.flipped else side) + self.turns) % 4


# In order of preference: of poses that look alike, the first stands for all.
POSES = tuple(Pose(turns, flipped) for flipped in (False, True) for turns in range(4))
AS_GIVEN = POSES[0]
TURNS = POSES[:4]


class Placement(NamedTuple):
    """What lies in a cell: a tile's id and its pose."""

    tile: int
    turns: int
    flipped: bool

    @property
    def pose(self) -> Pose:
        return POSES[4 * self.flipped + self.turns]

    def __str__(self) -> str:
        return f"{self.tile}{self.pose}"


Layout = list[list[Placement]]


class Seam(NamedTuple):
    """Where the east or south `side` of one cell touches the next."""

    first: Cell
    side: int
    second: Cell

    @property
    def ends(self) -> tuple[tuple[Cell, int], tuple[Cell, int]]:
        return (self.first, self.side), (self.second, OPPOSITE[self.side])


class Mismatch(NamedTuple):
    """A seam that does not match. `pixels` count from 0, left to right or top to bottom."""

    tiles: tuple[int, int]
    cells: tuple[Cell, Cell]
    sides: tuple[str, str]
    pixels: list[int]

    def __str__(self) -> str:
        ends = [
            f"tile {tile} at {row},{col} ({side})"
            for tile, (row, col), side in zip(self.tiles, self.cells, self.sides, strict=True)
        ]
        pixels = f"at pixel{'s' if len(self.pixels) > 1 else ''} {', '.join(map(str, self.pixels))}"
        return f"{ends[0]} and {ends[1]} differ {pixels if self.pixels else 'in colour'}"


class Size(NamedTuple):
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
    def corners(self) -> list[Cell]:
        """Four cells; two on a board of one row or column; one on a board of one cell."""
        return list(dict.fromkeys(product((0, self.rows - 1), (0, self.cols - 1))))

    @property
    def symmetries(self) -> tuple[Pose, ...]:
        """The ways to turn or flip the board that keep its shape."""
        return POSES if self.rows == self.cols else POSES[::2]

    @property
    def border(self) -> list[Cell]:
        """The cells on the rim."""
        return [cell for cell in self.cells() if any(self.rim(cell))]

    def cells(self) -> Iterator[Cell]:
        return product(range(self.rows), range(self.cols))

    def rim(self, cell: Cell) -> Rim:
        row, col = cell
        return row == 0, col == self.cols - 1, row == self.rows - 1, col == 0

    def neighbours(self, cell: Cell, wrap: bool = False) -> Iterator[tuple[int, Cell]]:
        """The sides of a cell that are seams, each with the cell beyond it."""
        for side, (down, right) in enumerate(STEPS):
            row, col = cell[0] + down, cell[1] + right
            if wrap or (0 <= row < self.rows and 0 <= col < self.cols):
                yield side, (row % self.rows, col % self.cols)

    def seams(self, wrap: bool = False) -> Iterator[Seam]:
        rows, cols = self
        for cell in self.cells():
            row, col = cell
            if wrap or col + 1 < cols:
                yield Seam(cell, EAST, (row, (col + 1) % cols))
            if wrap or row + 1 < rows:
                yield Seam(cell, SOUTH, ((row + 1) % rows, col))

    def moved(self, cell: Cell, pose: Pose) -> Cell:
        """Where a cell ends up when the whole board takes a pose."""
        (row, col), (rows, cols) = cell, self
        if pose.flipped:
            col = cols - 1 - col
        for _ in range(pose.turns):
            row, col, rows, cols = col, rows - 1 - row, cols, rows
        return row, col

    def in_rows(self, items: Iterable[T]) -> list[list[T]]:
        """One item a cell, in reading order, as a list of rows."""
        flat = list(items)
        return [flat[start : start + self.cols] for start in range(0, self.area, self.cols)]


def size_of(rows: Sequence[Sequence[object]]) -> Size:
    return Size(len(rows), len(rows[0]))


def corner_ids(layout: Layout) -> list[int]:
    return [layout[row][col].tile for row, col in size_of(layout).corners]


def by_cell(rows: Sequence[Sequence[T]]) -> dict[Cell, T]:
    return {(r, c): item for r, row in enumerate(rows) for c, item in enumerate(row)}


def filled(picture: Picture) -> list[Cell]:
    """Where a picture has `#`, in reading order."""
    return [(r, c) for r, row in enumerate(picture) for c, pixel in enumerate(row) if pixel == "#"]


def covered(shape: Sequence[Cell], places: Iterable[Cell]) -> set[Cell]:
    """The cells under a shape when its top left is at each of some places."""
    return {(top + row, left + col) for top, left in places for row, col in shape}


def square_order(board: Size) -> list[Cell]:
    """The cells, as a square that grows from the top left corner."""
    return sorted(board.cells(), key=lambda cell: (max(cell), cell[0] >= cell[1], min(cell)))


def rectangles(area: int) -> list[Size]:
    """The boards of an area, with no more rows than columns, squarest first."""
    shapes = (Size(rows, area // rows) for rows in range(int(area**0.5), 0, -1))
    return [board for board in shapes if board.area == area]


def posed(picture: Picture, pose: Pose) -> Picture:
    """The rows of a picture, flipped and turned."""
    turns, flipped = pose
    if turns % 2:
        flat, width = "".join(picture), len(picture[0])
        picture = [flat[col::width] for col in range(width)]
    # After that transposition, every pose is a matter of reversing rows, columns or both.
    if (turns >= 2) != (flipped and turns % 2 == 1):
        picture = picture[::-1]
    if (turns in (1, 2)) != (flipped and turns % 2 == 0):
        picture = [row[::-1] for row in picture]
    return picture
