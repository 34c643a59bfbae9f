"""Reified conditions and non-linear arithmetic for rules, in any CP-SAT model.

Every auxiliary variable is fully determined by its operands. A free one would give one layout
several solutions, and so inflate a count.
"""

from functools import cached_property
from numbers import Integral

import numpy as np
from ortools.sat.python.cp_model import (
    BoundedLinearExpression,
    CpModel,
    Domain,
    FlatIntExpr,
    IntVar,
    LinearExpr,
)
from ortools.sat.python.cp_model_helper import NotBooleanVariable

from csp.base.errors import InputError, excerpt
from csp.cpsat.ledger import Family, Ledger
from csp.jigsaw.rules.view import Conditions, Context, Value, View, flattened

COMPARISON = Family("comparison_{n}", "A comparison holds.")
ALL_OF = Family("all_of_{n}", "All of some conditions hold.")
ANY_OF = Family("any_of_{n}", "One or more of some conditions hold.")
MAXIMUM = Family("max_{n}", "The greatest of some numbers.")
FACTOR = Family("factor_{n}", "One factor of a product.")
PRODUCT = Family("product_{n}", "The product of two numbers.")
QUOTIENT = Family("quotient_{n}", "The result of a //.")
REMAINDER = Family("remainder_{n}", "The result of a %.")
NEVER = Family("never", "A condition that cannot hold.")


def is_literal(value: object) -> bool:
    """Whether a value is a Boolean variable or a negated Boolean variable."""
    if isinstance(value, IntVar):
        return bool(value.is_boolean)
    return isinstance(value, NotBooleanVariable)


def bounds_of(expression: Value) -> tuple[int, int]:
    """The lower and upper bounds of a linear expression, from its variables' domains."""
    if isinstance(expression, Integral):
        return int(expression), int(expression)
    flat = FlatIntExpr(expression)
    least = most = flat.offset
    for variable, weight in zip(flat.vars, flat.coeffs, strict=True):
        extremes = weight * variable.domain.min(), weight * variable.domain.max()
        least += min(extremes)
        most += max(extremes)
    return least, most


def reify(cp: CpModel, comparison: Value, holds: IntVar) -> IntVar:
    """Post `holds <=> comparison`, and return `holds`."""
    left = LinearExpr.weighted_sum(comparison.vars, comparison.coeffs) + comparison.offset
    allowed = comparison.bounds
    cp.add_linear_expression_in_domain(left, allowed).only_enforce_if(holds)
    cp.add_linear_expression_in_domain(left, allowed.complement()).only_enforce_if(~holds)
    return holds


class Logic(View):
    """The part of a view that is the same in every CP-SAT model."""

    def __init__(self, context: Context, ledger: Ledger) -> None:
        super().__init__(context)
        self.ledger = ledger

    @property
    def cp(self) -> CpModel:
        return self.ledger.cp

    def post(self, conditions: Conditions, *only_if: Value) -> None:
        """Post the conditions, with `only_if` as their enforcement literals."""
        for condition in flattened(conditions):
            if isinstance(condition, BoundedLinearExpression):
                self.cp.add(condition).only_enforce_if(only_if)
            elif condition is not True:
                self.cp.add_bool_or([self.literal(condition)]).only_enforce_if(only_if)

    def variable(
        self, expression: Value, least: int, most: int, family: Family, *parts: object
    ) -> IntVar:
        """A new variable that equals the expression, for constraints that take only variables.

        Its name is the family's template, filled in with `parts`.
        """
        variable = self.ledger.new_int(Domain(least, most), family, *parts)
        self.cp.add(variable == expression)
        return variable

    # Conditions.

    @cached_property
    def false(self) -> IntVar:
        return self.ledger.new_int(Domain(0, 0), NEVER)

    def literal(self, condition: Value) -> Value:
        """Any condition as a literal. A number counts as true unless it is 0."""
        if is_literal(condition):
            return condition
        if isinstance(condition, Integral | np.bool_):
            return ~self.false if condition else self.false
        if isinstance(condition, LinearExpr):
            return self.literal(condition != 0)
        if not isinstance(condition, BoundedLinearExpression):
            raise InputError(f"{excerpt(str(condition))} is no condition")
        return reify(self.cp, condition, self.ledger.new_bool(COMPARISON))

    def conjunction(self, literals: list[Value], every: IntVar) -> IntVar:
        """Post `every <=> all the literals are true`, and return `every`."""
        self.cp.add_bool_and(literals).only_enforce_if(every)
        self.cp.add_bool_or([every, *(~literal for literal in literals)])
        return every

    def all_of(self, *conditions: Conditions) -> Value:
        literals = [self.literal(each) for each in flattened(conditions) if each is not True]
        if len(literals) == 1:
            return literals[0]
        return self.conjunction(literals, self.ledger.new_bool(ALL_OF))

    def any_of(self, *conditions: Conditions) -> Value:
        literals = [self.literal(each) for each in flattened(conditions) if each is not False]
        if len(literals) == 1:
            return literals[0]
        some = self.ledger.new_bool(ANY_OF)
        self.cp.add_bool_or(literals).only_enforce_if(some)
        self.cp.add_bool_and([~literal for literal in literals]).only_enforce_if(~some)
        return some

    # Non-linear arithmetic. `least` and `most` are the bounds of the result.

    def maximum(self, values: list[Value], least: int, most: int) -> IntVar:
        greatest = self.ledger.new_int(Domain(least, most), MAXIMUM)
        self.cp.add_max_equality(greatest, values)
        return greatest

    def product(self, one: Value, other: Value, least: int, most: int) -> Value:
        if isinstance(one, int) or isinstance(other, int):
            return one * other
        factors = [self.variable(each, *bounds_of(each), FACTOR) for each in (one, other)]
        product = self.ledger.new_int(Domain(least, most), PRODUCT)
        self.cp.add_multiplication_equality(product, factors)
        return product

    def divided(
        self, dividend: Value, divisor: Value, least: int, most: int
    ) -> tuple[Value, Value]:
        """Floor division and its remainder, from `quotient * divisor + remainder == dividend`.

        The divisor must be positive, and `least` and `most` bound the quotient. CP-SAT's division
        constraint is of no use here, because it rounds towards zero.
        """
        _, largest_divisor = bounds_of(divisor)
        quotient = self.ledger.new_int(Domain(least, most), QUOTIENT)
        remainder = self.ledger.new_int(Domain(0, largest_divisor - 1), REMAINDER)
        largest = max(abs(least), abs(most)) * largest_divisor
        self.cp.add(self.product(quotient, divisor, -largest, largest) + remainder == dividend)
        if not isinstance(divisor, int):
            self.cp.add(remainder < divisor)
        return quotient, remainder
