"""Which cells to free."""

from random import Random

from csp.grid import Cell
from csp.jigsaw.best.score import Arrangement, as_layout, sore_cells
from csp.jigsaw.problem import Problem
from csp.jigsaw.rule import CellRule, Laid


def against_rules(problem: Problem, laid: Arrangement) -> set[Cell]:
    """The cells that must change, or are likely to, for every rule to hold."""
    board = problem.board
    view = Laid(problem.puzzle, as_layout(problem, laid), problem.wrap)
    cells: set[Cell] = set()
    for rule in (rule for rule in problem.all_rules if not rule.holds(view)):
        cells.update(rule.offences(view) if isinstance(rule, CellRule) else (), rule.cells)
        homes = [view.where[tile] for tile in rule.tiles if tile in view.where]
        cells.update(homes)
        if rule.tiles and not rule.cells:  # offer the tiles a cell of every kind
            cells.update(board.corners, [(board.rows // 2, board.cols // 2)])
            cells.update(cell for home in homes for _, cell in board.neighbours(home))
        if not rule.tiles and not isinstance(rule, CellRule):
            cells.update(cell for cell, look in laid.items() if look.flipped)
    return cells


def around_mismatches(problem: Problem, laid: Arrangement, size: int, random: Random) -> set[Cell]:
    """Cells at mismatched seams, or else a patch around one or two of them."""
    sore = sorted(sore_cells(problem, laid))
    centres = random.sample(sore, min(len(sore), random.choice((1, 2, size))))

    def distance(cell: Cell) -> float:
        nearest = min(abs(cell[0] - row) + abs(cell[1] - col) for row, col in centres)
        return nearest + 0.9 * random.random()

    return set(sorted(problem.board.cells(), key=distance)[:size])


def widened(problem: Problem, free: set[Cell], random: Random) -> set[Cell]:
    """About twice as many cells."""
    others = [cell for cell in problem.board.cells() if cell not in free]
    return free | set(random.sample(others, min(len(others), len(free) + 4)))
