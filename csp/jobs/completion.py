"""Complete a user's partial layout, so that every cell has a tile and a pose.

`verify` and `--start` both accept a layout that omits poses or leaves cells empty.
"""

from dataclasses import replace
from functools import partial

from csp.base.grid import Cell, Layout
from csp.base.watch import Watch
from csp.jigsaw.answer import Answer, first_answer
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.builtin import pin_rule
from csp.jigsaw.side_questions import ask
from csp.jigsaw.verifier import misused_tiles
from csp.jobs import budgets
from csp.jobs.dispatch import side_solver
from csp.reading.layout_file import PartialLayout


def misfits(given: PartialLayout, problem: Problem) -> list[str]:
    """The faults that no poses can mend: the wrong board, or unknown or repeated tiles."""
    if given.board != problem.board:
        return [f"the layout is {given.board}, but the board is {problem.board}"]
    return misused_tiles(problem.puzzle, given.tiles.values())


def completed(given: PartialLayout, problem: Problem, watch: Watch) -> Layout:
    """Fill the empty cells with unused tiles, and search for the poses that are not given."""
    puzzle = problem.puzzle
    tiles = _with_every_cell_filled(given, problem)
    has_every_pose = len(given.poses) == len(given.tiles)
    if has_every_pose:
        return given._replace(tiles=tiles).layout()  # the added tiles get r0
    if given.is_full:  # try for a perfect layout first, which does not need CP-SAT
        faultless = _with_faultless_poses(given, problem, watch)
        if faultless:
            return faultless

    # Otherwise, choose the poses that leave the fewest mismatched seams between the given tiles.
    looks = {cell: puzzle.looks_of[tile] for cell, tile in tiles.items()}
    for cell, pose in given.poses.items():
        looks[cell] = [puzzle.look(tiles[cell], pose)]
    with watch.importing():  # loads OR-Tools
        from csp.extras.best.poses import best_poses
    return best_poses(problem, looks, set(given.tiles), watch)


def _with_every_cell_filled(given: PartialLayout, problem: Problem) -> dict[Cell, int]:
    placed = set(given.tiles.values())
    left_over = (tile for tile in problem.puzzle.by_id if tile not in placed)
    return {
        cell: given.tiles[cell] if cell in given.tiles else next(left_over)
        for cell in given.board.cells()
    }


def _with_faultless_poses(given: PartialLayout, problem: Problem, watch: Watch) -> Layout | None:
    """Pose the given tiles in their cells so that no seam or rule breaks; None if we cannot."""
    pins = [pin_rule(tile, cell, given.poses.get(cell)) for cell, tile in given.tiles.items()]
    rules = (*problem.without_goals().rules, *pins)
    pinned = replace(problem.as_we_model_it(), rules=rules, match_seams=True, own_constraints=None)
    # With every tile pinned there is little to search, so skip OR-Tools and pruning.
    search = side_solver("search", prune=False)
    answer = ask(partial(first_answer, search, pinned), budgets.POSES.on(len(pins)), watch)
    return answer.layout if isinstance(answer, Answer) else None
