"""`View`: the interface that rules are written against, so that one function can model and check.

On a CP-SAT model, a view's methods give expressions. On a finished layout (`LayoutView`), they give
integers. A user's `csp.Board` has most of the same methods, and `own/board.py` documents them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple, TypeGuard

from csp.base.errors import InputError
from csp.base.grid import SIDE_NAMES, Cell, Layout, Picture, Pose, Rim, Size, by_cell
from csp.base.usercode import error_at
from csp.jigsaw.fit import Fit
from csp.jigsaw.monsters import hunt, inside, joined
from csp.jigsaw.tiles import Jigsaw, Look

Value = Any  # an integer or a CP-SAT expression; a literal is a 0/1 value that `~` negates
Conditions = Any  # a comparison or a literal; or an iterable of them, which must all hold
LookTest = Callable[[Look, Rim], bool]


class NotModelledError(InputError):
    """A line of a user's function cannot be modelled. The cause says what to write instead."""

    def __init__(self, cause: str, file: str, line: int, is_too_large: bool = False) -> None:
        super().__init__(cause, file, line)
        self._place = file, line
        self._is_too_large = is_too_large

    def warning(self) -> str:
        """Give the warning for a job that falls back to testing the rule on finished layouts."""
        why = "its numbers are too large for CP-SAT" if self._is_too_large else "this needs a value"
        warning = error_at(f"{why}, so its rule is judged on finished layouts", *self._place)
        return f"{warning}; to have it modelled, {self.cause}"

    def refused(self, who: str) -> InputError:
        """Give the error for a job that cannot fall back, because `who` requires a CP-SAT model."""
        why = "this needs a value, which CP-SAT cannot give"
        if self._is_too_large:
            why = "its numbers are too large for CP-SAT"
        return error_at(f"{why}; for {who}, {self.cause}", *self._place)


class ContradictedError(NotModelledError):
    """The model of a user's rules disagreed with the rules themselves, on a finished layout."""

    def __init__(self) -> None:
        cause = "your rules do not mean to CP-SAT what they mean on a finished layout"
        InputError.__init__(self, f"{cause}, as can happen with is, match and type")

    def warning(self) -> str:
        return f"{self}; so they are judged on finished layouts"

    def refused(self, who: str) -> InputError:
        return InputError(f"{self}; {who} cannot judge them")


class Modelled(Enum):
    """How a function that can be modelled is run on a finished layout."""

    ON_VALUES = auto()  # the usual way, which checks the model independently
    # For a function that needs `~` to negate a comparison such as `0.5 > x`. On values that
    # comparison is always a plain `bool`, which `~` turns into -1 or -2.
    ON_TERMS = auto()


RunMode = Modelled | NotModelledError  # the error means that the function must be judged


class Context(NamedTuple):
    """What a rule may know of a problem, apart from the layout."""

    puzzle: Jigsaw
    board: Size
    fit: Fit
    wrap: bool
    monster: Picture
    holds: Callable[["View", str], Value]  # `syntax.holds`, passed in to avoid a circular import
    run_modes: dict[Hashable, RunMode]  # how to run each user's function; see `own/probe.py`


class View(ABC):
    """The questions that a rule can ask of a layout, whether it is finished or only modelled."""

    has_values = False  # whether a user's function may be shown plain numbers

    def __init__(self, context: Context) -> None:
        self.context = context
        self.puzzle = context.puzzle
        self.board = context.board
        self.rows, self.cols = context.board

    @abstractmethod
    def tile(self, row: int, col: int) -> Value: ...

    @abstractmethod
    def side(self, row: int, col: int, side: str) -> Value: ...

    @abstractmethod
    def at(self, tile: int, row: int, col: int) -> Value: ...

    @abstractmethod
    def row(self, tile: int) -> Value: ...

    @abstractmethod
    def col(self, tile: int) -> Value: ...

    @abstractmethod
    def looks_like(self, tile: int, looks: Collection[Look]) -> Value:
        """A literal: the tile is on the board, and shows one of these looks."""

    @abstractmethod
    def next_to(self, tile: int, side: int, other: int) -> Value:
        """A literal: `other` is the neighbour of `tile` in the board direction `side`."""

    @abstractmethod
    def how_many(self, test: LookTest) -> Value:
        """Count the cells for which `test(look, rim)` is true."""

    @abstractmethod
    def pixel(self, row: int, col: int) -> Value: ...

    @abstractmethod
    def monsters(self) -> Value: ...

    @abstractmethod
    def all_of(self, *conditions: Conditions) -> Value: ...

    @abstractmethod
    def any_of(self, *conditions: Conditions) -> Value: ...

    def holds(self, rule: str) -> Value:
        return self.context.holds(self, rule)

    def used(self, tile: int) -> Value:
        return self.looks_like(tile, self.looks_of(tile))

    def flipped(self, tile: int) -> Value:
        return self.looks_like(tile, [look for look in self.looks_of(tile) if look.flipped])

    def turns(self, tile: int) -> Value:
        return sum(look.turns * self.looks_like(tile, [look]) for look in self.looks_of(tile))

    def posed(self, tile: int, poses: Collection[Pose]) -> Value:
        """A literal: the tile looks as it does in one of these poses."""
        looks = [look for look in self.looks_of(tile) if set(look.poses).intersection(poses)]
        return self.looks_like(tile, looks)

    def beside(self, tile: int, row: int, col: int) -> Value:
        cell = self.cell(row, col)
        around = {other for _, other in self.board.neighbours(cell, self.context.wrap)} - {cell}
        return self.any_of(self.at(tile, *other) for other in sorted(around))

    # Non-linear arithmetic, which a CP-SAT view overrides. `least` and `most` bound the result.

    def maximum(self, values: list[Value], least: int, most: int) -> Value:
        return max(values)

    def product(self, one: Value, other: Value, least: int, most: int) -> Value:
        return one * other

    def divided(
        self, dividend: Value, divisor: Value, least: int, most: int
    ) -> tuple[Value, Value]:
        """The quotient, rounded down, and the remainder. The divisor is positive."""
        return dividend // divisor, dividend % divisor

    # These helpers validate a rule's arguments, and raise `InputError` for a bad one.

    def picture_size(self) -> Size:
        if not self.puzzle.has_pixels:
            raise InputError("coloured pieces have no picture")
        inner_width = self.puzzle.tile_width - 2  # the picture omits each tile's border
        return Size(self.rows * inner_width, self.cols * inner_width)

    def locate(self, row: int, col: int) -> tuple[Cell, Cell]:
        """The cell that a pixel of the picture is in, and its place within that cell."""
        size = self.picture_size()
        inner_width = size.cols // self.cols  # of one tile, without its border
        if not (0 <= row < size.rows and 0 <= col < size.cols):
            raise InputError(f"pixel {row},{col} is off the {size} picture")
        return (row // inner_width, col // inner_width), (row % inner_width, col % inner_width)

    def cell(self, row: int, col: int) -> Cell:
        if not (0 <= row < self.rows and 0 <= col < self.cols):
            raise InputError(f"cell {row},{col} is off the {self.board} board")
        return row, col

    def looks_of(self, tile: int) -> list[Look]:
        if tile not in self.puzzle.by_id:
            raise InputError(f"there is no tile {tile!r}")
        return self.puzzle.looks_of[tile]

    def direction(self, side: str) -> int:
        if side not in SIDE_NAMES:
            raise InputError(f"a side is one of {', '.join(SIDE_NAMES)}; not {side!r}")
        return SIDE_NAMES.index(side)


def is_several(value: object) -> TypeGuard[Iterable[Any]]:
    """Whether a value is an iterable, other than a string or a zero-dimensional NumPy array."""
    if not isinstance(value, Iterable) or isinstance(value, str):
        return False
    return getattr(value, "ndim", None) != 0


def flattened(conditions: Conditions) -> Iterator[Value]:
    if is_several(conditions):
        for each in conditions:
            yield from flattened(each)
    else:
        yield conditions


class Bit(int):
    """0 or 1. As with a CP-SAT literal, and unlike with a `bool`, `~` negates it."""

    def __invert__(self) -> "Bit":
        return Bit(not self)


class LayoutView(View):
    """A finished layout, which answers each question with an integer."""

    has_values = True

    def __init__(self, context: Context, layout: Layout) -> None:
        super().__init__(context)
        self.layout = layout

    @cached_property
    def looks(self) -> dict[Cell, Look]:
        return self.puzzle.arranged(self.layout)

    @cached_property
    def cell_of(self) -> dict[int, Cell]:
        """The cell of each tile on the board, by id. Spare tiles have no entry."""
        return {placement.tile: cell for cell, placement in by_cell(self.layout).items()}

    def tile(self, row: int, col: int) -> int:
        return self.looks[self.cell(row, col)].tile

    def side(self, row: int, col: int, side: str) -> int:
        label = self.looks[self.cell(row, col)].sides[self.direction(side)]
        return self.puzzle.code(label)  # the label, or its rank if labels would overflow CP-SAT

    def at(self, tile: int, row: int, col: int) -> Bit:
        return Bit(self._place(tile) == self.cell(row, col))

    def row(self, tile: int) -> int:
        return self._place(tile)[0]

    def col(self, tile: int) -> int:
        return self._place(tile)[1]

    def looks_like(self, tile: int, looks: Collection[Look]) -> Bit:
        return Bit(self.looks.get(self._place(tile)) in looks)

    def next_to(self, tile: int, side: int, other: int) -> Bit:
        around = self.board.neighbours(self._place(tile), self.context.wrap)
        return Bit(tile in self.cell_of and (side, self._place(other)) in around)

    def how_many(self, test: LookTest) -> int:
        return sum(test(look, self.board.rim(cell)) for cell, look in self.looks.items())

    def pixel(self, row: int, col: int) -> Bit:
        cell, (y, x) = self.locate(row, col)
        return Bit(inside(self.puzzle, self.looks[cell])[y][x] == "#")

    def monsters(self) -> int:
        self.picture_size()  # raises for coloured pieces
        hunts = hunt(joined(self.puzzle, self.layout), self.context.monster)
        return max(len(each.sightings) for each in hunts)

    def all_of(self, *conditions: Conditions) -> Bit:
        return Bit(all(flattened(conditions)))

    def any_of(self, *conditions: Conditions) -> Bit:
        return Bit(any(flattened(conditions)))

    def _place(self, tile: int) -> Cell:
        """Give the tile's cell, or (-1, -1) for a spare."""
        self.looks_of(tile)  # raises for an unknown tile
        return self.cell_of.get(tile, (-1, -1))


class ProbeView(LayoutView):
    """A layout that stands in for a model, to find what a model could not express.

    Like a model, it hides values from a user's function, and `all_of` and `any_of` evaluate every
    condition, without short-circuiting.
    """

    has_values = False

    def all_of(self, *conditions: Conditions) -> Bit:
        return super().all_of(list(flattened(conditions)))

    def any_of(self, *conditions: Conditions) -> Bit:
        return super().any_of(list(flattened(conditions)))
