"""Optimise goals lexicographically, and evaluate expressions in a solution.

The goals' order is: preferences, then the most monsters, then an objective. `values` is a solution:
the value of every variable, by its index.
"""

from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from numbers import Real

from ortools.sat.python.cp_model import (
    BoundedLinearExpression,
    CpModel,
    FlatFloatExpr,
    FlatIntExpr,
    LinearExpr,
)

from csp.base.errors import InputError, excerpt
from csp.base.watch import Watch
from csp.cpsat.relay import Solution
from csp.cpsat.runner import Runner
from csp.jigsaw.rules.form import OBJECTIVE
from csp.jigsaw.rules.view import Value


def optimise(
    cp: CpModel, goals: Mapping[str, Value], runner: Runner, watch: Watch
) -> Generator[Solution]:
    """Yield ever better solutions. Each goal in turn is maximised, then fixed at its optimum.

    The constraints that fix the goals are added to `cp`. A user's objective is either the goal
    named `OBJECTIVE` or is already set on `cp`. In both cases it is optimised last.
    """
    for name, score in goals.items():
        stage = cp.clone()
        stage.maximize(score)
        best = None
        with closing(runner.solutions(stage, watch)) as solutions:
            for best in solutions:
                # `bound` is reported as the objective's, so drop a bound on any other goal.
                yield best if name == OBJECTIVE else best._replace(bound=None)
        if best is None:  # the model is infeasible
            return
        cp.add(score == value_of(score, best.values))
    if cp.has_objective() or not goals:
        yield from runner.with_overrides(enumerate_all_solutions=False).solutions(cp, watch)


def objective_of(cp: CpModel, values: Sequence[int]) -> float | None:
    """The objective's value, or None. It is recomputed, since CP-SAT's value has rounding noise."""
    if cp.proto.has_floating_point_objective():
        floating = cp.proto.floating_point_objective
        return float(floating.offset + _weighted_sum(floating.vars, floating.coeffs, values))
    if not cp.proto.has_objective():
        return None
    # CP-SAT only minimises. It stores a maximum negated, with a scaling factor of -1.
    objective = cp.proto.objective
    scale = objective.scaling_factor or 1.0
    unscaled = objective.offset + _weighted_sum(objective.vars, objective.coeffs, values)
    value = float(unscaled * scale)
    return value or 0.0  # turns -0.0 into 0.0


def value_of(expression: Value, values: Sequence[int]) -> Value:
    """A number for a linear expression, and a `bool` for a comparison."""
    if isinstance(expression, Real):
        return expression
    flat = linear_form(expression)
    indexes = [variable.index for variable in flat.vars]
    total = flat.offset + _weighted_sum(indexes, flat.coeffs, values)
    return flat.bounds.contains(total) if isinstance(flat, BoundedLinearExpression) else total


def _weighted_sum(indexes: Sequence[int], weights: Sequence[float], values: Sequence[int]) -> float:
    return sum(weight * values[index] for index, weight in zip(indexes, weights, strict=True))


def linear_form(expression: Value) -> Value:
    """The same expression or comparison, as `vars`, `coeffs` and an `offset`."""
    if isinstance(expression, BoundedLinearExpression):
        return expression
    if not isinstance(expression, LinearExpr):
        raise InputError(f"{excerpt(str(expression))} is no expression of the model")
    return FlatIntExpr(expression) if expression.is_integer() else FlatFloatExpr(expression)
