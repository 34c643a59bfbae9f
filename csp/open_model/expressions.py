"""OR-Tools' expressions, made to refuse the Python logic that would misread them.

OR-Tools gives `a == b` a truth value: whether the two are the same variable. So `a == b or c` and
`a in {0, 2}` run without an error, but do not mean what they say. The subclasses here raise
`TypeError` in those cases, and otherwise behave as OR-Tools' classes do.
"""

from collections.abc import Callable
from typing import Any, NoReturn

from ortools.sat.python.cp_model import BoundedLinearExpression, IntVar, LinearExpr
from ortools.sat.python.cp_model_helper import IntAffine

NO_TRUTH = (
    "this is not true or false until the model is solved, so Python's and, or, not, if, in and "
    "chained comparisons cannot take it; write model.all_of(a, b) for 'a and b', "
    "model.any_of(a, b) for 'a or b', model.all_of(a == b, b == c) for 'a == b == c', "
    "and model.any_of(x == v for v in values) for 'x in values'"
)
NO_BIT_OPERATORS = (
    "OR-Tools' expressions have no & | or ^, and a comparison has no ~; write model.all_of(a, b) "
    "for 'a & b', model.any_of(a, b) for 'a | b', and ~model.all_of(a == b) for '~(a == b)'"
)
NO_HASH = (
    "a member of the model cannot be looked up in a set or a dict; "
    "write model.any_of(x == v for v in values) for 'x in values', or key a dict by x.index"
)


class _WithoutBitOperators:
    """Refuses `&`, `|` and `^` with advice. They work in a user's own rule, but not on a model."""

    def _refuse(self, other: object) -> NoReturn:
        raise TypeError(NO_BIT_OPERATORS)

    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = _refuse


class Comparison(_WithoutBitOperators, BoundedLinearExpression):
    """A comparison that refuses to be true or false, such as `model.row(1951) == 0`."""

    def __init__(self, comparison: BoundedLinearExpression) -> None:
        left = LinearExpr.weighted_sum(comparison.vars, comparison.coeffs) + comparison.offset
        BoundedLinearExpression.__init__(self, left, comparison.bounds)

    def __bool__(self) -> NoReturn:
        raise TypeError(NO_TRUTH)

    def __invert__(self) -> NoReturn:
        raise TypeError(NO_BIT_OPERATORS)


class _Guarded(_WithoutBitOperators):
    """The operators of `Member` and `Sum`. Each calls OR-Tools' operator, and wraps the result."""

    def __bool__(self) -> NoReturn:
        raise TypeError(NO_TRUTH)

    def __hash__(self) -> NoReturn:
        raise TypeError(NO_HASH)

    def __eq__(self, other: Any) -> Any:
        return _guarded(LinearExpr.__eq__, self, other)

    def __ne__(self, other: Any) -> Any:
        return _guarded(LinearExpr.__ne__, self, other)

    def __lt__(self, other: Any) -> Any:
        return _guarded(LinearExpr.__lt__, self, other)

    def __le__(self, other: Any) -> Any:
        return _guarded(LinearExpr.__le__, self, other)

    def __gt__(self, other: Any) -> Any:
        return _guarded(LinearExpr.__gt__, self, other)

    def __ge__(self, other: Any) -> Any:
        return _guarded(LinearExpr.__ge__, self, other)

    def __add__(self, other: Any) -> Any:
        return _guarded(LinearExpr.__add__, self, other)

    def __radd__(self, other: Any) -> Any:
        return _guarded(LinearExpr.__add__, self, other)

    def __sub__(self, other: Any) -> Any:
        return _guarded(LinearExpr.__sub__, self, other)

    def __rsub__(self, other: Any) -> Any:
        return _guarded(LinearExpr.__add__, -self, other)

    def __mul__(self, other: Any) -> Any:
        return _guarded(LinearExpr.__mul__, self, other)

    def __rmul__(self, other: Any) -> Any:
        return _guarded(LinearExpr.__mul__, self, other)

    def __neg__(self) -> Any:
        return _guarded(LinearExpr.__neg__, self)


class Member(_Guarded, IntVar):
    """One of the model's variables, such as `model.row(1951)`."""

    def __init__(self, variable: IntVar) -> None:
        IntVar.__init__(self, variable.model_proto, variable.index)


class Condition(Member):
    """A Boolean member. `~` gives another one, since OR-Tools' negation cannot be subclassed."""

    def __init__(self, variable: IntVar, negate: Callable[[IntVar], "Condition"]) -> None:
        super().__init__(variable)
        self._negate = negate

    def __invert__(self) -> "Condition":
        return self._negate(self)


class Sum(_Guarded, IntAffine):
    """A linear expression with a member in it, such as `model.row(1951) - 1`."""

    def __init__(self, expression: LinearExpr) -> None:
        IntAffine.__init__(self, expression, 1, 0)  # 1 * expression + 0


def _guarded(operator: Callable[..., object], *operands: object) -> object:
    """Apply one of OR-Tools' operators, and wrap the result as a `Comparison` or a `Sum`."""
    result = operator(*operands)
    if isinstance(result, BoundedLinearExpression):
        return Comparison(result)
    if isinstance(result, LinearExpr) and result.is_integer():
        return Sum(result)
    return result  # such as a float expression, which OR-Tools itself refuses to compare


def unguarded(value: Any) -> Any:
    """Unwrap a `Member` to a plain `IntVar`, for internal use. Other values pass unchanged."""
    return IntVar(value.model_proto, value.index) if isinstance(value, Member) else value
