"""Turn CP-SAT's solutions into `Answer`s, and optimise goals one after another.

If a user has added to the model, an answer also carries the objective's value, the unmet
preferences, and a function that evaluates the user's expressions. Throughout, `values` is a
solution: the value of every variable, by its index.
"""

from collections.abc import Generator, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from numbers import Real
from typing import NamedTuple

from ortools.sat.python.cp_model import (
    BoundedLinearExpression,
    CpModel,
    FlatFloatExpr,
    FlatIntExpr,
    LinearExpr,
)

from csp.base.errors import InputError, StuckError, excerpt
from csp.base.grid import Layout
from csp.base.watch import Watch
from csp.cpsat.formulation import Formulation
from csp.cpsat.own_constraints import fix
from csp.cpsat.runner import Runner, Solution
from csp.jigsaw.answer import Answer, FalseSolutionError, Turns
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.form import OBJECTIVE
from csp.jigsaw.rules.view import Value
from csp.jigsaw.verifier import inspect


def layout_in(solution: Solution, model: Formulation, problem: Problem) -> Layout:
    """The solution's layout.

    A user's encoding, or a constraint that was left out, may allow a solution that is not a valid
    layout. Such a solution raises `FalseSolutionError`.
    """
    if not problem.left_out and not problem.own_encoding:
        return model.decode(solution.values)
    contents = model.contents(solution.values)
    if all(len(placements) == 1 for placements in contents.values()):
        layout = model.decode(solution.values)
        faults = inspect(problem, layout).against(problem)
        if not faults:
            return layout
    raise FalseSolutionError(contents)


class Reader(NamedTuple):
    """Reads the solutions of one model."""

    model: Formulation
    problem: Problem  # its rules may differ from `model.problem`'s, if the model is being reused
    goals: dict[str, Value]
    runner: Runner
    watch: Watch

    def answer(self, solution: Solution, is_final: bool) -> Answer:
        model, values = self.model, solution.values
        answer = Answer(layout_in(solution, model, self.problem), "cpsat", model.encoding)
        if self.goals or model.cp.has_objective():
            answer = answer._replace(optimal=is_final, objective_bound=self._bound(solution))
        if model.problem.is_stated_by_rules:
            return answer

        answer = answer._replace(
            objective=objective_of(model.cp, values), evaluate=partial(self._evaluate, values)
        )
        if self.problem.own_constraints:
            answer = answer._replace(merit=self._merit(values))
        if preferences := model.users.preferences:
            unmet = [each.name for each in preferences if not value_of(each.is_kept, values)]
            answer = answer._replace(unmet=unmet)
        # `for_image` costs a solve, so only the final answer offers it. If a user's hint or
        # decision strategy steered CP-SAT to this layout, no image may replace it.
        if is_final and not model.is_steered:
            answer = answer._replace(for_image=partial(self._for_image, values))
        return answer

    def _bound(self, solution: Solution) -> float | None:
        """CP-SAT's bound. A `minimize` rule is solved negated, so its sign is restored here."""
        if solution.bound is None or self.problem.objective is None:
            return solution.bound
        return self.problem.objective_from(int(solution.bound))

    def _for_image(self, values: list[int], layout: Layout) -> Answer | None:
        """The answer for `layout`, an image of the solution; None unless it scores the same."""
        literals = self.model.literals_for(layout)
        if literals is None:
            return None
        cp = self.model.cp.clone()
        cp.add_bool_and(literals)
        cp.proto.clear_solution_hint()
        with suppress(StuckError):
            found = list(optimise(cp, self.goals, self.runner.on_the_side(), self.watch))
            if found and self._merit(found[-1].values) == self._merit(values):
                return self.answer(found[-1], is_final=True)
        return None

    def _merit(self, values: list[int]) -> tuple[float, ...]:
        """The score of each goal and then of the objective. The greater is the better."""
        scores = [value_of(goal, values) for goal in self.goals.values()]
        proto = self.model.cp.proto
        if (objective := objective_of(self.model.cp, values)) is not None:
            is_floating = proto.has_floating_point_objective()
            maximises = (
                proto.floating_point_objective.maximize
                if is_floating
                else proto.objective.scaling_factor < 0
            )
            scores.append(objective if maximises else -objective)
        return tuple(scores)

    def _evaluate(self, values: list[int], expression: Value) -> Value:
        """The value of a user's expression in a solution."""
        if isinstance(expression, Real):
            return expression
        variables = linear_form(expression).vars
        if any(each.model_proto is not self.model.cp.proto for each in variables):
            raise InputError("the expression belongs to another model than this result's")
        # The expression may use variables that were created after the solve.
        late = [each for each in variables if each.index >= len(values)]
        return value_of(expression, self._extended(values, late) if late else values)

    def _extended(self, values: list[int], late: list[Value]) -> list[int]:
        """The solution, extended with values for the `late` variables, created after the solve.

        A variable that the model defines, such as `model.row(1951)`, is determined by the layout,
        so a second solve finds its value. A user's new variable may be free. If a late variable can
        take a second value, `InputError` is raised.
        """
        cp = self.model.cp.clone()
        # Switch off the user's constraints: one added after the solve may exclude this solution.
        self.model.users.lift(cp, self.model.users.names())
        cp.proto.clear_objective()
        cp.proto.clear_floating_point_objective()
        for index, value in enumerate(values):
            fix(cp, index, value)
        runner = Runner.tuned(num_workers=1)
        solution = runner.first(cp, Watch())
        if solution is None:  # a user has narrowed a variable's domain through the protobuf
            raise InputError("the model no longer allows this result; solve the model again")
        for variable in late:
            other = cp.clone()
            same_variable = other.get_int_var_from_proto_index(variable.index)
            other.add(same_variable != solution.values[variable.index])
            if runner.first(other, Watch()):
                raise InputError(
                    f"{variable} depends on a variable that was made after the solve, "
                    "so it has no value in this result; solve the model again"
                )
        return solution.values


class Found(NamedTuple):
    """A solution, with the reader of its model and with what CP-SAT claims of it."""

    solution: Solution
    reader: Reader
    is_final: bool = False  # whether no better one will follow
    unique: bool | None = None


def layouts_in(solutions: Generator[Found | None]) -> Turns:
    """An answer for each solution. A None, which ends a turn in a portfolio, is passed on."""
    last_read = None
    with closing(solutions):
        for found in solutions:
            if found is None:
                yield None
                continue
            if last_read != (found.solution, found.is_final):  # else only a claim is new
                answer = found.reader.answer(found.solution, found.is_final)
                last_read = found.solution, found.is_final
            yield answer._replace(unique=found.unique)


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


# The values of expressions.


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
