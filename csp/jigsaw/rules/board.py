"""The `board` that a user's rule is written against. `csp.Model` has the same members."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from csp.base.errors import InputError
from csp.base.grid import Size
from csp.jigsaw.puzzle.tiles import Jigsaw
from csp.jigsaw.rules.values import Number, Scope, Term, Truth, known, plain
from csp.jigsaw.rules.view import NotModelledError, Value, View, flattened

N = TypeVar("N")  # a number
C = TypeVar("C")  # a condition: 0 or 1, and negated by `~`


class Members(ABC, Generic[N, C]):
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
        return self._number(lambda: self._view.tile(row, col), *self.puzzle.id_range)

    def side(self, row: int, col: int, side: str) -> N:
        """The label that the cell at `row`, `col` shows on a `side`, such as "east"."""
        return self._number(lambda: self._view.side(row, col, side), *self.puzzle.code_range)

    def row(self, tile: int) -> N:
        """The row in which `tile` lies; -1 for a spare."""
        return self._number(lambda: self._view.row(tile), self._first_place, self.rows - 1)

    def col(self, tile: int) -> N:
        """The column in which `tile` lies; -1 for a spare."""
        return self._number(lambda: self._view.col(tile), self._first_place, self.cols - 1)

    def turns(self, tile: int) -> N:
        """The clockwise quarter turns of `tile`; 0 for a spare."""
        return self._number(lambda: self._view.turns(tile), 0, 3)

    def monsters(self) -> N:
        """How many monsters the picture has, in the orientation that shows most."""
        return self._number(self._view.monsters, 0, self._view.picture_size().area)

    def at(self, tile: int, row: int, col: int) -> C:
        """Whether `tile` lies in the cell at `row`, `col`."""
        return self._condition(lambda: self._view.at(tile, row, col))

    def beside(self, tile: int, row: int, col: int) -> C:
        """Whether `tile` lies in a cell that shares a seam with the one at `row`, `col`."""
        return self._condition(lambda: self._view.beside(tile, row, col))

    def flipped(self, tile: int) -> C:
        """Whether `tile` is flipped. A spare is not."""
        return self._condition(lambda: self._view.flipped(tile))

    def used(self, tile: int) -> C:
        """Whether `tile` is on the board, and no spare."""
        return self._condition(lambda: self._view.used(tile))

    def pixel(self, row: int, col: int) -> C:
        """Whether the joined picture has `#` at `row`, `col`."""
        return self._condition(lambda: self._view.pixel(row, col))

    def holds(self, rule: str) -> C:
        """Whether `rule` holds, given as it would be typed."""
        return self._condition(lambda: self._view.holds(rule))

    def all_of(self, *conditions: object) -> C:
        """Whether all the `conditions` hold. Each may also be an iterable of them."""
        given = [self._operand(each) for each in flattened(conditions)]
        return self._condition(lambda: self._view.all_of(given))

    def any_of(self, *conditions: object) -> C:
        """Whether one or more of the `conditions` hold. Each may also be an iterable of them."""
        given = [self._operand(each) for each in flattened(conditions)]
        return self._condition(lambda: self._view.any_of(given))

    def max(self, *values: N | C | int | Iterable[N | C | int]) -> N:
        """The greatest of the `values`, or of one iterable. Unlike `max`, it can be modelled."""
        return self._extreme(max, list(flattened(values)))

    def min(self, *values: N | C | int | Iterable[N | C | int]) -> N:
        """The least of the `values`, or of one iterable. Unlike `min`, it can be modelled."""
        return self._extreme(min, list(flattened(values)))

    @property
    def _first_place(self) -> int:
        return -1 if len(self.puzzle.tiles) > self.board.area else 0

    def _operand(self, condition: object) -> Value:
        return condition

    @abstractmethod
    def _number(self, make: Callable[[], Value], least: int, most: int) -> N: ...

    @abstractmethod
    def _condition(self, make: Callable[[], Value]) -> C: ...

    @abstractmethod
    def _extreme(self, choose: Callable[..., Any], values: list[Value]) -> N: ...


class Board(Members[int, bool]):
    """What a rule is given. Write the rule as if for a finished layout, whose members are integers.

    A comparison gives a condition, which is 0 or 1 and is negated by `~`.
    """

    def __init__(self, view: View, scope: Scope | None) -> None:
        """With a `scope` the members are terms, and without one they are numbers."""
        self._view, self._scope = view, scope

    def _number(self, make: Callable[[], Value], least: int, most: int) -> Any:
        return Term(self._scope, make(), least, most) if self._scope else Number(make())

    def _condition(self, make: Callable[[], Value]) -> Any:
        if self._scope is None:
            return Truth(make())
        try:
            return self._scope.condition(make())
        except NotModelledError as error:  # of a rule within `holds`
            self._scope.signal = error
            raise

    def _extreme(self, choose: Callable[..., Any], values: list[Value]) -> Any:
        if self._scope is None or not values:
            return known(choose(values))
        return self._scope.maximum(values) if choose is max else self._scope.minimum(values)

    def _operand(self, condition: object) -> Value:
        if isinstance(condition, Term):
            return condition.expression
        if type(condition) is int and condition in (~0, ~1):
            raise InputError(f"{condition} is no condition; {PLAIN_BOOL}")
        return bool(plain(condition))


PLAIN_BOOL = "~ makes -1 or -2 of a plain True or False, so write 'not' there"
