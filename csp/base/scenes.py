"""Scenes: plain data that describes a picture. The jobs make scenes, and `csp.draw` draws them."""

from collections.abc import Callable, Collection, Iterator
from typing import Literal, NamedTuple

from csp.base.grid import Cell, Layout, Mismatch, Picture, covered

Dot = tuple[int, int]  # a dot on an origami sheet, as (x, y)


class Mark(NamedTuple):
    """A cell to highlight, where the greedy solver went wrong or had to stop."""

    cell: Cell
    what: Literal["mistake", "dead end"]

    @property
    def label(self) -> str:
        row, col = self.cell
        return f"{self.what} at cell {row},{col}"


class Sea(NamedTuple):
    """A jigsaw's joined picture, with the monsters in it."""

    layout: Layout
    broken: list[Mismatch]  # the seams that do not match
    picture: Picture
    monster: list[Cell]  # the pixels of one monster, relative to its top left
    sightings: list[Cell]
    empty: frozenset[Cell] = frozenset()  # cells whose tile is not to be shown
    marks: tuple[Mark, ...] = ()

    def monster_pixels(self) -> set[Cell]:
        return covered(self.monster, self.sightings)


class Mosaic(NamedTuple):
    """A board of coloured pieces. `broken`, `empty` and `marks` are as in `Sea`."""

    layout: Layout
    broken: list[Mismatch]
    colours: list[list[tuple[int, int, int, int]]]  # [row][col] is (north, east, south, west)
    # Each colour's name in the file. Two halves that fit, such as a head and a tail, are k and -k.
    names: dict[int, str]
    seams: int  # how many the board has
    empty: frozenset[Cell] = frozenset()
    marks: tuple[Mark, ...] = ()


class Tip(NamedTuple):
    """One end of an edge of the adjacency graph."""

    tile: int
    facing: int | None = None  # the direction of its side on the board, if the tile is laid


class Match(NamedTuple):
    """An edge of the adjacency graph: two sides that fit."""

    one: Tip
    other: Tip


class Network(NamedTuple):
    """The adjacency graph, with a place on a grid for each tile. No terminal can show it."""

    places: dict[int, Cell]  # by tile id
    laid: frozenset[int]  # the ids of the layout's tiles; empty if there is no layout
    seams: list[Match]  # the edges whose two sides touch in the layout
    others: list[Match]  # the edges that fit only by chance; or all edges, if there is no layout
    remarks: list[str]  # sentences to write below the graph


class Stage(NamedTuple):
    """A sheet's dots, and the fold that comes next, if any."""

    dots: Collection[Dot]
    fold: tuple[str, int] | None  # an axis and a position, such as ("x", 655)


class Paper(NamedTuple):
    """A folded sheet. `stages` replays the folds one by one, for an animation."""

    dots: Collection[Dot]
    picture: Picture | None
    stages: Callable[[], Iterator[Stage]]


Scene = Sea | Mosaic | Paper
