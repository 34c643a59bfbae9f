"""What there is to draw of an answer, as plain data: the puzzles make it, `csp.draw` shows it."""

from collections.abc import Callable, Collection, Iterator
from typing import Literal, NamedTuple

from csp.base.grid import Cell, Layout, Mismatch, Picture, covered

Dot = tuple[int, int]


class Mark(NamedTuple):
    """A cell to draw the eye to, where greedy went wrong or where it had to stop."""

    cell: Cell
    what: Literal["mistake", "dead end"]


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
