"""`--best`: make a start, try for better ones, then improve it a neighbourhood at a time."""

from itertools import repeat

from csp.base.errors import StuckError
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.solvers.best import regions, starts
from csp.jigsaw.solvers.best.incumbent import Incumbent, Progress
from csp.jigsaw.solvers.cpsat.solver import CpSat
from csp.jigsaw.solvers.interface import Events, Run, Solver, Strategy

REGION = 8  # cells freed at first; it grows while CP-SAT finishes, and shrinks when it does not
FIRST_BEAM, WIDE_BEAM = 200, 8000  # the first answers at once; the other fills about 250 MiB
TILE_BEAMS = (8000,) * 4 + (32_000,) * 8
CELLS_A_DOUBT = 18  # one mismatch above the bound in so many cells; more, and the graph was misled
BEAM_SHARE = 0.75  # of the time that is left
# Neighbourhoods in a row that may fail, for each mismatch above the bound. Near the bound that
# ends a run in seconds; on a hard board it outlasts the default time limit.
PATIENCE = 2


class Best:
    def __init__(self, strategy: Strategy, cpsat: CpSat, exact: Solver) -> None:
        self.strategy, self.cpsat, self.exact = strategy, cpsat, exact

    def solve(self, problem: Problem, watch: Watch) -> Events:
        yield Run("cpsat", self.strategy.encoding)
        best = Incumbent(problem, self.cpsat, watch)
        is_whole = self.strategy.best == "whole board"
        if problem.start:
            yield from starts.from_given(best)
            if best.laid and not is_whole:
                yield from _neighbourhoods(best, whole=False)
        if problem.puzzle.kind == "pieces":
            yield from starts.from_beam(best, FIRST_BEAM)
        else:
            if self.strategy.best != "start only":
                yield from starts.from_joins(best)
            if not best.is_fewest:
                yield from starts.from_graph(best)
        if not best.laid or self.strategy.best == "start only":
            return
        if not best.bound and not best.is_optimal:
            yield from starts.from_exact(best, self.exact)
        if not is_whole:
            yield from _wider_beams(best)
        yield from _neighbourhoods(best, whole=is_whole)
        # Only the last answer is worth a solve to see whether it may be turned upright.
        yield best.answer()._replace(for_image=best.for_image)


def _wider_beams(best: Incumbent) -> Progress:
    is_pieces, watch = best.problem.puzzle.kind == "pieces", best.watch
    until = watch.elapsed + BEAM_SHARE * watch.remaining
    near_enough = 0 if is_pieces else best.problem.board.area // CELLS_A_DOUBT
    for width in repeat(WIDE_BEAM) if is_pieces else TILE_BEAMS:
        if best.gap <= near_enough or watch.elapsed > until:
            return
        yield from starts.from_beam(best, width)


def _neighbourhoods(best: Incumbent, whole: bool) -> Progress:
    size, failures = REGION, 0
    first = best.solver.partition("+")[0]
    solver = f"{first}+cpsat" if first in ("beam", "start") else "cpsat"
    while not best.is_optimal and failures < PATIENCE * (best.gap + 1):
        before = best.score
        try:
            if whole:
                yield from best.optimise(set(best.laid), solver, effort=None)
            else:
                free = regions.around_mismatches(best.problem, best.laid, size, best.random)
                yield from best.optimise(free, solver)
            size += 1
        except StuckError:
            size = max(4, size - 1)
        failures = 0 if best.score < before else failures + 1
