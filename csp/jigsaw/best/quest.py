"""The state of a `--best` run: the best arrangement so far, and the bound that it may reach."""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from functools import cached_property
from random import Random

from csp.errors import StuckError
from csp.grid import Cell, Layout
from csp.jigsaw.answer import Answer
from csp.jigsaw.best.neighbourhood import arrangements, minimise_mismatches, neighbourhood
from csp.jigsaw.best.score import Arrangement, Score, as_layout, score
from csp.jigsaw.cpsat import own
from csp.jigsaw.cpsat.formulation import Formulation
from csp.jigsaw.cpsat.runner import UNFROZEN
from csp.jigsaw.cpsat.solver import CpSat
from csp.jigsaw.problem import Problem
from csp.jigsaw.search.plan import Planner
from csp.jigsaw.verifier import rule_faults
from csp.options import Options
from csp.watch import Watch

EFFORT = 0.25  # for one neighbourhood, in CP-SAT's deterministic seconds


class Quest:
    def __init__(self, problem: Problem, options: Options, watch: Watch) -> None:
        self.problem, self.watch = problem, watch
        self.cpsat, self.random = CpSat(options), Random(options.seed)
        self.cpsat.runner = self.cpsat.runner.insisting(UNFROZEN, "under --best", watch)
        constraints = options.constraints if problem.has_own_constraints else None
        self.constrain = None if constraints is None else own.load(constraints)
        self.laid: Arrangement = {}
        self.score = Score(len(problem.seams) + 1, 0)
        self.solver, self.bound, self.proved = "cpsat", 0, False

    @property
    def gap(self) -> int:
        return self.score.mismatches - self.bound

    @property
    def is_optimal(self) -> bool:
        least_pixels = self.bound * (self.problem.tolerance + 1)
        return self.proved or self.score <= Score(self.bound, least_pixels)

    @cached_property
    def planner(self) -> Planner:
        return Planner(self.problem, self.watch)

    def offer(self, laid: Arrangement, solver: str) -> Iterator[Answer]:
        """Keep what is better, and CP-SAT's own solution where it is as good as the graph's."""
        offered = score(self.problem, laid)
        if offered < self.score or (offered == self.score and self.solver == "graph"):
            self.laid, self.score, self.solver = laid, offered, solver
            seams = len(self.problem.seams)
            self.watch.news = f"best {seams - offered.mismatches:,} of {seams:,} seams"
            yield self.answer()

    def answer(self, final: bool = False) -> Answer:
        """Only the final answer is worth a solve to see whether it may be turned upright."""
        answer = Answer(as_layout(self.problem, self.laid), self.solver, bound=self.bound)
        if not self.constrain:
            return answer
        return answer._replace(permits=self._permits if final else lambda _: False)

    def is_lawful(self, laid: Arrangement) -> bool:
        if rule_faults(self.problem, as_layout(self.problem, laid)):
            return False
        return not self.constrain or self.made_lawful(laid, set()) is not None

    def made_lawful(self, start: Arrangement, free: set[Cell]) -> Arrangement | None:
        """Any way to lay the free cells so that all rules hold."""
        model = self._model(start, free)
        solution = self.cpsat.runner.first(model.cp, self.watch)
        return self.problem.puzzle.arranged(model.decode(solution.values)) if solution else None

    def laid_again(
        self, start: Arrangement, free: set[Cell], solver: str, effort: float | None = EFFORT
    ) -> Generator[Answer, None, bool]:
        """Optimise the free cells, and say whether CP-SAT finished."""
        model = self._model(start, free)
        minimise_mismatches(model, self.problem, start, free)
        with (
            suppress(StuckError),
            closing(arrangements(model, self.problem, self.cpsat, effort, self.watch)) as found,
        ):
            for laid in found:
                yield from self.offer(laid, solver)
                if self.is_optimal:
                    return False
            return True
        return False

    def _permits(self, layout: Layout) -> bool:
        return self.is_lawful(self.problem.puzzle.arranged(layout))

    def _model(self, start: Arrangement, free: set[Cell]) -> Formulation:
        return neighbourhood(self.problem, start, free, self.cpsat, self.constrain, self.watch)
