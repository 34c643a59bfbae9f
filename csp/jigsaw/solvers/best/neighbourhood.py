"""Large neighbourhood search: free some cells, and let CP-SAT lay them again as well as it can."""

from collections.abc import Collection
from random import Random

from ortools.sat.python.cp_model import LinearExpr, LinearExprT

from csp.base import limits
from csp.base.errors import InputError
from csp.base.grid import Cell, Seam
from csp.base.watch import Watch
from csp.jigsaw.problem import Encoder, Problem
from csp.jigsaw.puzzle.tiles import Arrangement
from csp.jigsaw.rules.view import LayoutView
from csp.jigsaw.solvers.cpsat.cells import formulate, label_literals
from csp.jigsaw.solvers.cpsat.variables import Cells
from csp.jigsaw.verifier import broken_rules, broken_seams, violating_cells

MOST_SPARES = 40  # offered to a neighbourhood that is not the whole board


def neighbourhood(
    problem: Problem, laid: Arrangement, free: Collection[Cell], encoder: Encoder, watch: Watch
) -> Cells:
    """A model in which the free cells share their tiles and the spares, and all rules hold."""
    puzzle, on_board = problem.puzzle, {look.tile for look in laid.values()}
    named = {tile for rule in problem.all_rules for tile in rule.tiles}
    spares = sorted(puzzle.by_id.keys() - on_board, key=lambda tile: (tile not in named, tile))
    if len(free) < len(laid):
        del spares[len(named) + MOST_SPARES :]
    tiles = [laid[cell].tile for cell in sorted(free)] + spares
    looks = [look for tile in tiles for look in puzzle.looks_of[tile]]
    limits.CANDIDATES.check(len(free) * len(looks) // 4)  # rules seldom leave fewer than that
    candidates = {
        cell: problem.allowed_of(cell, looks if cell in free else [laid[cell]])
        for cell in watch.each(problem.board.cells())
    }
    watch.enter("build")
    model = formulate(Cells(problem, candidates, {}, watch), encoder)
    if problem.own and problem.own.constrain:
        problem.own.constrain(model)
        if model.cp.has_objective() or model.users.preferences:
            raise InputError("--best has its own objective, so own constraints cannot set one")
        model.cp = model.under(problem)
    watch.figures["model"] = model.size()
    return model


def minimise_mismatches(model: Cells, laid: Arrangement, free: Collection[Cell]) -> None:
    """Starting from the layout in hand."""
    seams = [seam for seam in model.seams if seam.first in free or seam.second in free]
    model.cp.minimize(mismatch_cost(model, seams, seams))
    model.hint(model.cp, {cell: laid[cell] for cell in sorted(free)})


def mismatch_cost(model: Cells, seams: list[Seam], by_pixel: list[Seam]) -> LinearExprT:
    """Seams first, then the pixels of some of them."""
    weighed = set(by_pixel if model.context.fit.pixels else ())
    weight = len(seams) * model.puzzle.pixels + 1
    return LinearExpr.sum([_cost(model, seam, weight, seam in weighed) for seam in seams])


def _cost(model: Cells, seam: Seam, weight: int, by_pixel: bool) -> LinearExprT:
    """`weight` if the seam is mismatched, and one more for each pixel that then differs."""
    cp, fit = model.cp, model.context.fit
    for cell, _ in seam.ends:
        model.literals(cell)
    one, other = sorted((label_literals(model, *end) for end in seam.ends), key=len)
    if len(one) == 1:  # against a known label, each choice has a known cost
        pixels = [fit.misfit(min(one), label) for label in other]
        costs = [weight + count if count else 0 for count in pixels]
        return LinearExpr.weighted_sum(list(other.values()), costs)

    meets = []
    for label, shown in one.items():
        if answers := [x for k, x in other.items() if not fit.misfit(label, k)]:
            meets.append(meet := cp.new_bool_var(""))
            cp.add_implication(meet, shown)
            cp.add_bool_or([~meet, *answers])
    broken = cp.new_bool_var("")
    cp.add_exactly_one([broken, *meets])
    if not by_pixel:
        return (weight + 1) * broken

    differs = [cp.new_bool_var("") for _ in range(model.puzzle.pixels)]
    for bit, differ in enumerate(differs):
        a, b = (sum(x for label, x in side.items() if label >> bit & 1) for side in (one, other))
        cp.add(differ >= a - b).only_enforce_if(broken)
        cp.add(differ >= b - a).only_enforce_if(broken)
    cp.add_bool_or([~broken, *differs])
    return weight * broken + LinearExpr.sum(differs)


def against_rules(problem: Problem, laid: Arrangement) -> set[Cell]:
    """The cells that must change, or are likely to, for every rule to hold."""
    board = problem.board
    view, cells = LayoutView(problem.context, problem.layout_of(laid)), set[Cell]()
    for rule in broken_rules(problem, view):
        homes = [view.cell_of[tile] for tile in rule.tiles if tile in view.cell_of]
        cells.update(violating_cells(rule, view), homes)
        named = [c for t in rule.tiles for r in problem.regions.get(t, ()) for c in r.cells]
        if len(named) == 1:
            cells.update(named)
        elif rule.tiles:  # offer the tiles a cell of every sort
            cells.update(board.corners, [(board.rows // 2, board.cols // 2)])
            cells.update(cell for home in homes for _, cell in board.neighbours(home))
        elif "flips" in rule.form.topics:
            cells.update(cell for cell, look in laid.items() if look.flipped)
    return cells


def mismatched_cells(problem: Problem, laid: Arrangement) -> set[Cell]:
    return {cell for seam in broken_seams(problem, problem.layout_of(laid)) for cell in seam.cells}


def around_mismatches(problem: Problem, laid: Arrangement, size: int, random: Random) -> set[Cell]:
    """Cells at mismatched seams, or else a patch around one or two of them."""
    broken = sorted(mismatched_cells(problem, laid))
    centres = random.sample(broken, min(len(broken), random.choice((1, 2, size))))

    def distance(cell: Cell) -> float:
        nearest = min(abs(cell[0] - row) + abs(cell[1] - col) for row, col in centres)
        return nearest + random.random()  # which breaks ties

    return set(sorted(problem.board.cells(), key=distance)[:size])


def widened(problem: Problem, free: set[Cell], random: Random) -> set[Cell]:
    """About twice as many cells."""
    others = [cell for cell in problem.board.cells() if cell not in free]
    return free | set(random.sample(others, min(len(others), len(free) + 4)))
