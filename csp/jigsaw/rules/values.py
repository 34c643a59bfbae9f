"""The values that a user's rule computes with, so that it means the same under every solver.

A `Term` never shows its value. It is an expression of a view with bounds, and each operator defines
its result in that view: by constraints in a model, and by plain arithmetic on a finished layout.
Whatever would need the value raises `NeedsValue`. Such a rule runs on a `Number` instead, which
only a finished layout has.
"""

import math
import operator
from collections.abc import Callable, Sequence
from numbers import Integral, Real
from typing import Any, NoReturn

from csp.jigsaw.rules.view import Value, View

# Room for a product of four ids of four digits, while CP-SAT can still sum a hundred such bounds.
LARGEST_TERM = 2**55

Operator = Callable[..., Any]


class NeedsValue(BaseException):
    """It gets through a user's `except Exception`."""


class Scope:
    """One run of a rule on terms. It remembers the signal, in case a bare `except` swallows it."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.signal: BaseException | None = None

    def needs_value(self) -> NoReturn:
        self.signal = NeedsValue()
        raise self.signal

    def condition(self, expression: Value) -> "Term":
        return Term(self, self.view.all_of(expression), 0, 1, is_condition=True)

    def term(self, value: object) -> "Term":
        if isinstance(value, Term):
            return value
        value = plain(value)
        if isinstance(value, bool):
            return self.condition(value)
        if not isinstance(value, int):
            self.needs_value()
        return Term(self, value, value, value)

    def maximum(self, values: Sequence[object]) -> "Term":
        terms = [self.term(each) for each in values]
        if all(each.is_condition for each in terms):
            return self.condition(self.view.any_of(each.expression for each in terms))
        least, most = max(each.least for each in terms), max(each.most for each in terms)
        return Term(
            self, self.view.maximum([x.expression for x in terms], least, most), least, most
        )

    def minimum(self, values: Sequence[object]) -> "Term":
        terms = [self.term(each) for each in values]
        if all(each.is_condition for each in terms):
            return self.condition([each.expression for each in terms])
        return -self.maximum([-each for each in terms])


def _binary(define: Callable[["Term", "Term"], "Term"]) -> tuple[Operator, Operator]:
    """An operator's method, and its reflected one."""
    return (
        lambda term, other: define(term, term.scope.term(other)),
        lambda term, other: define(term.scope.term(other), term),
    )


def _add(a: "Term", b: "Term") -> "Term":
    return Term(a.scope, a.expression + b.expression, a.least + b.least, a.most + b.most)


def _multiply(a: "Term", b: "Term") -> "Term":
    least, most = _bounds(operator.mul, a, b)
    return Term(a.scope, a.scope.view.product(a.expression, b.expression, least, most), least, most)


def _divide(a: "Term", b: "Term") -> "Term":
    if b.least <= 0 <= b.most:
        a.scope.needs_value()  # only a layout can tell whether Python would raise
    if b.most < 0:
        a, b = -a, -b
    least, most = _bounds(operator.floordiv, a, b)
    quotient = a.scope.view.quotient(a.expression, b.expression, least, most)
    return Term(a.scope, quotient, least, most)


def _remainder(a: "Term", b: "Term") -> "Term":
    remainder = a - a // b * b
    return Term(a.scope, remainder.expression, min(0, b.least + 1), max(0, b.most - 1))


def _bounds(function: Operator, a: "Term", b: "Term") -> tuple[int, int]:
    extremes = [function(x, y) for x in (a.least, a.most) for y in (b.least, b.most)]
    if max(map(abs, extremes)) > LARGEST_TERM:
        a.scope.needs_value()
    return min(extremes), max(extremes)


def _logical(holds: Callable[[Value], Value]) -> tuple[Operator, Operator]:
    """`holds` is a test of how many of the two operands are 1."""

    def define(a: "Term", b: "Term") -> "Term":
        if not (a.is_bit and b.is_bit):
            a.scope.needs_value()
        literal = a.scope.view.all_of(holds(a.expression + b.expression))
        return Term(a.scope, literal, 0, 1, a.is_condition and b.is_condition)

    return _binary(define)


def _comparison(compare: Operator) -> Operator:
    def define(term: "Term", other: Any) -> "Term":
        if isinstance(other, Term) or not isinstance(other, Real) or other != other:  # or NaN
            return term.scope.condition(compare(term.expression, term.scope.term(other).expression))
        near = min(max(plain(other), term.least - 1), term.most + 1)
        # Doubled, any fraction compares as the odd number between its neighbours does.
        return term.scope.condition(
            compare(2 * term.expression, math.floor(near) + math.ceil(near))
        )

    return define


def _not_modelled(term: "Term", *_: object) -> NoReturn:
    term.scope.needs_value()


class Term:
    __array_ufunc__ = None  # so that NumPy's numbers leave the operator to us

    def __init__(
        self, scope: Scope, expression: Value, least: int, most: int, is_condition: bool = False
    ) -> None:
        if max(-least, most) > LARGEST_TERM:
            scope.needs_value()
        self.scope, self.expression, self.least, self.most = scope, expression, least, most
        self.is_condition, self.is_bit = is_condition, 0 <= least <= most <= 1

    __add__, __radd__ = _binary(_add)
    __sub__, __rsub__ = _binary(lambda a, b: a + -b)
    __mul__, __rmul__ = _binary(_multiply)
    __floordiv__, __rfloordiv__ = _binary(_divide)
    __mod__, __rmod__ = _binary(_remainder)
    __and__, __rand__ = _logical(lambda ones: ones == 2)
    __or__, __ror__ = _logical(lambda ones: ones >= 1)
    __xor__, __rxor__ = _logical(lambda ones: ones == 1)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    __bool__ = __hash__ = __index__ = __float__ = __repr__ = __format__ = _not_modelled
    __truediv__ = __rtruediv__ = __pow__ = __rpow__ = __round__ = __trunc__ = _not_modelled
    __lshift__ = __rlshift__ = __rshift__ = __rrshift__ = __divmod__ = __rdivmod__ = _not_modelled

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that a rule's `isinstance(value, int)` is true, as it would be of the value."""
        return int

    def __neg__(self) -> "Term":
        return Term(self.scope, -self.expression, -self.most, -self.least)

    def __pos__(self) -> "Term":
        return Term(self.scope, self.expression, self.least, self.most)

    def __invert__(self) -> "Term":
        if self.is_condition:
            return self.scope.condition(~self.expression)
        return Term(self.scope, -1 - self.expression, -1 - self.most, -1 - self.least)

    def __abs__(self) -> "Term":
        size = self.scope.maximum([+self, -self])
        return Term(self.scope, size.expression, max(size.least, 0), size.most)

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_") or not hasattr(int, name):
            raise AttributeError(f"'int' object has no attribute {name!r}")
        self.scope.needs_value()


def _on_values(function: Operator) -> tuple[Operator, Operator]:
    """An operator's method, and its reflected one."""
    return (
        lambda *operands: known(function(*map(plain, operands))),
        lambda number, other: known(function(plain(other), plain(number))),
    )


class Number(int):
    """An `int` whose comparisons give a `Truth`, however it has been computed with."""

    __hash__ = int.__hash__


class Truth(Number):
    """0 or 1. Unlike with a `bool`, `~` negates it."""

    def __invert__(self) -> "Truth":
        return Truth(not self)


for _name in (
    "add",
    "sub",
    "mul",
    "floordiv",
    "mod",
    "pow",
    "and",
    "or",
    "xor",
    "lshift",
    "rshift",
):
    _method, _reflected = _on_values(getattr(operator, f"__{_name}__"))
    setattr(Number, f"__{_name}__", _method)
    setattr(Number, f"__r{_name}__", _reflected)
for _name in ("eq", "ne", "lt", "le", "gt", "ge", "neg", "pos", "abs", "invert"):
    setattr(Number, f"__{_name}__", _on_values(getattr(operator, _name))[0])


def known(value: Any) -> Any:
    """Python's own `bool` or `int` as ours."""
    return Truth(value) if type(value) is bool else Number(value) if type(value) is int else value


def plain(value: Any) -> Any:
    """Our values and NumPy's as Python's own."""
    if isinstance(value, bool | Truth) or type(value).__name__ == "bool":
        return bool(value)
    return int(value) if isinstance(value, Integral) else value
