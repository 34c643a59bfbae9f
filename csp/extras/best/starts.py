"""Ways to build a starting layout for `--best`. `solve.py` chooses among them.

Each `from_` function offers its layout to the incumbent, and yields an answer if that improves on
the incumbent. A string such as "beam+cpsat" is the solver's name that the answer reports.
"""

from contextlib import suppress

from csp.base.errors import LimitError, StuckError
from csp.base.grid import AS_GIVEN, Cell
from csp.cpsat import joins
from csp.cpsat.build import make_variables, post_constraints, prune
from csp.cpsat.joins_variables import JoinsModel
from csp.cpsat.prune.steps import adjacency_of
from csp.extras.best.assembly import assemble, blocks_of
from csp.extras.best.beam import beam_search
from csp.extras.best.incumbent import Incumbent, score
from csp.extras.best.neighbourhood import against_rules, mismatched_cells, widened
from csp.jigsaw.answer import Answers
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import image
from csp.jigsaw.tiles import Arrangement

MOST_POLISHED = 24  # cells that `_polished` frees; the neighbourhood search deals with any others
# Deterministic seconds for a 12x12, which needs a tenth of that if only a few seams are damaged.
JOINS_EFFORT = 0.5


def from_given(incumbent: Incumbent) -> Answers:
    """Start from the layout that the user gave."""
    start = dict(incumbent.problem.start)
    if incumbent.obeys_rules(start):
        yield from incumbent.offer(start, "start")
    else:
        incumbent.watch.warn("the start is not a full layout under the rules, so it is only a hint")
        yield from _repaired(incumbent, start, "start+cpsat")


def from_joins(incumbent: Incumbent) -> Answers:
    """Start from the `joins` model's layout with the most matching seams.

    If CP-SAT proves that layout optimal, its mismatches also become the incumbent's lower bound.
    """
    problem, watch = incumbent.problem, incumbent.watch
    if incumbent.cpsat.settings.encoding != "joins" or not _joins_count_the_seams(problem):
        return
    settings, shared = incumbent.cpsat.settings, incumbent.cpsat.shared
    domains = prune(problem, adjacency_of(problem, shared.graphs, watch), settings, watch)
    model = make_variables(problem, domains, settings, watch)
    assert isinstance(model, JoinsModel)
    post_constraints(model, settings, shared.own_code)
    joins.join_as_many_as_can_be(model)
    watch.figures["model"] = model.size()
    watch.enter("solve")
    runner = incumbent.runner.with_defaults(
        **model.parameters, cp_model_presolve=False, optimize_with_core=True
    )
    effort = JOINS_EFFORT * max(1, problem.board.area / (12 * 12))
    runner = runner.with_overrides(max_deterministic_time=effort)
    with suppress(StuckError):
        solution = None
        for solution in runner.solutions(model.cp, watch):
            laid = problem.puzzle.arranged(model.decode(solution.values))
            yield from incumbent.offer(laid, "cpsat", "joins")
        # No `StuckError` was raised, so CP-SAT has proved that its last solution is optimal.
        if solution:
            incumbent.bound = incumbent.score.mismatches
            yield incumbent.answer()
    if incumbent.has_fewest_mismatches and not incumbent.is_optimal:
        # `joins` leaves an unjoined tile's pose arbitrary. Another pose may differ in fewer pixels.
        yield from _polished(incumbent, mismatched_cells(problem, incumbent.laid), "cpsat")


def _joins_count_the_seams(problem: Problem) -> bool:
    """Whether maximising the joined edges is sure to minimise the mismatched seams."""
    has_own_constraints_or_encoding = not problem.is_stated_by_rules
    if problem.has_spares or has_own_constraints_or_encoding:
        return False
    # On a torus one cell thick a tile meets itself, and that seam is no edge of the graph.
    tiles_meet_themselves = problem.wrap and min(problem.board) == 1
    return not tiles_meet_themselves


def from_graph(incumbent: Incumbent) -> Answers:
    """Start from a layout that `assembly.py` grows from the graph's most reliable blocks."""
    problem, watch = incumbent.problem, incumbent.watch
    watch.enter("assemble")
    layout, guessed_tiles = assemble(problem, blocks_of(problem, watch), watch)

    # `assemble` ignores the rules. If they may hold for only some images, try each image.
    rules_are_symmetric = problem.symmetries == problem.board.symmetries
    poses = [AS_GIVEN] if rules_are_symmetric else problem.board.symmetries
    starts = [problem.puzzle.arranged(image(problem.puzzle, layout, pose)) for pose in poses]
    starts.sort(key=lambda start: len(against_rules(problem, start)))
    for start in starts:
        if incumbent.obeys_rules(start):
            yield from incumbent.offer(start, "graph")
            guessed = {cell for cell, look in start.items() if look.tile in guessed_tiles}
            yield from _polished(incumbent, guessed | mismatched_cells(problem, start), "cpsat")
            return
    yield from _repaired(incumbent, starts[0], "cpsat")


def from_beam(incumbent: Incumbent, width: int) -> Answers:
    """Start from the layout that a beam search of this width finds, if it beats the incumbent."""
    problem, watch = incumbent.problem, incumbent.watch
    watch.enter("beam")
    try:
        layout = beam_search(incumbent.planner, width, incumbent.random.getrandbits(32), watch)
    except LimitError:
        layout = None
    if layout is None:
        if incumbent.laid:  # there is a start already
            return
        # A poor start is better than none. Without blocks, `assemble` places tiles by guessing.
        layout, _ = assemble(problem, blocks=None, watch=watch)

    start = problem.puzzle.arranged(layout)
    if score(problem, start) >= incumbent.score:  # the lower score is the better
        return
    if incumbent.obeys_rules(start):
        yield from incumbent.offer(start, "beam")
    else:
        yield from _repaired(incumbent, start, "beam+cpsat")


def _repaired(incumbent: Incumbent, start: Arrangement, solver: str) -> Answers:
    """Free more and more cells of `start` until the rules can hold, and offer the result.

    If the rules cannot hold even with every cell free, no layout exists and nothing is yielded.
    """
    if incumbent.planner.is_hopeless():
        return
    free = against_rules(incumbent.problem, start)
    laid = incumbent.repair(start, free)
    while laid is None:
        if len(free) == len(start):
            return
        free = widened(incumbent.problem, free, incumbent.random)
        laid = incumbent.repair(start, free)
    yield from incumbent.offer(laid, solver)
    if len(free) <= MOST_POLISHED:
        yield from _polished(incumbent, free, solver)


def _polished(incumbent: Incumbent, cells: set[Cell], solver: str) -> Answers:
    """Optimise up to `MOST_POLISHED` of these cells with CP-SAT, keeping all other cells fixed."""
    few = set(sorted(cells)[:MOST_POLISHED])
    with suppress(StuckError):
        yield from incumbent.optimise(few, solver)
