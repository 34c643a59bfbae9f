"""Ways to get a whole arrangement for `--best` to start from. Each offers it to the incumbent."""

from contextlib import suppress

from csp.base.errors import LimitError, StuckError
from csp.base.grid import AS_GIVEN, Cell
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.symmetry import image
from csp.jigsaw.puzzle.tiles import Arrangement
from csp.jigsaw.solvers.best.assembly import assemble, blocks_of
from csp.jigsaw.solvers.best.beam import beam_search
from csp.jigsaw.solvers.best.incumbent import Incumbent, score
from csp.jigsaw.solvers.best.neighbourhood import against_rules, mismatched_cells, widened
from csp.jigsaw.solvers.cpsat import joins
from csp.jigsaw.solvers.cpsat.building import on_edges
from csp.jigsaw.solvers.interface import Answers

MOST_POLISHED = 24  # cells; more than that are left to the neighbourhoods
# Deterministic seconds for each 144 cells. A few damaged seams in a 12x12 take a tenth of it.
JOINS_EFFORT = 0.5


def from_given(best: Incumbent) -> Answers:
    """Start from the layout that the user gave."""
    start = dict(best.problem.start)
    if best.obeys_rules(start):
        yield from best.offer(start, "start")
    else:
        best.watch.warn("the start is not a full layout under the rules, so it is only a hint")
        yield from _repaired(best, start, "start+cpsat")


def from_joins(best: Incumbent) -> Answers:
    """Where the graph is sparse, CP-SAT joins as many of its edges as can be, and proves it."""
    problem, watch = best.problem, best.watch
    if best.cpsat.strategy.encoding != "joins" or not _joins_count_the_seams(problem):
        return
    model = on_edges(problem, best.cpsat.pruner, best.cpsat.seed, watch)
    joins.join_as_many_as_can_be(model)
    watch.figures["model"] = model.size()
    watch.enter("solve")
    runner = best.runner.with_defaults(
        **model.parameters, cp_model_presolve=False, optimize_with_core=True
    )
    effort = JOINS_EFFORT * max(1, problem.board.area / 144)
    runner = runner.with_overrides(max_deterministic_time=effort)
    with suppress(StuckError):
        solution = None
        for solution in runner.solutions(model.cp, watch):
            laid = problem.puzzle.arranged(model.decode(solution.values))
            yield from best.offer(laid, "cpsat", "joins")
        if solution:  # CP-SAT has finished, so no layout has more seams that match
            best.bound = best.score.mismatches
            yield best.answer()
    if best.has_fewest_mismatches and not best.is_optimal:
        # A tile that joins nothing may lie any way round, so fewer pixels may yet differ.
        yield from _polished(best, mismatched_cells(problem, best.laid), "cpsat")


def _joins_count_the_seams(problem: Problem) -> bool:
    """Whether the most edges joined is sure to mean the fewest seams mismatched."""
    if problem.has_spares or not problem.is_stated_by_rules:
        return False
    # On a torus one cell thick a tile meets itself, and that seam is no edge of the graph.
    return not (problem.wrap and min(problem.board) == 1)


def from_graph(best: Incumbent) -> Answers:
    """Start from the blocks that the graph is surest of."""
    problem, watch = best.problem, best.watch
    watch.enter("assemble")
    layout, guessed_tiles = assemble(problem, blocks_of(problem, watch), watch)

    # The rules may hold for some turns and flips of the board, and not for others.
    rules_are_symmetric = problem.symmetries == problem.board.symmetries
    poses = [AS_GIVEN] if rules_are_symmetric else problem.board.symmetries
    starts = [problem.puzzle.arranged(image(problem.puzzle, layout, pose)) for pose in poses]
    starts.sort(key=lambda start: len(against_rules(problem, start)))
    for start in starts:
        if best.obeys_rules(start):
            yield from best.offer(start, "graph")
            guessed = {cell for cell, look in start.items() if look.tile in guessed_tiles}
            yield from _polished(best, guessed | mismatched_cells(problem, start), "cpsat")
            return
    yield from _repaired(best, starts[0], "cpsat")


def from_beam(best: Incumbent, width: int) -> Answers:
    """Start from a beam search of some width, if that does better than what we have."""
    problem, watch = best.problem, best.watch
    watch.enter("beam")
    try:
        layout = beam_search(best.planner, width, best.random.getrandbits(32), watch)
    except LimitError:
        layout = None
    if layout is None:
        if best.laid:
            return
        layout, _ = assemble(problem, None, watch)  # a poor start is better than none

    start = problem.puzzle.arranged(layout)
    if score(problem, start) >= best.score:
        return
    if best.obeys_rules(start):
        yield from best.offer(start, "beam")
    else:
        yield from _repaired(best, start, "beam+cpsat")


def _repaired(best: Incumbent, start: Arrangement, solver: str) -> Answers:
    """Free ever more of a start until the rules can hold. Failing on all cells is a proof."""
    if best.planner.is_hopeless():
        return
    free = against_rules(best.problem, start)
    laid = best.repair(start, free)
    while laid is None:
        if len(free) == len(start):
            return
        free = widened(best.problem, free, best.random)
        laid = best.repair(start, free)
    yield from best.offer(laid, solver)
    if len(free) <= MOST_POLISHED:
        yield from _polished(best, free, solver)


def _polished(best: Incumbent, cells: set[Cell], solver: str) -> Answers:
    """Have CP-SAT lay a few doubtful cells again."""
    few = set(sorted(cells)[:MOST_POLISHED])
    with suppress(StuckError):
        yield from best.optimise(few, solver)
