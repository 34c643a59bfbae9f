"""The `--best` solver, which minimises the mismatched seams of a puzzle that may not fit exactly.

It builds a starting layout (`starts.py`), tries briefly for a layout with no mismatch, runs wider
beam searches, and ends with large neighbourhood search. The `Incumbent` holds the best layout so
far. Its *gap* is that layout's mismatches minus the lower bound.

The strategy sets a *scope*. All those steps run under "neighbourhoods". Under "whole board", CP-SAT
optimises all cells at once, in place of the wider beams and the neighbourhoods. Under "start only",
the run ends with its starting layout.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import repeat

from csp.base.errors import StuckError
from csp.base.watch import Watch
from csp.cpsat.solve import CpSat
from csp.extras.best import BestScope
from csp.extras.best.incumbent import Incumbent
from csp.extras.best.neighbourhood import around_mismatches
from csp.extras.best.starts import from_beam, from_given, from_graph, from_joins
from csp.jigsaw.answer import Answer, Answers, Solver, first_answer
from csp.jigsaw.problem import Problem
from csp.jigsaw.side_questions import Budget, ask

# A neighbourhood's size in cells. It grows when CP-SAT solves one within its effort, else shrinks.
FIRST_NEIGHBOURHOOD = 8
SMALLEST_NEIGHBOURHOOD = 4
# The search stops after `PATIENCE * (gap + 1)` neighbourhoods in a row bring no improvement. With a
# small gap that ends a run in seconds; on a hard board it outlasts the default time limit.
PATIENCE = 2

# The widths of beams, in partial layouts.
FIRST_BEAM = 200  # narrow enough to give a first answer at once
WIDE_BEAM = 8000  # takes about 250 MiB
TILE_BEAMS = [8000] * 4 + [32_000] * 8  # for pixel tiles, in this order
# Pixel tiles get beams only while the gap is above one mismatch for this many cells. Such a gap
# suggests that chance matches in the graph misled the starting layout.
CELLS_PER_TOLERATED_MISMATCH = 18

BEAM_SHARE = 0.75  # of the remaining time, for the wider beams
EXACT = Budget("exact", share_of_time=0.15)  # for seeking a layout with no mismatch
NEAR = Budget("near", share_of_time=0.08)  # for each of `NEAR_MISSES`
NEAR_MISSES = (1, 2)  # tolerances; past 2, sides 10 pixels wide fit far too many others


class Best:
    """Minimises the mismatched seams. `exact` decides whether a layout with no mismatch exists."""

    def __init__(self, cpsat: CpSat, exact: Solver, scope: BestScope) -> None:
        self.cpsat = cpsat
        self.exact = exact
        self.scope = scope

    def solve(self, problem: Problem, watch: Watch) -> Answers:
        incumbent = Incumbent(problem, self.cpsat, watch)
        yield from self._start(incumbent)
        if not incumbent.laid or self.scope == "start only":
            return
        if incumbent.bound == 0 and not incumbent.is_optimal:
            yield from _without_mismatches(incumbent, self.exact)
        if self.scope == "neighbourhoods":
            yield from _wider_beams(incumbent)
        if self.cpsat.settings.pruning:  # without it, a solve under a tolerance is too slow
            yield from _with_near_misses(incumbent, self.exact)
        yield from _improve(incumbent, whole_board=self.scope == "whole board")
        # `for_image` checks a turned layout, which may cost a solve, so only this answer has it.
        yield incumbent.answer()._replace(for_image=incumbent.for_image)

    def _start(self, incumbent: Incumbent) -> Answers:
        if incumbent.problem.start:
            yield from from_given(incumbent)
            if incumbent.laid and self.scope != "whole board":
                yield from _improve(incumbent, whole_board=False)
        if not incumbent.problem.puzzle.has_pixels:
            yield from from_beam(incumbent, FIRST_BEAM)
            return
        if self.scope != "start only":
            yield from from_joins(incumbent)
        if not incumbent.is_optimal:
            yield from from_graph(incumbent)


def joined_briefly(problem: Problem, cpsat: CpSat, watch: Watch) -> Answers:
    """Run only the `joins` start of `--best`, which is enough if few seams are damaged."""
    return from_joins(Incumbent(problem, cpsat, watch))


def _without_mismatches(incumbent: Incumbent, exact: Solver) -> Answers:
    """Briefly seek a layout with no mismatch. If provably none exists, the lower bound is 1."""
    problem = replace(incumbent.problem, match_seams=True)
    answer = ask(partial(first_answer, exact, problem), EXACT, incumbent.watch)
    if isinstance(answer, Answer):
        laid = problem.puzzle.arranged(answer.layout)
        yield from incumbent.offer(laid, answer.solver, answer.encoding)
    elif answer is None:
        incumbent.bound = 1
        yield incumbent.answer()


def _with_near_misses(incumbent: Incumbent, exact: Solver) -> Answers:
    """Briefly seek a layout in which every mismatched seam differs in only a pixel or two.

    Damage can cut the picture into large parts that are joined by mismatched seams alone. A
    neighbourhood is too small to move such a part, but an exact solver under a tolerance can.
    This runs only once the mismatches are proved fewest, to reduce the pixels that differ.
    """
    problem = incumbent.problem
    may_add_tolerance = problem.puzzle.has_pixels and problem.fit.tolerance == 0
    if not (may_add_tolerance and problem.is_stated_by_rules):
        return
    for pixels_per_seam in NEAR_MISSES:
        is_near_enough = incumbent.score.pixels <= pixels_per_seam * incumbent.score.mismatches
        if is_near_enough or not incumbent.has_fewest_mismatches:
            return
        tolerant = replace(problem.with_tolerance(pixels_per_seam), match_seams=True)
        answer = ask(partial(first_answer, exact, tolerant), NEAR, incumbent.watch)
        if isinstance(answer, Answer):
            laid = problem.puzzle.arranged(answer.layout)
            yield from incumbent.offer(laid, answer.solver, answer.encoding)
            return


def _wider_beams(incumbent: Incumbent) -> Answers:
    """Run wide beams: the best use of time on pieces. Tiles need them only after a poor start."""
    watch = incumbent.watch
    until = watch.elapsed + BEAM_SHARE * watch.remaining
    if not incumbent.problem.puzzle.has_pixels:
        widths: Iterable[int] = repeat(WIDE_BEAM)
        good_enough = 0
    else:
        widths = TILE_BEAMS
        good_enough = incumbent.problem.board.area // CELLS_PER_TOLERATED_MISMATCH
    for width in widths:
        if incumbent.gap <= good_enough or watch.elapsed > until:
            return
        yield from from_beam(incumbent, width)


def _improve(incumbent: Incumbent, whole_board: bool) -> Answers:
    """Large neighbourhood search, until the layout is optimal or has stopped improving."""
    # `solver` is the name that the answers report, such as "beam+cpsat" for an improved beam.
    origin = incumbent.solver.removesuffix("+cpsat")
    solver = f"{origin}+cpsat" if origin in ("beam", "start") else "cpsat"
    size = FIRST_NEIGHBOURHOOD
    failures = 0
    while not incumbent.is_optimal and failures < PATIENCE * (incumbent.gap + 1):
        before = incumbent.score
        try:
            if whole_board:
                yield from incumbent.optimise(set(incumbent.laid), solver, effort=None)
            else:
                free = around_mismatches(incumbent.problem, incumbent.laid, size, incumbent.random)
                yield from incumbent.optimise(free, solver)
            size += 1
        except StuckError:
            size = max(SMALLEST_NEIGHBOURHOOD, size - 1)
        failures = 0 if incumbent.score < before else failures + 1
