"""Python's integer arithmetic on the expressions of a view, with interval arithmetic for bounds.

These functions implement the operators of `terms.Term`. A CP-SAT view defines each result by
constraints, and a layout's view simply computes the result. All the operators take the view, even
those that do not need it.
"""

import math
import operator
from collections.abc import Callable
from typing import NamedTuple

from csp.jigsaw.rules.own.advice import BIT_OPERATOR, ZERO_DIVISOR, NeedsValue, TooLarge
from csp.jigsaw.rules.view import Value, View

# Large enough for a product of four 4-digit ids, and small enough that the sum of a hundred such
# magnitudes fits CP-SAT's 64-bit integers.
LARGEST_MAGNITUDE = 2**55

Comparison = Callable[[Value, Value], Value]  # such as `operator.lt`


class Quantity(NamedTuple):
    """An expression, with a lower bound (`least`) and an upper bound (`most`) on its value."""

    expression: Value
    least: int
    most: int
    # The largest absolute value that the expression could reach if no parts cancelled. CP-SAT's
    # overflow check uses this, and not the bounds.
    magnitude: int
    is_condition: bool = False  # whether Python would have a `bool` here

    @property
    def is_bit(self) -> bool:
        return self.least >= 0 and self.most <= 1


def bounded(expression: Value, least: int, most: int) -> Quantity:
    """The quantity for one variable, or for a constant."""
    return Quantity(expression, least, most, _checked(max(abs(least), abs(most))))


def constant(value: int) -> Quantity:
    return bounded(value, value, value)


def condition(view: View, holds: Value) -> Quantity:
    """The 0/1 quantity that says whether a comparison or a literal holds, or all of a list do."""
    return Quantity(view.all_of(holds), least=0, most=1, magnitude=1, is_condition=True)


def _checked(magnitude: int) -> int:
    if magnitude > LARGEST_MAGNITUDE:
        raise TooLarge
    return magnitude


# Numbers.


def plus(view: View, a: Quantity) -> Quantity:
    """Unary `+`, which turns a `bool` into an `int`."""
    return a._replace(is_condition=False)


def minus(view: View, a: Quantity) -> Quantity:
    """Unary `-`."""
    return Quantity(-a.expression, -a.most, -a.least, a.magnitude)


def add(view: View, a: Quantity, b: Quantity) -> Quantity:
    magnitude = _checked(a.magnitude + b.magnitude)
    return Quantity(a.expression + b.expression, a.least + b.least, a.most + b.most, magnitude)


def subtract(view: View, a: Quantity, b: Quantity) -> Quantity:
    return add(view, a, minus(view, b))


def multiply(view: View, a: Quantity, b: Quantity) -> Quantity:
    magnitude = _checked(a.magnitude * b.magnitude)
    least, most = _extremes(operator.mul, a, b)
    return Quantity(view.product(a.expression, b.expression, least, most), least, most, magnitude)


def floor_divide(view: View, a: Quantity, b: Quantity) -> Quantity:
    quotient, _ = _divide(view, a, b)
    return quotient


def modulo(view: View, a: Quantity, b: Quantity) -> Quantity:
    _, remainder = _divide(view, a, b)
    return remainder


def _divide(view: View, a: Quantity, b: Quantity) -> tuple[Quantity, Quantity]:
    """As Python's `divmod`: the quotient is rounded down, and the remainder has the sign of b."""
    if b.least <= 0 <= b.most:  # only a layout can tell whether this divides by zero
        raise NeedsValue(ZERO_DIVISOR)
    if b.most < 0:
        quotient, remainder = _divide(view, minus(view, a), minus(view, b))
        return quotient, minus(view, remainder)
    least, most = _extremes(operator.floordiv, a, b)
    # The model multiplies the quotient by the divisor, so that product must not overflow either.
    _checked(max(abs(least), abs(most)) * b.magnitude)
    whole, left_over = view.divided(a.expression, b.expression, least, most)
    return bounded(whole, least, most), bounded(left_over, 0, b.most - 1)


def _extremes(operation: Callable[[int, int], int], a: Quantity, b: Quantity) -> tuple[int, int]:
    """The bounds of a product or quotient, which lie where both operands are at a bound."""
    at_bounds = [operation(x, y) for x in (a.least, a.most) for y in (b.least, b.most)]
    return min(at_bounds), max(at_bounds)


def maximum(view: View, *quantities: Quantity) -> Quantity:
    if all(each.is_condition for each in quantities):
        return any_of(view, *quantities)
    least = max(each.least for each in quantities)
    most = max(each.most for each in quantities)
    return bounded(view.maximum([each.expression for each in quantities], least, most), least, most)


def minimum(view: View, *quantities: Quantity) -> Quantity:
    if all(each.is_condition for each in quantities):
        return all_of(view, *quantities)
    return minus(view, maximum(view, *(minus(view, each) for each in quantities)))


def absolute(view: View, a: Quantity) -> Quantity:
    result = maximum(view, plus(view, a), minus(view, a))
    return result._replace(least=max(result.least, 0))


# Conditions.


def compare(comparison: Comparison, view: View, a: Quantity, b: Quantity) -> Quantity:
    return condition(view, comparison(a.expression, b.expression))


def compare_with_real(comparison: Comparison, real: float, view: View, a: Quantity) -> Quantity:
    """Compare with any real number, however large it is, and whether or not it is whole."""
    # Clamping to just outside the bounds of `a` does not change the result of the comparison.
    clamped = min(max(real, a.least - 1), a.most + 1)
    below, above = math.floor(clamped), math.ceil(clamped)
    if below == above:
        return condition(view, comparison(a.expression, below))
    # For a whole x, `x < 2.3` says the same as `x < 2.5`, and so as `2 x < 5`.
    return condition(view, comparison(2 * a.expression, below + above))


def all_of(view: View, *quantities: Quantity) -> Quantity:
    return condition(view, [each.expression for each in quantities])


def any_of(view: View, *quantities: Quantity) -> Quantity:
    return condition(view, view.any_of([each.expression for each in quantities]))


def invert(view: View, a: Quantity) -> Quantity:
    """`~` negates a condition. For a number x it gives -1 - x, as in Python."""
    if a.is_condition:
        return condition(view, ~a.expression)
    return subtract(view, constant(-1), a)


def bit_and(view: View, a: Quantity, b: Quantity) -> Quantity:
    _need_bits(a, b)
    return _with_python_type(all_of(view, a, b), a, b)


def bit_or(view: View, a: Quantity, b: Quantity) -> Quantity:
    _need_bits(a, b)
    return _with_python_type(any_of(view, a, b), a, b)


def bit_xor(view: View, a: Quantity, b: Quantity) -> Quantity:
    _need_bits(a, b)
    return _with_python_type(compare(operator.ne, view, a, b), a, b)


def _need_bits(a: Quantity, b: Quantity) -> None:
    """`&`, `|` and `^` are modelled only on 0 and 1."""
    if not (a.is_bit and b.is_bit):
        raise NeedsValue(BIT_OPERATOR)


def _with_python_type(result: Quantity, a: Quantity, b: Quantity) -> Quantity:
    """`True & True` is a `bool`, but `True & 1` is an `int`."""
    return result._replace(is_condition=a.is_condition and b.is_condition)
