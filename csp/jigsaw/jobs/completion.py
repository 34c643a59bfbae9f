"""From a layout as someone wrote it to one with a tile and a pose in every cell."""

from dataclasses import replace

from csp.base.grid import Layout
from csp.base.watch import Watch, uninterrupted
from csp.jigsaw.formats.layouts import PartialLayout
from csp.jigsaw.jobs.dispatch import Dispatcher
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.builtin import pin_rule
from csp.jigsaw.solvers.interface import first_answer
from csp.jigsaw.verifier import misused_tiles
from csp.options import Options


def misfits(given: PartialLayout, problem: Problem) -> list[str]:
    if given.board != problem.board:
        return [f"the layout is {given.board}, but the board is {problem.board}"]
    return misused_tiles(problem.puzzle, given.tiles.values())


def completed(given: PartialLayout, problem: Problem, watch: Watch) -> Layout:
    """Poses that are not given are sought, and empty cells get the tiles that are left."""
    puzzle, placed = problem.puzzle, set(given.tiles.values())
    left = (tile for tile in puzzle.by_id if tile not in placed)
    tiles = {c: given.tiles[c] if c in given.tiles else next(left) for c in given.board.cells()}
    if len(given.poses) == len(given.tiles):
        return given._replace(tiles=tiles).layout()
    if given.is_full and (faultless := _faultless(given, problem, watch)):
        return faultless
    looks = {cell: puzzle.looks_of[tile] for cell, tile in tiles.items()}
    looks |= {cell: [puzzle.look(tiles[cell], pose)] for cell, pose in given.poses.items()}
    with uninterrupted():
        from csp.jigsaw.solvers.best.poses import best_poses
    return best_poses(problem, looks, set(given.tiles), watch)


def _faultless(given: PartialLayout, problem: Problem, watch: Watch) -> Layout | None:
    pins = (pin_rule(tile, cell, given.poses.get(cell)) for cell, tile in given.tiles.items())
    rules = (*problem.without_goals().rules, *pins)
    pinned = replace(problem, rules=rules, match_seams=True, own=None, own_encoding=None)
    found = first_answer(Dispatcher(Options()).search(watch), pinned, watch.aside("poses"))
    return found[1].layout if found else None
