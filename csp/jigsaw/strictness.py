"""Under a tolerance, try a stricter one first: its layouts are valid too, and far easier found."""

from collections.abc import Generator
from contextlib import suppress

from csp.errors import LimitError, StuckError
from csp.jigsaw.answer import Answer, Prover, first_answer
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules import Tolerance
from csp.watch import OutOfTime, Watch

EASY_CELLS = 12  # up to here the problem is solved as it is posed
STRICTER = (0, 1)
TRY_SECONDS = 30.0


class StrictFirst:
    def __init__(self, solver: Prover) -> None:
        self.solver = solver

    def solve(self, problem: Problem, watch: Watch) -> Generator[Answer]:
        if answer := self._stricter_answer(problem, watch):
            yield answer._replace(unique=None)
        else:
            yield from self.solver.solve(problem, watch)

    def exists(self, problem: Problem, watch: Watch) -> bool:
        return bool(self._stricter_answer(problem, watch)) or self.solver.exists(problem, watch)

    def _stricter_answer(self, problem: Problem, watch: Watch) -> Answer | None:
        if problem.has_own_constraints or problem.board.area <= EASY_CELLS:
            return None
        for pixels in STRICTER[: problem.tolerance]:
            rule = Tolerance(f"tolerance {pixels}", pixels)
            aside = watch.aside("stricter", min(TRY_SECONDS, watch.remaining / 2))
            stricter = problem.under([*problem.rules, rule])
            with suppress(OutOfTime, StuckError, LimitError):
                if answer := first_answer(self.solver, stricter, aside):
                    watch.figures.update(aside.figures)
                    return answer
        return None
