"""From CP-SAT's solution to an answer, which under own constraints can be asked more."""

from contextlib import suppress
from functools import partial
from numbers import Real
from typing import NamedTuple

from csp.base.errors import InputError, StuckError
from csp.base.grid import Layout
from csp.base.watch import Watch
from csp.jigsaw.rules.view import Value
from csp.jigsaw.solvers.cpsat.formulation import Formulation, fix
from csp.jigsaw.solvers.cpsat.goals import linear_form, objective_of, optimise, value_of
from csp.jigsaw.solvers.cpsat.runner import Runner, Solution
from csp.jigsaw.solvers.interface import Answer


class Reader(NamedTuple):
    model: Formulation
    encoding: str
    goals: list[Value]
    runner: Runner
    watch: Watch

    def answer(self, solution: Solution, is_final: bool) -> Answer:
        model, values = self.model, solution.values
        optimises = bool(self.goals) or model.cp.has_objective()
        answer = Answer(
            model.decode(values), "cpsat", self.encoding, optimal=is_final if optimises else None
        )
        if model.problem.is_stated_by_rules:
            return answer
        objective, wishes = objective_of(model.cp, values), model.users.preferences
        return answer._replace(
            objective=objective,
            objective_bound=objective if is_final else solution.bound,
            unmet=[name for name, _, kept in wishes if not value_of(kept, values)]
            if wishes
            else None,
            evaluate=partial(self._value, values),
            # Only the last answer is worth a solve to see whether it may be turned upright.
            for_image=partial(self._for_image, values)
            if is_final and not model.is_steered
            else None,
        )

    def _for_image(self, values: list[int], layout: Layout) -> Answer | None:
        with self.model.users.defining():
            literals = self.model.literals_for(layout)
        if literals is None:
            return None
        cp = self.model.cp.clone()
        cp.add_bool_and(literals)
        cp.proto.clear_solution_hint()
        with suppress(StuckError):
            found = list(optimise(cp, self.goals, self.runner.quiet(), self.watch))
            if found and self._merit(found[-1].values) == self._merit(values):
                return self.answer(found[-1], is_final=True)
        return None

    def _merit(self, values: list[int]) -> list[object]:
        return [
            *(value_of(goal, values) for goal in self.goals),
            objective_of(self.model.cp, values),
        ]

    def _value(self, values: list[int], expression: Value) -> Value:
        variables = () if isinstance(expression, Real) else linear_form(expression).vars
        if any(each.model_proto is not self.model.cp.proto for each in variables):
            raise InputError("the expression belongs to another model than this result's")
        with suppress(IndexError):
            return value_of(expression, values)
        # The expression was made after the solve, so CP-SAT works it out from the rest.
        users = self.model.users
        names, cp = users.names(), self.model.cp.clone()
        users.lift(cp, names)
        for index, value in enumerate(values):
            fix(cp, index, value)
        solution = Runner.tuned(num_workers=1).first(cp, Watch())
        assert solution, "our own constraints only define expressions, so they can always hold"
        values += solution.values[len(values) :]
        return value_of(expression, values)
