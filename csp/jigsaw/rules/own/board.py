"""The object through which a user's rule asks about the layout: the rule's argument `board`.

Its attribute `.board` is the board's size. `csp.Model` has the same members.

`Members` defines the public methods once. Its subclasses decide what those methods give: plain
numbers (`values.py`), symbolic terms (`terms.py`) or OR-Tools' variables (`csp.Model`).
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from csp.base.grid import Size
from csp.jigsaw.rules.view import Value, View, flattened
from csp.jigsaw.tiles import Jigsaw

N = TypeVar("N")  # a number
C = TypeVar("C")  # a condition: 0 or 1, and negated by `~`

Question = Callable[..., Value]  # a method of a `View`
Bounds = tuple[int, int]  # a number's lower and upper bound


class Members(ABC, Generic[N, C]):
    """What a user can ask about a layout. A subclass says what sort of thing the answers are."""

    _view: View

    @property
    def puzzle(self) -> Jigsaw:
        """The puzzle that is being laid."""
        return self._view.puzzle

    @property
    def board(self) -> Size:
        """The board's size, with `rows` and `cols`."""
        return self._view.board

    @property
    def rows(self) -> int:
        """How many rows the board has."""
        return self._view.rows

    @property
    def cols(self) -> int:
        """How many columns the board has."""
        return self._view.cols

    @property
    def tiles(self) -> list[int]:
        """The puzzle's ids, in the file's order."""
        return list(self.puzzle.by_id)

    def tile(self, row: int, col: int) -> N:
        """The id of the tile in the cell at `row`, `col`."""
        return self._number(self.puzzle.id_range, self._view.tile, row, col)

    def side(self, row: int, col: int, side: str) -> N:
        """The label that the cell at `row`, `col` shows on a `side`, such as "east".

        Very wide tiles have labels too large for CP-SAT, so for them it is the label's rank.
        """
        return self._number(self.puzzle.code_range, self._view.side, row, col, side)

    def row(self, tile: int) -> N:
        """The row in which `tile` lies; -1 for a spare."""
        return self._number((self._least_coordinate, self.rows - 1), self._view.row, tile)

    def col(self, tile: int) -> N:
        """The column in which `tile` lies; -1 for a spare."""
        return self._number((self._least_coordinate, self.cols - 1), self._view.col, tile)

    def turns(self, tile: int) -> N:
        """The clockwise quarter turns of `tile`; 0 for a spare."""
        return self._number((0, 3), self._view.turns, tile)

    def monsters(self) -> N:
        """How many monsters the picture has, in the orientation that shows most."""
        return self._number((0, self._view.picture_size().area), self._view.monsters)

    def at(self, tile: int, row: int, col: int) -> C:
        """Whether `tile` lies in the cell at `row`, `col`."""
        return self._condition(self._view.at, tile, row, col)

    def beside(self, tile: int, row: int, col: int) -> C:
        """Whether `tile` lies in a cell that shares a seam with the one at `row`, `col`."""
        return self._condition(self._view.beside, tile, row, col)

    def flipped(self, tile: int) -> C:
        """Whether `tile` is flipped. A spare is not."""
        return self._condition(self._view.flipped, tile)

    def used(self, tile: int) -> C:
        """Whether `tile` is on the board, and so is not a spare."""
        return self._condition(self._view.used, tile)

    def pixel(self, row: int, col: int) -> C:
        """Whether the joined picture has `#` at `row`, `col`."""
        return self._condition(self._view.pixel, row, col)

    def holds(self, rule: str) -> C:
        """Whether `rule` holds, given as it would be typed."""
        return self._condition(self._view.holds, rule)

    def all_of(self, *conditions: object) -> C:
        """Whether all the `conditions` hold. Each may also be an iterable of them."""
        return self._all_of(list(flattened(conditions)))

    def any_of(self, *conditions: object) -> C:
        """Whether one or more of the `conditions` hold. Each may also be an iterable of them."""
        return self._any_of(list(flattened(conditions)))

    def max(self, *values: N | C | int | Iterable[N | C | int]) -> N:
        """The greatest of the `values`, or of one iterable. Unlike `max`, it can be modelled."""
        return self._max(_one_or_more(values))

    def min(self, *values: N | C | int | Iterable[N | C | int]) -> N:
        """The least of the `values`, or of one iterable. Unlike `min`, it can be modelled."""
        return self._min(_one_or_more(values))

    @property
    def _least_coordinate(self) -> int:
        """The lower bound of `row` and `col`, which give -1 for a spare."""
        has_spares = len(self.puzzle.tiles) > self.board.area
        return -1 if has_spares else 0

    @abstractmethod
    def _number(self, bounds: Bounds, question: Question, *arguments: Any) -> N: ...

    @abstractmethod
    def _condition(self, question: Question, *arguments: Any) -> C: ...

    @abstractmethod
    def _all_of(self, conditions: list[Any]) -> C: ...

    @abstractmethod
    def _any_of(self, conditions: list[Any]) -> C: ...

    @abstractmethod
    def _max(self, values: list[Any]) -> N: ...

    @abstractmethod
    def _min(self, values: list[Any]) -> N: ...


class Board(Members[int, bool]):
    """The first argument of a user's rule. Write the rule as if its methods gave plain integers.

    A comparison gives a condition, which is 0 or 1. Its type is declared as `bool`, but `~` negates
    it, which is not so for a real `bool`.
    """


def _one_or_more(values: Iterable[object]) -> list[Any]:
    listed = list(flattened(values))
    if not listed:
        raise ValueError("max and min need at least one value")
    return listed
