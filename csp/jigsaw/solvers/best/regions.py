"""Which cells to free."""

from random import Random

from csp.base.grid import Cell
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.view import LayoutView
from csp.jigsaw.solvers.best.score import Arrangement, as_layout, mismatched_cells
from csp.jigsaw.verifier import broken_rules, offences


def against_rules(problem: Problem, laid: Arrangement) -> set[Cell]:
    """The cells that must change, or are likely to, for every rule to hold."""
    board = problem.board
    view, cells = LayoutView(problem.context, as_layout(problem, laid)), set[Cell]()
    for rule in broken_rules(problem, view):
        homes = [view.cell_of[tile] for tile in rule.tiles if tile in view.cell_of]
        cells.update(offences(rule, view), homes)
        named = [c for t in rule.tiles for r in problem.regions.get(t, ()) for c in r.cells]
        if len(named) == 1:
            cells.update(named)
        elif rule.tiles:  # offer the tiles a cell of every sort
            cells.update(board.corners, [(board.rows // 2, board.cols // 2)])
            cells.update(cell for home in homes for _, cell in board.neighbours(home))
        elif "flips" in rule.form.topics:
            cells.update(cell for cell, look in laid.items() if look.flipped)
    return cells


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
