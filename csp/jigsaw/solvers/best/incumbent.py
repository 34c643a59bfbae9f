"""The state of a `--best` run: the best arrangement so far, and the bound that it may reach."""

from collections.abc import Generator
from contextlib import closing
from functools import cached_property
from random import Random
from typing import NamedTuple

from csp.base.grid import Cell, Layout
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.tiles import Arrangement
from csp.jigsaw.solvers.best.neighbourhood import minimise_mismatches, neighbourhood
from csp.jigsaw.solvers.cpsat.cells import ENCODERS, ONE_HOT
from csp.jigsaw.solvers.cpsat.runner import UNFROZEN
from csp.jigsaw.solvers.cpsat.solver import CpSat
from csp.jigsaw.solvers.interface import Answer, Run
from csp.jigsaw.solvers.search.plan import Planner
from csp.jigsaw.verifier import broken_seams, rule_faults

EFFORT = 0.25  # for one neighbourhood, in CP-SAT's deterministic seconds

Progress = Generator[Run | Answer]


class Score(NamedTuple):
    """Lower is better, and seams come first."""

    mismatches: int
    pixels: int  # that differ along the mismatched seams; a colour counts as one


def score(problem: Problem, laid: Arrangement) -> Score:
    broken = broken_seams(problem, problem.layout_of(laid))
    return Score(len(broken), sum(len(seam.pixels) or 1 for seam in broken))


class Incumbent:
    def __init__(self, problem: Problem, cpsat: CpSat, watch: Watch) -> None:
        self.problem, self.cpsat, self.watch = problem, cpsat, watch
        self.random = Random(cpsat.seed)
        self.runner = cpsat.runner.overruling(UNFROZEN, "under --best", watch).with_defaults(
            cp_model_presolve=bool(cpsat.strategy.pruning)
        )
        # Neighbourhoods are cells, so `joins` has none.
        self.encoding = problem.own_encoding or ENCODERS.get(cpsat.strategy.encoding, ONE_HOT)
        self.laid: Arrangement = {}
        self.score = Score(len(problem.seams) + 1, 0)
        self.solver, self.bound, self.proved = "cpsat", 0, False
        if not problem.fit.tolerance:  # each seam that matches uses up two sides that are alike
            self.bound = max(0, len(problem.seams) - problem.fit.most_seams(problem.puzzle))

    @property
    def gap(self) -> int:
        return self.score.mismatches - self.bound

    @property
    def is_fewest(self) -> bool:
        return self.gap <= 0

    @property
    def is_optimal(self) -> bool:
        least_pixels = self.bound * (self.problem.fit.tolerance + 1)
        return self.proved or self.score <= Score(self.bound, least_pixels)

    @cached_property
    def planner(self) -> Planner:
        return Planner(self.problem, self.watch)

    def offer(self, laid: Arrangement, solver: str, encoding: str | None = None) -> Progress:
        """Keep what is better, and CP-SAT's own solution where it is as good as the graph's."""
        offered = score(self.problem, laid)
        if offered < self.score or (offered == self.score and self.solver == "graph"):
            self.laid, self.score, self.solver = laid, offered, solver
            seams = len(self.problem.seams)
            self.watch.news = f"best {seams - offered.mismatches:,} of {seams:,} seams"
            yield Run(solver, encoding or self.encoding.name)
            yield self.answer()

    def answer(self) -> Answer:
        return Answer(self.problem.layout_of(self.laid), bound=self.bound)

    def for_image(self, layout: Layout) -> Answer | None:
        is_allowed = self.obeys_rules(self.problem.puzzle.arranged(layout))
        return self.answer()._replace(layout=layout) if is_allowed else None

    def obeys_rules(self, laid: Arrangement) -> bool:
        if rule_faults(self.problem, self.problem.layout_of(laid)):
            return False
        return self.problem.is_stated_by_rules or self.repair(laid, set()) is not None

    def repair(self, start: Arrangement, free: set[Cell]) -> Arrangement | None:
        """Any way to lay the free cells so that all rules hold."""
        model = neighbourhood(self.problem, start, free, self.encoding, self.watch)
        solution = self.runner.first(model.cp, self.watch)
        return self.problem.puzzle.arranged(model.decode(solution.values)) if solution else None

    def optimise(self, free: set[Cell], solver: str, effort: float | None = EFFORT) -> Progress:
        """Lay the free cells again. If the effort runs out first, `StuckError` follows."""
        model = neighbourhood(self.problem, self.laid, free, self.encoding, self.watch)
        minimise_mismatches(model, self.laid, free)
        self.watch.enter("solve")
        runner = (
            self.runner.with_overrides(max_deterministic_time=effort) if effort else self.runner
        )
        with closing(runner.solutions(model.cp, self.watch)) as solutions:
            for solution in solutions:
                laid = self.problem.puzzle.arranged(model.decode(solution.values))
                yield from self.offer(laid, solver)
                if self.is_optimal:
                    return
        if len(free) == len(self.laid):
            self.bound, self.proved = self.score.mismatches, True
