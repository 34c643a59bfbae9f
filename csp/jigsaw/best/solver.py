"""`--best`: make a start, try for better ones, then improve it a neighbourhood at a time."""

from collections.abc import Generator, Iterator
from itertools import repeat

from csp.jigsaw.answer import Answer, Solver
from csp.jigsaw.best import regions, starts
from csp.jigsaw.best.quest import EFFORT, Quest
from csp.jigsaw.cpsat.solver import CpSat
from csp.jigsaw.problem import Problem
from csp.jigsaw.search.solver import Search
from csp.options import Options
from csp.watch import Watch

WHOLE_BOARD = 12  # cells, up to which CP-SAT is given the whole board and can prove the best
REGION = 8  # cells freed at first; it grows while CP-SAT finishes, and shrinks when it does not
FIRST_BEAM, WIDE_BEAM = 200, 8000
TILE_BEAMS = (8000,) * 4 + (32_000,) * 8
CELLS_A_DOUBT = 18  # one mismatch above the bound in so many cells; more, and the graph was misled
BEAM_SHARE = 0.75  # of the time that is left


class Best:
    def __init__(self, options: Options) -> None:
        self.options = options

    def solve(self, problem: Problem, watch: Watch) -> Generator[Answer]:
        quest = Quest(problem, self.options, watch)
        if problem.puzzle.kind == "pieces":
            yield from starts.from_beam(quest, FIRST_BEAM)
        else:
            yield from starts.from_graph(quest)
        if not quest.laid:
            return
        if not quest.bound and not quest.is_optimal:
            yield from starts.from_exact(quest, self._exact_solver(problem))
        is_small = problem.board.area <= WHOLE_BOARD
        if not is_small:
            yield from _more_beams(quest)
        yield from _improved(quest, whole=is_small or not self.options.prune)
        yield quest.answer(final=True)

    def exists(self, problem: Problem, watch: Watch) -> bool:
        """Whether the rules can hold, matching aside."""
        looks = (looks[0] for looks in problem.puzzle.looks_of.values())
        start = dict(zip(problem.board.cells(), looks, strict=False))
        return any(starts.repaired(Quest(problem, self.options, watch), start, "cpsat"))

    def _exact_solver(self, problem: Problem) -> Solver:
        if problem.puzzle.kind == "pieces" and not problem.has_own_constraints:
            return Search(self.options.workers, self.options.executor)
        return CpSat(self.options)


def _more_beams(quest: Quest) -> Iterator[Answer]:
    is_pieces, watch = quest.problem.puzzle.kind == "pieces", quest.watch
    until = watch.elapsed + BEAM_SHARE * watch.remaining
    sound = 0 if is_pieces else quest.problem.board.area // CELLS_A_DOUBT
    for width in repeat(WIDE_BEAM) if is_pieces else TILE_BEAMS:
        if quest.gap <= sound or watch.elapsed > until:
            return
        yield from starts.from_beam(quest, width)


def _improved(quest: Quest, whole: bool) -> Iterator[Answer]:
    """Until the bound is met, or neighbourhoods keep failing: the wider the gap, the longer."""
    size, failures = REGION, 0
    solver = "beam+cpsat" if quest.solver.startswith("beam") else "cpsat"
    while not quest.is_optimal and failures < 3 + quest.gap + quest.gap**3 // 200:
        before, laid = quest.score, quest.laid
        if whole:
            free, effort = set(laid), None
        else:
            free, effort = (
                regions.around_mismatches(quest.problem, laid, size, quest.random),
                EFFORT,
            )
        finished = yield from quest.laid_again(laid, free, solver, effort)
        if finished and len(free) == len(laid):
            quest.bound, quest.proved = quest.score.mismatches, True
        size = size + 1 if finished else max(4, size - 1)
        failures = 0 if quest.score < before else failures + 1
