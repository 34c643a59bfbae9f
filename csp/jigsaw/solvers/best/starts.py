"""Ways to a first good arrangement that obeys the rules."""

from contextlib import suppress
from dataclasses import replace

from csp.base.errors import LimitError, StuckError
from csp.base.grid import Cell
from csp.base.watch import OutOfTime
from csp.jigsaw.puzzle.symmetry import image
from csp.jigsaw.solvers.best import regions
from csp.jigsaw.solvers.best.assembly import assemble, blocks_of
from csp.jigsaw.solvers.best.beam import beam_search
from csp.jigsaw.solvers.best.incumbent import Incumbent, Progress
from csp.jigsaw.solvers.best.score import Arrangement, lower_bound, mismatched_cells, score
from csp.jigsaw.solvers.interface import Solver, first_answer

MOST_OPTIMISED = 24  # cells; more than that are left to the neighbourhoods
EXACT_SHARE = 0.15  # of the time that is left


def from_graph(best: Incumbent) -> Progress:
    problem, watch = best.problem, best.watch
    blocks = blocks_of(problem, watch)
    best.bound = lower_bound(problem, blocks)
    watch.enter("assemble")
    layout, guessed = assemble(problem, blocks or [], watch)
    # Rules may hold for some turns and flips of the board and not for others.
    symmetric = problem.symmetries == problem.board.symmetries
    poses = problem.board.symmetries[: 1 if symmetric else None]
    starts = [problem.puzzle.arranged(image(problem.puzzle, layout, pose)) for pose in poses]
    starts.sort(key=lambda start: len(regions.against_rules(problem, start)))
    if (start := next(filter(best.obeys_rules, starts), None)) is None:
        yield from repaired(best, starts[0], "cpsat")
        return
    yield from best.offer(start, "graph")
    doubtful = {cell for cell, look in start.items() if look.tile in guessed}
    yield from _polished(best, doubtful | mismatched_cells(problem, start), "cpsat")


def from_beam(best: Incumbent, width: int) -> Progress:
    problem, watch, layout = best.problem, best.watch, None
    best.bound = max(best.bound, lower_bound(problem, None))
    watch.enter("beam")
    with suppress(LimitError):
        layout = beam_search(best.planner, width, best.random.getrandbits(32), watch)
    if layout is None and not best.laid:
        layout, _ = assemble(problem, [], watch)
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
            turn, answer = found
            yield from best.offer(problem.puzzle.arranged(answer.layout), turn.solver)
        else:
            best.bound = 1
            yield best.answer()


def repaired(best: Incumbent, start: Arrangement, solver: str) -> Progress:
    """Free ever more of a start until the rules can hold. Failing on all cells is a proof."""
    if best.planner.is_hopeless():
        return
    free = regions.against_rules(best.problem, start)
    while (laid := best.repair(start, free)) is None:
        if len(free) == len(start):
            return
        free = regions.widened(best.problem, free, best.random)
    yield from best.offer(laid, solver)
    if len(free) <= MOST_OPTIMISED:
        yield from _polished(best, free, solver)


def _polished(best: Incumbent, cells: set[Cell], solver: str) -> Progress:
    with suppress(StuckError):
        yield from best.optimise(set(sorted(cells)[:MOST_OPTIMISED]), solver)
