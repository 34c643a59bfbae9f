"""Optimise: preferences first, then the most monsters, then a user's own objective."""

from collections.abc import Generator, Sequence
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
from csp.jigsaw.rules.view import Value
from csp.jigsaw.solvers.cpsat.runner import Runner, Solution


def optimise(
    cp: CpModel, goals: Sequence[Value], runner: Runner, watch: Watch
) -> Generator[Solution]:
    """Ever better solutions. Each goal is maximised, and then held while the next one is."""
    for goal in goals:
        stage, best = cp.clone(), None
        stage.maximize(goal)
        with closing(runner.solutions(stage, watch)) as solutions:
            for best in solutions:
                yield Solution(best.values)
        if best is None:
            return
        cp.add(goal == value_of(goal, best.values))
    if cp.has_objective() or not goals:
        yield from runner.with_overrides(enumerate_all_solutions=False).solutions(cp, watch)


def objective_of(cp: CpModel, values: Sequence[int]) -> float | None:
    """Worked out from the solution, since CP-SAT's own figure has noise in its last digits."""
    if cp.proto.has_floating_point_objective():
        real = cp.proto.floating_point_objective
        terms = zip(real.vars, real.coeffs, strict=True)
        return float(real.offset + sum(weight * values[index] for index, weight in terms))
    if not cp.proto.has_objective():
        return None
    whole = cp.proto.objective
    total = sum(k * values[i] for i, k in zip(whole.vars, whole.coeffs, strict=True))
    return float((total + whole.offset) * (whole.scaling_factor or 1.0)) + 0.0  # never -0.0


def value_of(expression: Value, values: Sequence[int]) -> Value:
    """Raises `IndexError` if it has a variable that is newer than the solution."""
    if isinstance(expression, Real):
        return expression
    flat = linear_form(expression)
    terms = zip(flat.vars, flat.coeffs, strict=True)
    total = flat.offset + sum(weight * values[variable.index] for variable, weight in terms)
    return flat.bounds.contains(total) if isinstance(flat, BoundedLinearExpression) else total


def linear_form(expression: Value) -> Value:
    """The same, as `vars`, `coeffs` and an `offset`."""
    if isinstance(expression, BoundedLinearExpression):
        return expression
    if not isinstance(expression, LinearExpr):
        raise InputError(f"{excerpt(str(expression))} is no expression of the model")
    return (FlatIntExpr if expression.is_integer() else FlatFloatExpr)(expression)
