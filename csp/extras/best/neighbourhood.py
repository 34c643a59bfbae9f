"""Large neighbourhood search: which cells to free, and a model in which CP-SAT lays them again.

`laid` is the current layout, as a look for each cell. CP-SAT may change only the *free* cells.
"""

from collections.abc import Collection
from random import Random

from csp.base import limits
from csp.base.grid import Cell
from csp.base.watch import Watch
from csp.cpsat.cells import formulate
from csp.cpsat.cells_variables import CellModel
from csp.cpsat.settings import Encoder
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.form import Rule
from csp.jigsaw.rules.view import LayoutView
from csp.jigsaw.tiles import Arrangement
from csp.jigsaw.verifier import broken_rules, broken_seams, violating_cells

MOST_SPARES = 40  # spare tiles offered to a neighbourhood, unless it is the whole board


def neighbourhood_model(
    problem: Problem, laid: Arrangement, free: Collection[Cell], encoder: Encoder, watch: Watch
) -> CellModel:
    """A model of all the rules, in which any free cell may take any freed tile or offered spare."""
    tiles = [laid[cell].tile for cell in sorted(free)]
    tiles += _spares(problem, laid, are_all_wanted=len(free) == len(laid))
    looks = [look for tile in tiles for look in problem.puzzle.looks_of[tile]]
    # Refuse a huge model early. The rules seldom leave fewer than a quarter of these candidates.
    limits.CANDIDATES.check(len(free) * len(looks) // 4)
    candidates = {}
    for cell in watch.ticking(problem.board.cells()):
        offered = looks if cell in free else [laid[cell]]
        candidates[cell] = problem.allowed_of(cell, offered)

    watch.enter("build")
    return formulate(CellModel(problem, candidates, partners={}, watch=watch), encoder)


def _spares(problem: Problem, laid: Arrangement, are_all_wanted: bool) -> list[int]:
    """The spare tiles to offer to a neighbourhood. Tiles that a rule names come first."""
    named = {tile for rule in problem.all_rules for tile in rule.tiles}
    spares = problem.puzzle.by_id.keys() - {look.tile for look in laid.values()}
    ordered = sorted(spares & named) + sorted(spares - named)
    return ordered if are_all_wanted else ordered[: len(named) + MOST_SPARES]


def against_rules(problem: Problem, laid: Arrangement) -> set[Cell]:
    """The cells that must change, or are likely to, for every rule to hold."""
    view = LayoutView(problem.context, problem.layout_of(laid))
    cells: set[Cell] = set()
    for rule in broken_rules(problem, view):
        cells.update(violating_cells(rule, view))
        if rule.tiles:
            cells.update(_room_for_tiles(problem, rule, view))
        elif "flips" in rule.form.topics:
            cells.update(cell for cell, look in laid.items() if look.flipped)
    return cells


def _room_for_tiles(problem: Problem, rule: Rule, view: LayoutView) -> list[Cell]:
    """The cells that hold a broken rule's tiles, and some cells that the tiles may need."""
    board = problem.board
    current_cells = [view.cell_of[tile] for tile in rule.tiles if tile in view.cell_of]
    regions = [region for tile in rule.tiles for region in problem.regions.get(tile, ())]
    named_cells = [cell for region in regions for cell in region.cells]
    if len(named_cells) == 1:  # as for a pin
        return current_cells + named_cells
    # Otherwise guess: a rule may want its tile in a corner, on the inside, or next to another.
    centre = board.rows // 2, board.cols // 2
    beside = [cell for current in current_cells for _, cell in board.neighbours(current)]
    return [*current_cells, *board.corners, centre, *beside]


def mismatched_cells(problem: Problem, laid: Arrangement) -> set[Cell]:
    broken = broken_seams(problem, problem.layout_of(laid))
    return {cell for seam in broken for cell in seam.cells}


def around_mismatches(problem: Problem, laid: Arrangement, size: int, random: Random) -> set[Cell]:
    """Choose the `size` cells nearest to some random centres, which are cells at mismatches.

    One or two centres give compact clusters, and `size` centres give scattered cells.
    """
    mismatched = sorted(mismatched_cells(problem, laid))
    centre_count = random.choice((1, 2, size))
    centres = random.sample(mismatched, min(len(mismatched), centre_count))

    def distance(cell: Cell) -> float:
        nearest = min(abs(cell[0] - row) + abs(cell[1] - col) for row, col in centres)
        return nearest + random.random()  # the random fraction breaks ties

    return set(sorted(problem.board.cells(), key=distance)[:size])


def widened(problem: Problem, free: set[Cell], random: Random) -> set[Cell]:
    """Add random cells to `free`: double its size and add four, so that even an empty set grows."""
    others = [cell for cell in problem.board.cells() if cell not in free]
    added = random.sample(others, min(len(others), len(free) + 4))
    return free | set(added)
