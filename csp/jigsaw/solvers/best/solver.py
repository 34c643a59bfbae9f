"""`--best`: make a start, try for better ones, then improve it a neighbourhood at a time."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import repeat

from csp.base.errors import LimitError, StuckError
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.solvers.best.incumbent import Incumbent
from csp.jigsaw.solvers.best.neighbourhood import around_mismatches
from csp.jigsaw.solvers.best.starts import from_beam, from_given, from_graph, from_joins
from csp.jigsaw.solvers.cpsat.solver import CpSat
from csp.jigsaw.solvers.interface import Answers, Solver, first_answer

# Cells that are freed at once. It grows while CP-SAT finishes, and shrinks when it does not.
FIRST_NEIGHBOURHOOD = 8
SMALLEST_NEIGHBOURHOOD = 4
# Neighbourhoods in a row that may fail, for each mismatch above the bound. Near the bound that
# ends a run in seconds; on a hard board it outlasts the default time limit.
PATIENCE = 2

# The widths of beams, in partial layouts.
FIRST_BEAM = 200  # it answers at once
WIDE_BEAM = 8000  # it fills about 250 MiB
TILE_BEAMS = [8000] * 4 + [32_000] * 8  # for pixel tiles, in this order
CELLS_A_DOUBT = 18  # one mismatch above the bound in so many cells; more, and the graph was misled

# Shares of the time that is left.
BEAM_SHARE = 0.75
EXACT_SHARE = 0.15


class Best:
    """Seeks the layout with the fewest mismatched seams. `exact` can tell if none need be."""

    def __init__(self, cpsat: CpSat, exact: Solver) -> None:
        self.cpsat = cpsat
        self.exact = exact
        self.scope = cpsat.strategy.best_scope

    def solve(self, problem: Problem, watch: Watch) -> Answers:
        best = Incumbent(problem, self.cpsat, watch)
        yield from self._start(best)
        if not best.laid or self.scope == "start only":
            return
        if best.bound == 0 and not best.is_optimal:
            yield from _without_mismatches(best, self.exact)
        if self.scope == "neighbourhoods":
            yield from _wider_beams(best)
        yield from _improve(best, whole_board=self.scope == "whole board")
        # Only the last answer is worth a solve to see whether it may be turned upright.
        yield best.answer()._replace(for_image=best.for_image)

    def _start(self, best: Incumbent) -> Answers:
        if best.problem.start:
            yield from from_given(best)
            if best.laid and self.scope != "whole board":
                yield from _improve(best, whole_board=False)
        if best.problem.puzzle.kind == "pieces":
            yield from from_beam(best, FIRST_BEAM)
            return
        if self.scope != "start only":
            yield from from_joins(best)
        if not best.has_fewest_mismatches:
            yield from from_graph(best)


def joined_briefly(problem: Problem, cpsat: CpSat, watch: Watch) -> Answers:
    """The quick part of `--best`, which does for a few damaged seams."""
    return from_joins(Incumbent(problem, cpsat, watch))


def _without_mismatches(best: Incumbent, exact: Solver) -> Answers:
    """Try for a while for no mismatch at all. A proof that it cannot be raises the bound."""
    problem = replace(best.problem, match_seams=True)
    watch = best.watch.for_side_job("exact", EXACT_SHARE * best.watch.remaining)
    with suppress(OutOfTime, StuckError, LimitError):
        if answer := first_answer(exact, problem, watch):
            laid = problem.puzzle.arranged(answer.layout)
            yield from best.offer(laid, answer.solver, answer.encoding)
        else:
            best.bound = 1
            yield best.answer()


def _wider_beams(best: Incumbent) -> Answers:
    """Beams are the best use of time on pieces. Tiles need them only after a poor start."""
    watch = best.watch
    until = watch.elapsed + BEAM_SHARE * watch.remaining
    if best.problem.puzzle.kind == "pieces":
        widths: Iterable[int] = repeat(WIDE_BEAM)
        good_enough = 0
    else:
        widths = TILE_BEAMS
        good_enough = best.problem.board.area // CELLS_A_DOUBT
    for width in widths:
        if best.gap <= good_enough or watch.elapsed > until:
            return
        yield from from_beam(best, width)


def _improve(best: Incumbent, whole_board: bool) -> Answers:
    """Large neighbourhood search, until the layout is optimal or has stopped improving."""
    origin = best.solver.removesuffix("+cpsat")
    solver = f"{origin}+cpsat" if origin in ("beam", "start") else "cpsat"
    size = FIRST_NEIGHBOURHOOD
    failures = 0
    while not best.is_optimal and failures < PATIENCE * (best.gap + 1):
        before = best.score
        try:
            if whole_board:
                yield from best.optimise(set(best.laid), solver, effort=None)
            else:
                free = around_mismatches(best.problem, best.laid, size, best.random)
                yield from best.optimise(free, solver)
            size += 1
        except StuckError:
            size = max(SMALLEST_NEIGHBOURHOOD, size - 1)
        failures = 0 if best.score < before else failures + 1
