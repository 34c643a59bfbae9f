"""`--best`: make a start, bring it under the rules, then improve it a neighbourhood at a time."""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property
from random import Random

from csp.errors import LimitError, StuckError
from csp.grid import Cell, Layout
from csp.jigsaw.answer import Answer, ExactSolver
from csp.jigsaw.best import regions
from csp.jigsaw.best.assembly import assemble
from csp.jigsaw.best.beam import beam_search
from csp.jigsaw.best.neighbourhood import arrangements, minimise_mismatches, neighbourhood
from csp.jigsaw.best.score import (
    Arrangement,
    Score,
    arranged,
    as_layout,
    lower_bound,
    mismatched,
    score,
)
from csp.jigsaw.cpsat import own
from csp.jigsaw.cpsat.formulation import Formulation
from csp.jigsaw.cpsat.solver import CpSat
from csp.jigsaw.problem import Problem
from csp.jigsaw.search.plan import Planner
from csp.jigsaw.search.solver import Search
from csp.jigsaw.symmetry import image
from csp.jigsaw.verifier import rule_faults
from csp.options import Options
from csp.watch import OutOfTime, Watch

MOST_OPTIMISED = 24  # cells; more than that are left to the neighbourhoods
WHOLE_BOARD = 12  # cells, up to which CP-SAT is given the whole board and can prove the best
REGION = 8  # cells freed at first; it grows while CP-SAT finishes, and shrinks when it does not
EFFORT = 0.25  # for one neighbourhood, in CP-SAT's deterministic seconds
FIRST_BEAM, WIDE_BEAM = 200, 8000
EXACT_SHARE, BEAM_SHARE = 0.15, 0.75  # of the time that is left


class Best:
    def __init__(self, options: Options) -> None:
        self.options = options

    def solve(self, problem: Problem, watch: Watch) -> Generator[Answer]:
        return _Quest(problem, self.options, watch).answers()

    def exists(self, problem: Problem, watch: Watch) -> bool:
        """Whether the rules can hold, matching aside."""
        quest, looks = _Quest(problem, self.options, watch), problem.puzzle.looks_of.values()
        start = {
            cell: first for cell, (first, *_) in zip(problem.board.cells(), looks, strict=False)
        }
        return any(quest.repaired(start, "cpsat"))


class _Quest:
    """The best arrangement so far, and the bound that it may yet reach."""

    def __init__(self, problem: Problem, options: Options, watch: Watch) -> None:
        self.problem, self.options, self.watch = problem, options, watch
        self.cpsat, self.random = CpSat(options), Random(options.seed)
        constraints = options.constraints if problem.has_own_constraints else None
        self.constrain = None if constraints is None else own.load(constraints)
        self.laid: Arrangement = {}
        self.score = Score(len(problem.seams) + 1, 0)
        self.solver, self.bound, self.proved = "cpsat", 0, False

    def answers(self) -> Generator[Answer]:
        is_pieces = self.problem.puzzle.kind == "pieces"
        yield from self.from_beams(FIRST_BEAM, seconds=0) if is_pieces else self.from_graph()
        if not self.laid:
            return
        if not self.bound and not self.is_optimal:
            yield from self.exactly()
        if is_pieces and self.problem.board.area > WHOLE_BOARD:
            yield from self.from_beams(WIDE_BEAM, BEAM_SHARE * self.watch.remaining)
        yield from self.improved()
        if self.constrain:
            yield self.answer()._replace(permits=self.permits)
        else:
            yield self.answer()

    # Starts.

    def from_graph(self) -> Iterator[Answer]:
        problem, watch = self.problem, self.watch
        try:
            blocks = self.cpsat.adjacency(problem.under(()), watch).blocks
        except LimitError:
            blocks = None
        self.bound = lower_bound(problem, blocks)
        watch.enter("assemble")
        layout, guessed = assemble(problem, blocks or [], watch)
        # Rules may hold for some turns and flips of the board and not for others.
        symmetric = problem.symmetries == problem.board.symmetries
        poses = problem.board.symmetries[: 1 if symmetric else None]
        starts = [arranged(self.problem, image(problem.puzzle, layout, pose)) for pose in poses]
        starts.sort(key=lambda start: len(regions.against_rules(problem, start)))
        lawful = (s for s in starts if self.is_lawful(s))
        if (start := next(lawful, None)) is None:
            yield from self.repaired(starts[0], "cpsat")
            return
        yield from self.offer(start, "graph")
        free = {cell for cell, look in start.items() if look.tile in guessed}
        free.update(cell for seam in mismatched(problem, start) for cell, _ in seam.ends)
        yield from self.laid_again(start, set(sorted(free)[:MOST_OPTIMISED]), "cpsat")

    def from_beams(self, width: int, seconds: float) -> Iterator[Answer]:
        until = self.watch.elapsed + seconds
        self.bound = max(self.bound, lower_bound(self.problem, None))
        while not self.is_optimal:
            self.watch.enter("beam")
            layout = beam_search(self.planner, width, self.random.getrandbits(32), self.watch)
            if layout is None and not self.laid:
                layout, _ = assemble(self.problem, [], self.watch)
            start = arranged(self.problem, layout) if layout else self.laid
            if score(self.problem, start) < self.score:
                lawful = self.is_lawful(start)
                yield from (
                    self.offer(start, "beam") if lawful else self.repaired(start, "beam+cpsat")
                )
            if self.watch.elapsed > until:
                return

    def repaired(self, start: Arrangement, solver: str) -> Iterator[Answer]:
        """Free ever more of a start until the rules can hold. Failing on all cells is a proof."""
        if self.planner.is_hopeless():
            return
        free = regions.against_rules(self.problem, start)
        while True:
            found = list(
                arrangements(self.model(start, free), self.problem, self.cpsat, None, self.watch)
            )
            if found:
                yield from self.offer(found[0], solver)
                if len(free) <= MOST_OPTIMISED:
                    yield from self.laid_again(found[0], free, solver)
            if found or len(free) == len(start):
                return
            free = regions.widened(self.problem, free, self.random)

    def exactly(self) -> Iterator[Answer]:
        """Try for a while for no mismatch at all. A proof that it cannot be raises the bound."""
        problem, options = replace(self.problem, match_seams=True), self.options
        by_search = problem.puzzle.kind == "pieces" and not self.constrain
        solver: ExactSolver = (
            Search(options.workers, options.executor) if by_search else CpSat(options)
        )
        watch = self.watch.aside("exact", EXACT_SHARE * self.watch.remaining)
        with (
            suppress(OutOfTime, StuckError, LimitError),
            closing(solver.solve(problem, watch)) as found,
        ):
            if answer := next(found, None):
                yield from self.offer(arranged(self.problem, answer.layout), answer.solver)
            else:
                self.bound = 1
                yield self.answer()

    # Improvement.

    def improved(self) -> Iterator[Answer]:
        """Until the bound is met, or neighbourhoods keep failing: the wider the gap, the longer."""
        problem, size, failures = self.problem, REGION, 0
        solver = "beam+cpsat" if self.solver.startswith("beam") else "cpsat"
        whole = problem.board.area <= WHOLE_BOARD or not self.options.prune
        while not self.is_optimal and failures < self.patience:
            before = self.score
            free = (
                set(self.laid)
                if whole
                else regions.around_mismatches(problem, self.laid, size, self.random)
            )
            finished = yield from self.laid_again(
                self.laid, free, solver, None if whole else EFFORT
            )
            if finished and len(free) == len(self.laid):
                self.bound, self.proved = self.score.mismatches, True
            size = size + 1 if finished else max(4, size - 1)
            failures = 0 if self.score < before else failures + 1

    def laid_again(
        self, start: Arrangement, free: set[Cell], solver: str, effort: float | None = EFFORT
    ) -> Generator[Answer, None, bool]:
        """Optimise the free cells, and say whether CP-SAT finished."""
        model = self.model(start, free)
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

    # Book-keeping.

    @property
    def is_optimal(self) -> bool:
        least_pixels = self.bound * (self.problem.tolerance + 1)
        return self.proved or self.score <= Score(self.bound, least_pixels)

    @property
    def patience(self) -> int:
        gap = self.score.mismatches - self.bound
        return 3 + gap + gap**3 // 200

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

    def answer(self) -> Answer:
        answer = Answer(as_layout(self.problem, self.laid), self.solver, bound=self.bound)
        return answer._replace(permits=lambda _: False) if self.constrain else answer

    def permits(self, layout: Layout) -> bool:
        return self.is_lawful(arranged(self.problem, layout))

    def is_lawful(self, laid: Arrangement) -> bool:
        if rule_faults(self.problem, as_layout(self.problem, laid)):
            return False
        return not self.constrain or bool(
            self.cpsat.runner.first(self.model(laid, set()).cp, self.watch)
        )

    def model(self, start: Arrangement, free: set[Cell]) -> Formulation:
        return neighbourhood(self.problem, start, free, self.cpsat, self.constrain, self.watch)
