"""What there is to draw of an answer, as plain data: the puzzles make it, `csp.draw` shows it."""

from collections.abc import Callable, Collection, Iterator
from typing import Literal, NamedTuple

from csp.base.grid import Cell, Layout, Mismatch, Picture, covered

Dot = tuple[int, int]


class Mark(NamedTuple):
    """A cell to draw the eye to, where greedy went wrong or where it had to stop."""

    cell: Cell
    what: Literal["mistake", "dead end"]

    @property
    def label(self) -> str:
        row, col = self.cell
        return f"{self.what} at cell {row},{col}"


class Sea(NamedTuple):
    """A jigsaw's joined picture. `monster` holds one monster's pixels, from its top left."""

    layout: Layout
    broken: list[Mismatch]
    picture: Picture
    monster: list[Cell]
    sightings: list[Cell]
    empty: frozenset[Cell] = frozenset()  # cells whose tile is not to be shown
    marks: tuple[Mark, ...] = ()

    def monster_pixels(self) -> set[Cell]:
        return covered(self.monster, self.sightings)


class Mosaic(NamedTuple):
    """A board of pieces. `colours[row][col]` runs north, east, south, west."""

    layout: Layout
    broken: list[Mismatch]
    colours: list[list[tuple[int, int, int, int]]]
    names: dict[int, str]  # of the colours, as written; halves of one name are `k` and `-k`
    seams: int
    empty: frozenset[Cell] = frozenset()
    marks: tuple[Mark, ...] = ()


class End(NamedTuple):
    """One end of an edge of the adjacency graph."""

    tile: int
    facing: int | None = None  # the direction of its side on the board, if the tile is laid


class Match(NamedTuple):
    """An edge of the adjacency graph: two sides that fit."""

    one: End
    other: End


class Network(NamedTuple):
    """The adjacency graph, with a place on a grid for each tile. It is drawn only as a file."""

    places: dict[int, Cell]
    laid: frozenset[int]  # the tiles whose places are those of a layout; none, without one
    seams: list[Match]  # whose two sides touch in the layout
    others: list[Match]  # the chance matches; without a layout, all the edges
    remarks: list[str]  # sentences to write below it


class Stage(NamedTuple):
    """A sheet's dots, and the fold that comes next, if any."""

    dots: Collection[Dot]
    fold: tuple[str, int] | None


class Paper(NamedTuple):
    """A folded sheet. `stages` folds it again, which only an animation needs."""

    dots: Collection[Dot]
    picture: Picture | None
    stages: Callable[[], Iterator[Stage]]


Scene = Sea | Mosaic | Paper
