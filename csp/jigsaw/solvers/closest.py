"""Under a tolerance, try a closer fit first: its layouts are valid too, and far easier found."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from csp.base.errors import LimitError, StuckError
from csp.base.grid import Layout
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules import builtin
from csp.jigsaw.rules.form import Rule
from csp.jigsaw.solvers.interface import Answer, Events, Solver, first_answer
from csp.jigsaw.verifier import broken_seams

EASY_CELLS = 12  # up to here the problem is solved as it is posed
STRICTER = (0, 1)
TRY_SECONDS = 30.0


class ClosestFirst:
    def __init__(self, solver: Solver, mender: Callable[[], Solver] | None) -> None:
        self.solver, self.mender = solver, mender

    def solve(self, problem: Problem, watch: Watch) -> Events:
        def is_valid(layout: Layout) -> bool:
            return not broken_seams(problem, layout)

        as_posed = problem.own or problem.has_goals or problem.board.area <= EASY_CELLS
        for solver, closer in () if as_posed else self._tries(problem):
            aside = watch.aside("stricter", min(TRY_SECONDS, watch.remaining / 2))
            with suppress(OutOfTime, StuckError, LimitError):
                if found := first_answer(solver, closer, aside, is_valid):
                    turn, answer = found
                    watch.figures.update(aside.figures)
                    yield from (turn, Answer(answer.layout))
                    return
        yield from self.solver.solve(problem, watch)

    def _tries(self, problem: Problem) -> Iterator[tuple[Solver, Problem]]:
        for pixels in STRICTER[: problem.fit.tolerance]:
            rule = Rule(f"tolerance {pixels}", builtin.tolerance, (pixels,))
            stricter = problem.under([*problem.rules, rule])
            if self.mender and not pixels:
                yield self.mender(), replace(stricter, match_seams=False)
            yield self.solver, stricter
