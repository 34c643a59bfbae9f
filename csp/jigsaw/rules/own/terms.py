"""The board for a symbolic run of a user's function. Its methods give terms, in place of integers.

A term never shows its value. Its operators build constraints:

    + - * // % abs      are as for Python's integers.
    == != < <= > >=     give a condition, against an integer, a float or another term.
    ~ & | ^             are not, and, or, and exclusive or, on conditions.

Anything else needs the term's value, and raises `NeedsValue`.
"""

import operator
from collections.abc import Callable, Hashable, Mapping
from functools import partial
from numbers import Real
from typing import Any, NoReturn

from csp.base.errors import LimitError
from csp.base.watch import OutOfTime
from csp.jigsaw.rules.own import advice, arithmetic
from csp.jigsaw.rules.own.advice import NeedsValue, TooLarge
from csp.jigsaw.rules.own.arithmetic import Comparison, Quantity
from csp.jigsaw.rules.own.board import Board, Bounds, Question
from csp.jigsaw.rules.own.values import plain, truth_of
from csp.jigsaw.rules.view import NotModelledError, View
from csp.jigsaw.tiles import LARGEST

# CP-SAT requires the magnitudes of all its variables to add up to less than 2**63.
LARGEST_TOTAL = 2**60

Operation = Callable[..., Quantity]  # a function of `arithmetic.py`: (view, *quantities)


class Scope:
    """One run of a function on terms, with a record of all that it did.

    Terms are numbered in the order in which they are made. `stand_ins` maps a term's number to a
    plain value, which the function gets in place of that term. Only `probe.py` supplies any.
    """

    def __init__(self, view: View, stand_ins: Mapping[int, object]) -> None:
        self.view = view
        self.terms: list[Term] = []
        self.trace: list[Hashable] = []  # for each term: (operation, *symbols of the operands)
        # `probe.py` reads the next three, to spot code that treats a term unlike a number.
        self.used: set[int] = set()  # the numbers of the terms that were operands or results
        self.in_arrays: set[int] = set()  # the numbers of the conditions that NumPy was given
        self.negated: list[Term] = []  # a condition for each time that `~` was applied to one
        self.stop: BaseException | None = None  # what ended the run, even if `except:` hid it
        self._stand_ins = stand_ins
        self._total_magnitude = 0

    def apply(self, operation: Operation, *operands: object, key: Hashable = None) -> Any:
        """Apply an operation to terms and constants, and give the resulting term.

        `key` identifies the operation in the trace. A closure or a `partial` needs one, since it
        is a different object in each run.
        """
        try:
            result = operation(self.view, *map(self.quantity, operands))
            self._total_magnitude += result.magnitude
            if self._total_magnitude > LARGEST_TOTAL:
                raise TooLarge
        except (NeedsValue, NotModelledError, LimitError, OutOfTime) as stop:
            self.stop = stop
            raise
        term = Term(self, len(self.terms), result, [x for x in operands if isinstance(x, Term)])
        self.terms.append(term)
        self.trace.append((key or operation, *map(symbol_of, operands)))
        return self._stand_ins.get(term.number, term)

    def quantity(self, operand: object) -> Quantity:
        """Convert a term or a constant to a `Quantity`, and mark a term as used."""
        if isinstance(operand, Term):
            self.used.add(operand.number)
            return operand.quantity
        value = plain(operand)
        if isinstance(value, bool):
            return arithmetic.condition(self.view, value)
        if not isinstance(value, int):
            self.needs_value(advice.FRACTION if isinstance(value, Real) else advice.ONLY_OPERATORS)
        return arithmetic.constant(value)

    def questions_behind(self, terms: list["Term"]) -> set[Hashable]:
        """The questions to the board from whose answers some terms were computed."""
        needed = {term.number for term in terms}
        for term in reversed(self.terms):
            if term.number in needed:
                needed.update(operand.number for operand in term.operands)
        return {self.trace[number] for number in needed if not self.terms[number].operands}

    def needs_value(self, instead: str) -> NoReturn:
        self.stop = NeedsValue(instead)
        raise self.stop


def symbol_of(operand: object) -> str:
    """What stands for a term or a constant in a trace."""
    if isinstance(operand, Term):
        return f"term {operand.number}"
    return repr(int(operand) if isinstance(operand, bool) else operand)


class TermBoard(Board):
    """A `Board` that answers each question with a term."""

    def __init__(self, scope: Scope) -> None:
        self._view = scope.view
        self._scope = scope

    def _number(self, bounds: Bounds, question: Question, *arguments: Any) -> Any:
        def ask(view: View) -> Quantity:
            if max(bounds) > LARGEST:  # the model's sum over a cell's candidates could overflow
                raise TooLarge
            return arithmetic.bounded(question(*arguments), *bounds)

        return self._term_for(ask, question, arguments)

    def _condition(self, question: Question, *arguments: Any) -> Any:
        def ask(view: View) -> Quantity:
            return arithmetic.condition(view, question(*arguments))

        return self._term_for(ask, question, arguments)

    def _term_for(self, ask: Operation, question: Question, arguments: tuple[Any, ...]) -> Any:
        if any(isinstance(each, Term) for each in arguments):
            self._scope.needs_value(advice.ARGUMENT)
        return self._scope.apply(ask, key=(question.__name__, *arguments))

    def _all_of(self, conditions: list[Any]) -> Any:
        return self._scope.apply(arithmetic.all_of, *map(_term_or_bool, conditions))

    def _any_of(self, conditions: list[Any]) -> Any:
        return self._scope.apply(arithmetic.any_of, *map(_term_or_bool, conditions))

    def _max(self, values: list[Any]) -> Any:
        return self._scope.apply(arithmetic.maximum, *values)

    def _min(self, values: list[Any]) -> Any:
        return self._scope.apply(arithmetic.minimum, *values)


def _term_or_bool(condition: object) -> object:
    return condition if isinstance(condition, Term) else truth_of(condition)


def _is_real_constant(value: object) -> bool:
    if isinstance(value, Term):
        return False
    value = plain(value)
    return isinstance(value, Real) and value == value  # NaN is not equal to itself


class Term:
    """Stands in a user's function for an integer that is not known yet."""

    __array_ufunc__ = None  # makes NumPy's numbers defer to our reflected operators

    def __init__(
        self, scope: Scope, number: int, quantity: Quantity, operands: list["Term"]
    ) -> None:
        self.scope = scope
        self.number = number  # its position in `scope.terms`, and not its value
        self.quantity = quantity
        self.operands = operands

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that `isinstance(term, int)` is true, as it would be of the value."""
        return bool if self.quantity.is_condition else int

    def __copy__(self) -> "Term":
        return self

    def __deepcopy__(self, memo: object) -> "Term":
        return self

    # Comparisons.

    def _compare(self, comparison: Comparison, other: object) -> Any:
        if _is_real_constant(other):
            with_real = partial(arithmetic.compare_with_real, comparison, plain(other))
            return self.scope.apply(with_real, self, key=(comparison, plain(other)))
        with_other = partial(arithmetic.compare, comparison)
        return self.scope.apply(with_other, self, other, key=comparison)

    def __eq__(self, other: object) -> Any:
        return self._compare(operator.eq, other)

    def __ne__(self, other: object) -> Any:
        return self._compare(operator.ne, other)

    def __lt__(self, other: object) -> Any:
        return self._compare(operator.lt, other)

    def __le__(self, other: object) -> Any:
        return self._compare(operator.le, other)

    def __gt__(self, other: object) -> Any:
        return self._compare(operator.gt, other)

    def __ge__(self, other: object) -> Any:
        return self._compare(operator.ge, other)

    # Arithmetic and logic.

    def __neg__(self) -> Any:
        return self.scope.apply(arithmetic.minus, self)

    def __pos__(self) -> Any:
        return self.scope.apply(arithmetic.plus, self)

    def __abs__(self) -> Any:
        return self.scope.apply(arithmetic.absolute, self)

    def __invert__(self) -> Any:
        if self.quantity.is_condition:
            self.scope.negated.append(self)
        return self.scope.apply(arithmetic.invert, self)

    def __add__(self, other: object) -> Any:
        return self.scope.apply(arithmetic.add, self, other)

    def __radd__(self, other: object) -> Any:
        return self.scope.apply(arithmetic.add, other, self)

    def __sub__(self, other: object) -> Any:
        return self.scope.apply(arithmetic.subtract, self, other)

    def __rsub__(self, other: object) -> Any:
        return self.scope.apply(arithmetic.subtract, other, self)

    def __mul__(self, other: object) -> Any:
        return self.scope.apply(arithmetic.multiply, self, other)

    def __rmul__(self, other: object) -> Any:
        return self.scope.apply(arithmetic.multiply, other, self)

    def __floordiv__(self, other: object) -> Any:
        return self.scope.apply(arithmetic.floor_divide, self, other)

    def __rfloordiv__(self, other: object) -> Any:
        return self.scope.apply(arithmetic.floor_divide, other, self)

    def __mod__(self, other: object) -> Any:
        return self.scope.apply(arithmetic.modulo, self, other)

    def __rmod__(self, other: object) -> Any:
        return self.scope.apply(arithmetic.modulo, other, self)

    def __and__(self, other: object) -> Any:
        return self.scope.apply(arithmetic.bit_and, self, other)

    def __rand__(self, other: object) -> Any:
        return self.scope.apply(arithmetic.bit_and, other, self)

    def __or__(self, other: object) -> Any:
        return self.scope.apply(arithmetic.bit_or, self, other)

    def __ror__(self, other: object) -> Any:
        return self.scope.apply(arithmetic.bit_or, other, self)

    def __xor__(self, other: object) -> Any:
        return self.scope.apply(arithmetic.bit_xor, self, other)

    def __rxor__(self, other: object) -> Any:
        return self.scope.apply(arithmetic.bit_xor, other, self)

    # These operations need the value. Any other raises `TypeError`, which also stops the modelling.

    def __bool__(self) -> NoReturn:
        self.scope.needs_value(advice.TRUTH)

    def __hash__(self) -> NoReturn:
        self.scope.needs_value(advice.HASH)

    def __index__(self) -> NoReturn:
        self.scope.needs_value(advice.INDEX)

    def __int__(self) -> NoReturn:
        self.scope.needs_value(advice.ONLY_OPERATORS)

    def __float__(self) -> NoReturn:
        self.scope.needs_value(advice.FRACTION)

    def __repr__(self) -> NoReturn:
        self.scope.needs_value(advice.TEXT)

    def __format__(self, spec: str) -> NoReturn:
        self.scope.needs_value(advice.TEXT)

    def __truediv__(self, other: object) -> NoReturn:
        self.scope.needs_value(advice.FRACTION)

    def __rtruediv__(self, other: object) -> NoReturn:
        self.scope.needs_value(advice.FRACTION)

    def __pow__(self, exponent: object, modulus: object = None) -> NoReturn:
        self.scope.needs_value(advice.POWER)

    def __rpow__(self, base: object, modulus: object = None) -> NoReturn:
        self.scope.needs_value(advice.POWER)

    def __lshift__(self, other: object) -> NoReturn:
        self.scope.needs_value(advice.SHIFT)

    def __rlshift__(self, other: object) -> NoReturn:
        self.scope.needs_value(advice.SHIFT)

    def __rshift__(self, other: object) -> NoReturn:
        self.scope.needs_value(advice.SHIFT)

    def __rrshift__(self, other: object) -> NoReturn:
        self.scope.needs_value(advice.SHIFT)

    def __getattr__(self, name: str) -> NoReturn:
        """Refuse the methods of an `int`, such as `bit_count`, since they need the value."""
        # NumPy asks for this attribute of whatever it puts in an array.
        if name == "__array__" and self.quantity.is_condition:
            self.scope.in_arrays.add(self.number)
        if name.startswith("_") or not hasattr(int, name):
            raise AttributeError(f"'int' object has no attribute {name!r}")
        self.scope.needs_value(advice.ONLY_OPERATORS)
