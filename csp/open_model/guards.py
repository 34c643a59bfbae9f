"""Stop two mistakes that OR-Tools would silently misread.

OR-Tools gives `a == b` a truth value: whether the two are the same variable. So `a == b or c` and
`a in {0, 2}` run without an error, but do not mean what they say. The subclasses here raise
`TypeError` in those cases, and otherwise behave as OR-Tools' classes do.

It also identifies a variable only by its index, so it would take a *foreign* variable, one of
another model, for this model's variable with the same index.
"""

from collections.abc import Callable, Iterator
from functools import wraps
from numbers import Integral
from typing import Any, NoReturn

from ortools.sat.python.cp_model import (
    BoundedLinearExpression,
    Constraint,
    CpModel,
    IntervalVar,
    IntVar,
    LinearExpr,
)
from ortools.sat.python.cp_model_helper import IntAffine

from csp.base.errors import InputError
from csp.cpsat.solutions import linear_form
from csp.jigsaw.rules.view import is_several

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

TERMS_IN_A_BATCH = 500  # so a sum of a million terms is 2,500 levels deep; 50,000 levels crash

# The methods of `CpModel` that take variables all start with one of these.
_TAKING_VARIABLES = ("add", "new_", "maximize", "minimize")


# Python's logic.


class _WithoutBitOperators:
    """Refuses `&`, `|` and `^` with advice. They work in a user's own rule, but not on a model."""

    def _refuse(self, other: object) -> NoReturn:
        raise TypeError(NO_BIT_OPERATORS)

    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = _refuse


class _GuardedComparison(_WithoutBitOperators, BoundedLinearExpression):
    """A comparison that refuses to be true or false, such as `model.row(1951) == 0`."""

    def __init__(self, comparison: BoundedLinearExpression) -> None:
        left = LinearExpr.weighted_sum(comparison.vars, comparison.coeffs) + comparison.offset
        BoundedLinearExpression.__init__(self, left, comparison.bounds)

    def __bool__(self) -> NoReturn:
        raise TypeError(NO_TRUTH)

    def __invert__(self) -> NoReturn:
        raise TypeError(NO_BIT_OPERATORS)


class _Guarded(_WithoutBitOperators):
    """The operators of a guarded number. Each calls OR-Tools' operator, and wraps the result."""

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
        return _sum(self, other)

    def __radd__(self, other: Any) -> Any:
        return _sum(self, other)

    def __sub__(self, other: Any) -> Any:
        return _sum(self, -int(other) if isinstance(other, Integral) else -other)

    def __rsub__(self, other: Any) -> Any:
        return _sum(-self, other)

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


class _GuardedSum(_Guarded, IntAffine):
    """A linear expression with a member in it, such as `model.row(1951) - 1`.

    OR-Tools nests a sum one level deeper for each term, and crashes on a very deep one. So the
    `latest` terms are summed apart, and join the `earlier` ones in batches.
    """

    def __init__(self, latest: Any, earlier: Any = None, terms: int = 1) -> None:
        whole = latest if earlier is None else LinearExpr.__add__(earlier, latest)
        IntAffine.__init__(self, whole, 1, 0)  # 1 * whole + 0
        is_full = terms % TERMS_IN_A_BATCH == 0
        self.latest: Any = LinearExpr.constant(0) if is_full else latest
        self.earlier: Any = whole if is_full else earlier
        self.terms = terms


def _sum(one: Any, other: Any) -> Any:
    """Add in constant time, so that Python's `sum` takes time in step with its terms."""
    if not _is_integer(other):
        return LinearExpr.__add__(one, other)
    if getattr(other, "terms", 0) > getattr(one, "terms", 0):
        one, other = other, one
    if not isinstance(one, _GuardedSum):
        return _GuardedSum(LinearExpr.__add__(one, other))
    return _GuardedSum(LinearExpr.__add__(one.latest, other), one.earlier, one.terms + 1)


def _guarded(operator: Callable[..., object], *operands: object) -> object:
    """Apply one of OR-Tools' operators, and guard the result."""
    result = operator(*operands)
    if isinstance(result, BoundedLinearExpression):
        return _GuardedComparison(result)
    if isinstance(result, LinearExpr) and all(map(_is_integer, operands)):
        return _GuardedSum(result)
    return result  # such as a float expression, which OR-Tools itself refuses to compare


def _is_integer(operand: object) -> bool:
    """OR-Tools' own test walks a whole expression, which a guarded one has no need of."""
    if isinstance(operand, _Guarded | Integral):
        return True
    return operand.is_integer() if isinstance(operand, LinearExpr) else False


def unguarded(value: Any) -> Any:
    """Unwrap a `Member` to a plain `IntVar`, for internal use. Other values pass unchanged."""
    return IntVar(value.model_proto, value.index) if isinstance(value, Member) else value


# Foreign variables.


def refusing_foreign(argument: Any, cp: CpModel) -> Any:
    """Give the argument back, unless it holds a foreign variable. An iterator becomes a list."""
    if isinstance(argument, Iterator):
        argument = list(argument)
    if isinstance(argument, IntVar | IntervalVar):
        if argument.model_proto is not cp.proto:
            raise InputError(f"{argument} belongs to another model; ask this model for its own")
    elif isinstance(argument, LinearExpr | BoundedLinearExpression):
        refusing_foreign(linear_form(argument).vars, cp)
    elif is_several(argument):
        for each in argument:
            if not isinstance(each, Iterator):  # checking a nested iterator would exhaust it
                refusing_foreign(each, cp)
    return argument


class CheckedCpModel(CpModel):
    """A second handle on an existing `CpModel`, whose methods refuse foreign variables."""

    def __getattribute__(self, name: str) -> Any:
        attribute = super().__getattribute__(name)
        if name.startswith(_TAKING_VARIABLES):
            return _checking(attribute, self)
        return attribute

    def add(self, ct: Any) -> Constraint:
        if isinstance(ct, LinearExpr):
            raise TypeError(
                "model.cp.add takes only a comparison, such as model.row(1951) == 0; "
                "post any other condition with model.require, as in "
                "model.require(model.at(1951, 0, 0))"
            )
        return super().add(ct)


def _checking(method: Callable[..., Any], cp: CpModel) -> Callable[..., Any]:
    @wraps(method)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        arguments = tuple(refusing_foreign(each, cp) for each in arguments)
        keywords = {name: refusing_foreign(each, cp) for name, each in keywords.items()}
        result = method(*arguments, **keywords)
        return _CheckedConstraint(cp, result.index) if isinstance(result, Constraint) else result

    return checked


class _CheckedConstraint(Constraint):
    """A constraint that checks its enforcement literals for foreign variables."""

    def __init__(self, cp: CpModel, index: int) -> None:
        super().__init__(cp, index)
        self._cp = cp

    def only_enforce_if(self, *literals: Any) -> Any:
        super().only_enforce_if(*(refusing_foreign(each, self._cp) for each in literals))
        return self

    OnlyEnforceIf = only_enforce_if  # OR-Tools' older spelling
