"""Run a user's function once, on terms or on values, and check what it returns."""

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
    returned: list[str]  # the same, as symbols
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
        """Its file, and its first line."""
        function = getattr(self.function, "func", self.function)  # within a `partial`
        code = getattr(inspect.unwrap(function), "__code__", None)
        if code is None:
            return "<rule>", 1
        return code.co_filename, code.co_firstlineno

    def on_terms(
        self, view: View, arguments: tuple[int, ...], stand_ins: Mapping[int, object]
    ) -> TermRun:
        """Raises whatever stopped a term, even if the function caught it."""
        scope = Scope(view, stand_ins)
        try:
            returned = self._call(TermBoard(scope), arguments)
            results = [self._expression(each, scope) for each in returned]
        finally:
            if scope.stop:
                raise scope.stop
        has_terms = any(isinstance(each, Term) for each in returned)
        return TermRun(results, [symbol_of(each) for each in returned], has_terms, scope)

    def on_values(self, view: View, arguments: tuple[int, ...]) -> ValueRun:
        """Run it once to see which members it negates, and then with all the others plain."""
        negations = self.negations_on(view, arguments)
        return ValueRun(self._values(view, arguments, negations.members), negations)

    def negations_on(self, view: View, arguments: tuple[int, ...]) -> Negations:
        scout = ValueBoard(view, wrapped=None)
        with suppress(Exception):  # if the function is at fault, it will fail again
            self._call(scout, arguments)
        return scout.negations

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
        if not self.is_objective and not quantity.is_bit:  # it may yet be 0 or 1 on every layout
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
        raise InputError(f"{fault}; {NEGATED_PLAIN_BOOL}" if value in (-1, -2) else fault)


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
    """`{1} & {x}` is a test, which fails if the set is empty. No conditions at all would hold."""
    if isinstance(collection, Mapping) or not collection:
        return False
    return all(isinstance(plain(each), bool) for each in collection)


def _with_its_return(generator: Generator[object, None, object]) -> Iterator[object]:
    last = yield from generator
    if last is not None:
        yield last
