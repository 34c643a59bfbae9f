"""The incumbent of a `--best` run: the best layout so far, and a lower bound on the mismatches.

`starts.py` and `solve.py` offer it arrangements. An *arrangement* is a layout as a dict from cell
to look. *Free* cells are the cells that CP-SAT may change, while all the others stay fixed.
"""

from contextlib import closing
from functools import cached_property
from random import Random
from typing import NamedTuple

from csp.base.errors import InputError
from csp.base.grid import Cell, Layout
from csp.base.watch import Watch
from csp.cpsat.cells import ENCODERS, ONE_HOT
from csp.cpsat.cells_variables import CellModel
from csp.cpsat.runner import UNFROZEN
from csp.cpsat.solve import CpSat
from csp.extras.best.costs import minimise_mismatches
from csp.extras.best.neighbourhood import neighbourhood_model
from csp.jigsaw.answer import Answer, Answers
from csp.jigsaw.problem import Problem
from csp.jigsaw.tiles import Arrangement
from csp.jigsaw.verifier import broken_seams, rule_faults
from csp.search.plan import Planner

EFFORT = 0.25  # for one neighbourhood, in CP-SAT's deterministic seconds


class Score(NamedTuple):
    """How badly an arrangement fits. Scores compare lexicographically, and lower is better."""

    mismatches: int
    pixels: int  # differing pixels along the mismatched seams; two different colours count as one


def score(problem: Problem, laid: Arrangement) -> Score:
    broken = broken_seams(problem, problem.layout_of(laid))
    pixels = sum(max(1, len(seam.pixels)) for seam in broken)
    return Score(len(broken), pixels)


class Incumbent:
    """Keeps the best arrangement that it is offered, and runs CP-SAT to improve on it."""

    def __init__(self, problem: Problem, cpsat: CpSat, watch: Watch) -> None:
        self.problem = problem
        self.cpsat = cpsat
        self.watch = watch
        self.random = Random(cpsat.settings.seed)
        # The incumbent is CP-SAT's hint, so a user's parameter must not fix variables to the hint.
        runner = cpsat.runner.overruling(UNFROZEN, "under --best", watch)
        is_pruned = bool(cpsat.settings.pruning)  # presolve is slow on unpruned domains
        self.runner = runner.with_defaults(cp_model_presolve=is_pruned)
        own_code = self._own_code = cpsat.shared.own_code
        # A neighbourhood needs the cell model, so `onehot` replaces the `joins` encoding here.
        self.encoder = own_code.encoder or ENCODERS.get(cpsat.settings.encoding, ONE_HOT)

        if cpsat.settings.names_its_steps:
            watch.warn("--best prunes only when it seeks a layout with no broken seam")

        self.laid: Arrangement = {}
        self.score = Score(len(problem.seams) + 1, 0)  # worse than any arrangement's
        self.solver = "cpsat"  # the name of the method that found `laid`
        self.encoding = self.encoder.name
        self.bound = _first_lower_bound(problem)  # no arrangement has fewer mismatches
        self._is_proved = False

    @property
    def gap(self) -> int:
        return self.score.mismatches - self.bound

    @property
    def has_fewest_mismatches(self) -> bool:
        return self.gap <= 0

    @property
    def is_optimal(self) -> bool:
        """Whether neither fewer mismatches nor fewer differing pixels are possible."""
        # A mismatched seam differs in at least one pixel more than the tolerance allows.
        least_pixels = self.bound * (self.problem.fit.tolerance + 1)
        return self._is_proved or self.score <= Score(self.bound, least_pixels)

    @cached_property
    def planner(self) -> Planner:
        return Planner(self.problem, self.watch)

    def offer(self, laid: Arrangement, solver: str, encoding: str | None = None) -> Answers:
        """If an arrangement is the best so far, keep it and yield its answer."""
        offered = score(self.problem, laid)
        # An arrangement that was assembled from the graph is only a guess, so it loses a tie.
        wins_a_tie = offered == self.score and self.solver == "graph"
        is_better = offered < self.score or wins_a_tie
        if not is_better:
            return
        self.laid = laid
        self.score = offered
        self.solver = solver
        self.encoding = encoding or self.encoder.name
        seams = len(self.problem.seams)
        self.watch.progress = f"best {seams - offered.mismatches:,} of {seams:,} seams"
        yield self.answer()

    def answer(self) -> Answer:
        layout = self.problem.layout_of(self.laid)
        return Answer(layout, self.solver, self.encoding, bound=self.bound, is_best=self.is_optimal)

    def for_image(self, layout: Layout) -> Answer | None:
        """The answer for an image of the best layout, if the rules allow that image."""
        if not self.obeys_rules(self.problem.puzzle.arranged(layout)):
            return None
        return self.answer()._replace(layout=layout)

    def obeys_rules(self, laid: Arrangement) -> bool:
        if rule_faults(self.problem, self.problem.layout_of(laid)):
            return False
        if self.problem.is_stated_by_rules:
            return True
        # The verifier cannot check own constraints or an own encoding, so ask the model.
        return self.repair(laid, free=set()) is not None

    def repair(self, start: Arrangement, free: set[Cell]) -> Arrangement | None:
        """`start` with its free cells changed so that all rules hold, or None if infeasible."""
        model = self._model(start, free)
        solution = self.runner.first(model.cp, self.watch)
        if solution is None:
            return None
        return self.problem.puzzle.arranged(model.decode(solution.values))

    def _model(self, laid: Arrangement, free: set[Cell]) -> CellModel:
        model = neighbourhood_model(self.problem, laid, free, self.encoder, self.watch)
        if self._own_code.constrain:
            self._own_code.constrain(model)
            if model.cp.has_objective() or model.users.preferences:
                raise InputError("--best has its own objective, so own constraints cannot set one")
        self.watch.figures["model"] = model.size()
        return model

    def optimise(self, free: set[Cell], solver: str, effort: float | None = EFFORT) -> Answers:
        """Optimise the free cells. Raises `StuckError` if `effort` runs out before a proof."""
        model = self._model(self.laid, free)
        minimise_mismatches(model, self.laid, free)
        self.watch.enter("solve")
        runner = self.runner
        if effort is not None:
            runner = runner.with_overrides(max_deterministic_time=effort)
        with closing(runner.solutions(model.cp, self.watch)) as solutions:
            for solution in solutions:
                laid = self.problem.puzzle.arranged(model.decode(solution.values))
                yield from self.offer(laid, solver)
                if self.is_optimal:
                    return
        if len(free) == len(self.laid):  # every cell was free, so CP-SAT's optimum is global
            self.bound = self.score.mismatches
            self._is_proved = True


def _first_lower_bound(problem: Problem) -> int:
    """A lower bound on the mismatches, by counting: each matching seam uses two sides that fit."""
    if problem.fit.tolerance:
        return 0
    return max(0, len(problem.seams) - problem.fit.most_seams(problem.puzzle))
