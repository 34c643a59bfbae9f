"""`--best`: make a start, try for better ones, then improve it a neighbourhood at a time."""

from contextlib import suppress
from dataclasses import replace
from itertools import repeat

from csp.base.errors import LimitError, StuckError
from csp.base.grid import Cell
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.symmetry import image
from csp.jigsaw.puzzle.tiles import Arrangement
from csp.jigsaw.solvers.best.assembly import assemble, blocks_of
from csp.jigsaw.solvers.best.beam import beam_search
from csp.jigsaw.solvers.best.incumbent import Incumbent, Progress, score
from csp.jigsaw.solvers.best.neighbourhood import (
    against_rules,
    around_mismatches,
    mismatched_cells,
    widened,
)
from csp.jigsaw.solvers.cpsat import joins
from csp.jigsaw.solvers.cpsat.solver import CpSat, placements
from csp.jigsaw.solvers.interface import Events, Run, Solver, Strategy, first_answer

REGION = 8  # cells freed at first; it grows while CP-SAT finishes, and shrinks when it does not
FIRST_BEAM, WIDE_BEAM = 200, 8000  # the first answers at once; the other fills about 250 MiB
TILE_BEAMS = (8000,) * 4 + (32_000,) * 8
CELLS_A_DOUBT = 18  # one mismatch above the bound in so many cells; more, and the graph was misled
BEAM_SHARE = 0.75  # of the time that is left
# Neighbourhoods in a row that may fail, for each mismatch above the bound. Near the bound that
# ends a run in seconds; on a hard board it outlasts the default time limit.
PATIENCE = 2

MOST_OPTIMISED = 24  # cells; more than that are left to the neighbourhoods
JOINS_EFFORT = 0.5  # deterministic seconds for a 12x12; a few damaged seams take a tenth of it
EXACT_SHARE = 0.15  # of the time that is left


class Best:
    def __init__(self, strategy: Strategy, cpsat: CpSat, exact: Solver) -> None:
        self.strategy, self.cpsat, self.exact = strategy, cpsat, exact

    def solve(self, problem: Problem, watch: Watch) -> Events:
        yield Run("cpsat", self.strategy.encoding)
        best = Incumbent(problem, self.cpsat, watch)
        is_whole = self.strategy.best == "whole board"
        if problem.start:
            yield from from_given(best)
            if best.laid and not is_whole:
                yield from _neighbourhoods(best, whole=False)
        if problem.puzzle.kind == "pieces":
            yield from from_beam(best, FIRST_BEAM)
        else:
            if self.strategy.best != "start only":
                yield from from_joins(best)
            if not best.is_fewest:
                yield from from_graph(best)
        if not best.laid or self.strategy.best == "start only":
            return
        if not best.bound and not best.is_optimal:
            yield from from_exact(best, self.exact)
        if not is_whole:
            yield from _wider_beams(best)
        yield from _neighbourhoods(best, whole=is_whole)
        # Only the last answer is worth a solve to see whether it may be turned upright.
        yield best.answer()._replace(for_image=best.for_image)


def most_exact_seams(problem: Problem, cpsat: CpSat, watch: Watch) -> Progress:
    """The quick part of `--best`, which does for a few damaged seams."""
    return from_joins(Incumbent(problem, cpsat, watch))


def _wider_beams(best: Incumbent) -> Progress:
    is_pieces, watch = best.problem.puzzle.kind == "pieces", best.watch
    until = watch.elapsed + BEAM_SHARE * watch.remaining
    near_enough = 0 if is_pieces else best.problem.board.area // CELLS_A_DOUBT
    for width in repeat(WIDE_BEAM) if is_pieces else TILE_BEAMS:
        if best.gap <= near_enough or watch.elapsed > until:
            return
        yield from from_beam(best, width)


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
                free = around_mismatches(best.problem, best.laid, size, best.random)
                yield from best.optimise(free, solver)
            size += 1
        except StuckError:
            size = max(4, size - 1)
        failures = 0 if best.score < before else failures + 1


def from_given(best: Incumbent) -> Progress:
    start = dict(best.problem.start)
    if best.obeys_rules(start):
        yield from best.offer(start, "start")
    else:
        best.watch.warn("the start is not a full layout under the rules, so it is only a hint")
        yield from repaired(best, start, "start+cpsat")


def from_joins(best: Incumbent) -> Progress:
    """Where the graph is sparse, CP-SAT joins as many of its edges as can be, and proves it."""
    problem, watch = best.problem, best.watch
    has_own_seams = problem.wrap and min(problem.board) == 1  # which are no edges of the graph
    is_plain = problem.is_stated_by_rules and not (problem.has_spares or has_own_seams)
    if not is_plain or best.cpsat.strategy.encoding != "joins":
        return
    model = joins.formulate(placements(problem, best.cpsat.pruner, watch))
    joins.join_as_many_as_can_be(model)
    watch.figures["model"] = model.size()
    watch.enter("solve")
    runner = best.runner.with_defaults(
        **model.parameters, cp_model_presolve=False, optimize_with_core=True
    )
    effort = JOINS_EFFORT * max(1, problem.board.area / 144)
    is_possible = False
    with suppress(StuckError):
        for solution in runner.with_overrides(max_deterministic_time=effort).solutions(
            model.cp, watch
        ):
            laid = problem.puzzle.arranged(model.decode(solution.values))
            yield from best.offer(laid, "cpsat", "joins")
            is_possible = True
        if is_possible:
            best.bound = best.score.mismatches
            yield best.answer()
    if best.is_fewest and not best.is_optimal:  # a tile that joins nothing may lie any way round
        yield from _polished(best, mismatched_cells(problem, best.laid), "cpsat")


def from_graph(best: Incumbent) -> Progress:
    problem, watch = best.problem, best.watch
    watch.enter("assemble")
    layout, guessed = assemble(problem, blocks_of(problem, watch), watch)
    # Rules may hold for some turns and flips of the board and not for others.
    symmetric = problem.symmetries == problem.board.symmetries
    poses = problem.board.symmetries[: 1 if symmetric else None]
    starts = [problem.puzzle.arranged(image(problem.puzzle, layout, pose)) for pose in poses]
    starts.sort(key=lambda start: len(against_rules(problem, start)))
    if (start := next(filter(best.obeys_rules, starts), None)) is None:
        yield from repaired(best, starts[0], "cpsat")
        return
    yield from best.offer(start, "graph")
    doubtful = {cell for cell, look in start.items() if look.tile in guessed}
    yield from _polished(best, doubtful | mismatched_cells(problem, start), "cpsat")


def from_beam(best: Incumbent, width: int) -> Progress:
    problem, watch, layout = best.problem, best.watch, None
    watch.enter("beam")
    with suppress(LimitError):
        layout = beam_search(best.planner, width, best.random.getrandbits(32), watch)
    if layout is None and not best.laid:
        layout, _ = assemble(problem, None, watch)
    start = problem.puzzle.arranged(layout) if layout else best.laid
    if score(problem, start) >= best.score:
        return
    if best.obeys_rules(start):
        yield from best.offer(start, "beam")
    else:
        yield from repaired(best, start, "beam+cpsat")


def from_exact(best: Incumbent, solver: Solver) -> Progress:
    """Try for a while for no mismatch at all. A proof that it cannot be raises the bound."""
    problem = replace(best.problem, match_seams=True)
    watch = best.watch.aside("exact", EXACT_SHARE * best.watch.remaining)
    with suppress(OutOfTime, StuckError, LimitError):
        if found := first_answer(solver, problem, watch):
            run, answer = found
            yield from best.offer(problem.puzzle.arranged(answer.layout), *run)
        else:
            best.bound = 1
            yield best.answer()


def repaired(best: Incumbent, start: Arrangement, solver: str) -> Progress:
    """Free ever more of a start until the rules can hold. Failing on all cells is a proof."""
    if best.planner.is_hopeless():
        return
    free = against_rules(best.problem, start)
    while (laid := best.repair(start, free)) is None:
        if len(free) == len(start):
            return
        free = widened(best.problem, free, best.random)
    yield from best.offer(laid, solver)
    if len(free) <= MOST_OPTIMISED:
        yield from _polished(best, free, solver)


def _polished(best: Incumbent, cells: set[Cell], solver: str) -> Progress:
    with suppress(StuckError):
        yield from best.optimise(set(sorted(cells)[:MOST_OPTIMISED]), solver)
