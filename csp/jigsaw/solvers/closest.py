"""Under a tolerance, try a closer fit first: its layouts are valid too, and far easier found."""

from contextlib import suppress

from csp.base.errors import LimitError, StuckError
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.puzzle import rules
from csp.jigsaw.puzzle.problem import Problem
from csp.jigsaw.puzzle.rule import Rule
from csp.jigsaw.solvers.interface import Events, Solver, first_answer

EASY_CELLS = 12  # up to here the problem is solved as it is posed
STRICTER = (0, 1)
TRY_SECONDS = 30.0


class ClosestFirst:
    def __init__(self, solver: Solver) -> None:
        self.solver = solver

    def solve(self, problem: Problem, watch: Watch) -> Events:
        is_easy = problem.own or problem.board.area <= EASY_CELLS
        for pixels in () if is_easy else STRICTER[: problem.fit.tolerance]:
            rule = Rule(f"tolerance {pixels}", rules.tolerance, (pixels,))
            aside = watch.aside("stricter", min(TRY_SECONDS, watch.remaining / 2))
            with suppress(OutOfTime, StuckError, LimitError):
                if found := first_answer(self.solver, problem.under([*problem.rules, rule]), aside):
                    watch.figures.update(aside.figures)
                    yield from found
                    return
        yield from self.solver.solve(problem, watch)
