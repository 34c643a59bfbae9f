"""The `board` argument that a user's function gets when it is run on a finished layout.

It answers questions such as `board.row(1951)` with plain `int`s and `bool`s where it can. But we
promise that `~` negates a condition, and Python's `~True` is -2. So an answer that leads to a `~`
is *wrapped*, as a `Number` or a `Truth`, which keep that promise. Only running the function shows
which answers those are, so `function.py` first runs it with every answer wrapped.

A *member* here is the key of one question to the board, such as `("row", 1951)` or `"any_of"`.
"""

import operator
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from csp.base.errors import InputError
from csp.jigsaw.rules.own.board import Board, Bounds, Question
from csp.jigsaw.rules.view import View

NEGATED_PLAIN_BOOL = "~ makes -1 or -2 of a plain True or False, so write 'not' there"


@dataclass
class Negations:
    """What one run of a function did with `~`."""

    count: int = 0  # how often `~` was applied to a condition
    members: set[Hashable] = field(default_factory=set)  # the sources of the negated conditions


class ValueBoard(Board):
    """A `Board` that gives plain values, but wraps the members in `wrapped`; all, if it is None."""

    def __init__(self, view: View, wrapped: Collection[Hashable] | None) -> None:
        self._view = view
        self._wrapped = wrapped
        self.negations = Negations()

    def _number(self, bounds: Bounds, question: Question, *arguments: Any) -> Any:
        return self._answer(int(question(*arguments)), (question.__name__, *arguments))

    def _condition(self, question: Question, *arguments: Any) -> Any:
        return self._answer(bool(question(*arguments)), (question.__name__, *arguments))

    def _all_of(self, conditions: list[Any]) -> Any:
        return self._answer(all(map(truth_of, conditions)), "all_of")

    def _any_of(self, conditions: list[Any]) -> Any:
        return self._answer(any(map(truth_of, conditions)), "any_of")

    def _max(self, values: list[Any]) -> Any:
        return self._answer(max(map(plain, values)), "max")

    def _min(self, values: list[Any]) -> Any:
        return self._answer(min(map(plain, values)), "min")

    def _answer(self, value: object, member: Hashable) -> Any:
        if self._wrapped is None or member in self._wrapped:
            return _wrap(value, _Origin(self.negations, member=member))
        return value


def plain(value: Any) -> Any:
    """Convert a `Number`, a `Truth` or a NumPy scalar to a built-in type. Leave other values."""
    if isinstance(value, bool | Truth):
        return bool(value)
    if isinstance(value, Integral):
        return int(value)
    if getattr(value, "ndim", None) == 0:  # one of NumPy's scalars, or an array that holds one
        return value.item()
    return value


def truth_of(condition: object) -> bool:
    """Give `bool(condition)`, but refuse -1 and -2, which come from `~` on a plain `bool`."""
    if type(condition) is int and condition in (-1, -2):
        raise InputError(f"{condition} is no condition; {NEGATED_PLAIN_BOOL}")
    return bool(plain(condition))


@dataclass(eq=False)
class _Origin:
    """Where a `Number` came from: a member of the board, or an operation on other numbers."""

    negations: Negations
    member: Hashable = None
    operands: list["_Origin"] = field(default_factory=list)

    def note_negation(self) -> None:
        """Count one `~`, and record every member that the negated value was computed from."""
        self.negations.count += 1
        waiting = [self]
        while waiting:
            origin = waiting.pop()
            if origin.member is not None:
                self.negations.members.add(origin.member)
            waiting += origin.operands
            origin.operands = []  # they are noted now, and need not be walked again


def _wrap(value: object, origin: _Origin) -> Any:
    """Wrap a `bool` as a `Truth`, and an `int` as a `Number`. Leave other values."""
    if type(value) not in (bool, int):
        return value
    number = Truth(value) if type(value) is bool else Number(value)  # type: ignore[call-overload]
    number.origin = origin
    return number


def _apply(operation: Callable[..., object], *operands: object) -> Any:
    """Apply the operation to the plain values of the operands, and wrap the result."""
    origins = [each.origin for each in operands if isinstance(each, Number)]
    result = operation(*map(plain, operands))
    return _wrap(result, _Origin(origins[0].negations, operands=origins))


class Number(int):
    """An `int` whose arithmetic gives another `Number`, and whose comparisons give a `Truth`."""

    origin: _Origin

    def __hash__(self) -> int:
        return hash(int(self))

    def __deepcopy__(self, memo: object) -> "Number":
        return self

    def __eq__(self, other: object) -> Any:
        return _apply(operator.eq, self, other)

    def __ne__(self, other: object) -> Any:
        return _apply(operator.ne, self, other)

    def __lt__(self, other: object) -> Any:
        return _apply(operator.lt, self, other)

    def __le__(self, other: object) -> Any:
        return _apply(operator.le, self, other)

    def __gt__(self, other: object) -> Any:
        return _apply(operator.gt, self, other)

    def __ge__(self, other: object) -> Any:
        return _apply(operator.ge, self, other)

    def __neg__(self) -> Any:
        return _apply(operator.neg, self)

    def __pos__(self) -> Any:
        return _apply(operator.pos, self)

    def __abs__(self) -> Any:
        return _apply(operator.abs, self)

    def __invert__(self) -> Any:
        return _apply(operator.invert, self)

    def __pow__(self, exponent: object, modulus: object = None) -> Any:
        return _apply(pow, self, exponent, modulus)

    def __rpow__(self, base: object, modulus: object = None) -> Any:
        return _apply(pow, base, self, modulus)

    def __add__(self, other: object) -> Any:
        return _apply(operator.add, self, other)

    def __radd__(self, other: object) -> Any:
        return _apply(operator.add, other, self)

    def __sub__(self, other: object) -> Any:
        return _apply(operator.sub, self, other)

    def __rsub__(self, other: object) -> Any:
        return _apply(operator.sub, other, self)

    def __mul__(self, other: object) -> Any:
        return _apply(operator.mul, self, other)

    def __rmul__(self, other: object) -> Any:
        return _apply(operator.mul, other, self)

    def __floordiv__(self, other: object) -> Any:
        return _apply(operator.floordiv, self, other)

    def __rfloordiv__(self, other: object) -> Any:
        return _apply(operator.floordiv, other, self)

    def __mod__(self, other: object) -> Any:
        return _apply(operator.mod, self, other)

    def __rmod__(self, other: object) -> Any:
        return _apply(operator.mod, other, self)

    def __and__(self, other: object) -> Any:
        return _apply(operator.and_, self, other)

    def __rand__(self, other: object) -> Any:
        return _apply(operator.and_, other, self)

    def __or__(self, other: object) -> Any:
        return _apply(operator.or_, self, other)

    def __ror__(self, other: object) -> Any:
        return _apply(operator.or_, other, self)

    def __xor__(self, other: object) -> Any:
        return _apply(operator.xor, self, other)

    def __rxor__(self, other: object) -> Any:
        return _apply(operator.xor, other, self)

    def __lshift__(self, other: object) -> Any:
        return _apply(operator.lshift, self, other)

    def __rlshift__(self, other: object) -> Any:
        return _apply(operator.lshift, other, self)

    def __rshift__(self, other: object) -> Any:
        return _apply(operator.rshift, self, other)

    def __rrshift__(self, other: object) -> Any:
        return _apply(operator.rshift, other, self)


class Truth(Number):
    """0 or 1. Unlike with a `bool`, `~` negates it."""

    def __invert__(self) -> Any:
        self.origin.note_negation()
        return _apply(operator.not_, self)
