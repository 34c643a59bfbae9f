"""Run a user's function on a view, and check what it returns.

A run on terms is symbolic (`terms.py`). A run on values uses a finished layout (`values.py`).
"""

import inspect
from collections.abc import Callable, Collection, Generator, Hashable, Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from csp.base.errors import InputError, excerpt
from csp.jigsaw.rules.own import advice
from csp.jigsaw.rules.own.board import Board
from csp.jigsaw.rules.own.terms import Scope, Term, TermBoard, symbol_of
from csp.jigsaw.rules.own.values import NEGATED_PLAIN_BOOL, Negations, ValueBoard, plain
from csp.jigsaw.rules.view import Value, View, is_several


class TermRun(NamedTuple):
    """What came of running a function on terms."""

    results: list[Value]  # expressions of the view
    returned: list[str]  # the results as `symbol_of` writes them, for comparing two runs
    has_terms: bool  # whether any result depends on the layout
    scope: Scope


class ValueRun(NamedTuple):
    """What came of running a function on values."""

    results: list[Value]
    negations: Negations


@dataclass(frozen=True, eq=False)
class OwnFunction:
    """A user's rule or objective. Its results are a rule's conditions, or an objective's number."""

    function: Callable[..., object]
    is_objective: bool

    @property
    def place(self) -> tuple[str, int]:
        """The file that defines the function, and the number of its first line."""
        function = getattr(self.function, "func", self.function)  # unwrap a `partial`
        code = getattr(inspect.unwrap(function), "__code__", None)
        if code is None:
            return "<rule>", 1
        return code.co_filename, code.co_firstlineno

    def on_terms(
        self, view: View, arguments: tuple[int, ...], stand_ins: Mapping[int, object]
    ) -> TermRun:
        """Run the function symbolically. `stand_ins` replaces some terms, by number, with values.

        If an operation on a term cannot be modelled, its error is raised even if the user's
        function caught it.
        """
        scope = Scope(view, stand_ins)
        try:
            returned = self._call(TermBoard(scope), arguments)
            results = [self._expression(each, scope) for each in returned]
        finally:
            if scope.stop:
                raise scope.stop
        has_terms = any(isinstance(each, Term) for each in returned)
        return TermRun(results, [symbol_of(each) for each in returned], has_terms, scope)

    def trace_on(self, view: View, arguments: tuple[int, ...]) -> list[Hashable]:
        """The operations that the function applies to terms, until it returns or raises."""
        scope = Scope(view, stand_ins={})
        with suppress(Exception, advice.NeedsValue):  # the next run will meet these again
            self._call(TermBoard(scope), arguments)
        return scope.trace

    def on_values(self, view: View, arguments: tuple[int, ...]) -> ValueRun:
        """Run the function on a finished layout, twice.

        We promise that `~` negates a condition, but `~True` is -2. So the first run finds which of
        the board's answers lead to a `~`. The second run wraps those in a class whose `~` negates,
        and gives all the other answers as plain `int`s and `bool`s.
        """
        negations = self.negations_on(view, arguments)
        return ValueRun(self._values(view, arguments, negations.members), negations)

    def negations_on(self, view: View, arguments: tuple[int, ...]) -> Negations:
        """Run the function with every answer wrapped, to record where it uses `~`."""
        board = ValueBoard(view, wrapped=None)
        with suppress(Exception):  # a real fault in the function will recur in the next run
            self._call(board, arguments)
        return board.negations

    def _values(
        self, view: View, arguments: tuple[int, ...], wrapped: Collection[Hashable]
    ) -> list[Value]:
        return [self._constant(each) for each in self._call(ValueBoard(view, wrapped), arguments)]

    def _call(self, board: Board, arguments: tuple[int, ...]) -> list[object]:
        returned = self.function(board, *arguments)
        return [returned] if self.is_objective else list(conditions_in(returned))

    def _expression(self, result: object, scope: Scope) -> Value:
        if not isinstance(result, Term):
            return self._constant(result)
        quantity = scope.quantity(result)
        if not self.is_objective and not quantity.is_bit:
            # Its bounds go beyond 0 and 1, but may be loose, so have the rule judged on values.
            scope.needs_value(advice.NO_CONDITION)
        return quantity.expression

    def _constant(self, result: object) -> int:
        value = plain(result)
        if self.is_objective:
            if not isinstance(value, int):
                given = "several values" if is_several(value) else repr(value)
                raise InputError(f"an objective must return a whole number, and this gave {given}")
            return int(value)
        if value in (0, 1):
            return bool(value)
        fault = f"a rule must return conditions, and this gave {value!r}"
        is_inverted_bool = value in (-1, -2)  # `~False` and `~True`
        raise InputError(f"{fault}; {NEGATED_PLAIN_BOOL}" if is_inverted_bool else fault)


def conditions_in(returned: object) -> Iterator[object]:
    """Each condition that a function returned or yielded, however they are nested."""
    if not is_several(returned):
        yield returned
        return
    if isinstance(returned, Set | Mapping) and not _is_set_of_conditions(returned):
        raise InputError(
            f"a rule must return conditions, and this gave {excerpt(str(returned))}; "
            "if that is meant as a test, write bool(...) around it"
        )
    if isinstance(returned, Generator):
        returned = _with_its_return(returned)
    for each in returned:
        yield from conditions_in(each)


def _is_set_of_conditions(collection: Collection[object]) -> bool:
    """Whether the collection is a non-empty set of Booleans.

    Any other set, such as `{1} & {x}`, is probably meant as a test that fails when it is empty.
    Read as a collection of conditions, an empty set would pass instead.
    """
    if isinstance(collection, Mapping) or not collection:
        return False
    return all(isinstance(plain(each), bool) for each in collection)


def _with_its_return(generator: Generator[object, None, object]) -> Iterator[object]:
    """Yield a generator's items, and then its return value if it has one."""
    last = yield from generator
    if last is not None:
        yield last
