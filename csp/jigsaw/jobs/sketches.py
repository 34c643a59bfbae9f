"""From a layout as someone wrote it to one with a tile and a pose in every cell."""

from dataclasses import replace

from csp.base.grid import Layout
from csp.base.watch import Watch, uninterrupted
from csp.jigsaw.formats.layouts import Sketch
from csp.jigsaw.jobs.dispatch import Dispatcher
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.builtin import pin_rule
from csp.jigsaw.solvers.interface import first_answer
from csp.jigsaw.verifier import misused_tiles
from csp.options import Options


def sketch_faults(sketch: Sketch, problem: Problem) -> list[str]:
    if sketch.board != problem.board:
        return [f"the layout is {sketch.board}, but the board is {problem.board}"]
    return misused_tiles(problem.puzzle, sketch.tiles.values())


def completed(sketch: Sketch, problem: Problem, watch: Watch) -> Layout:
    """Poses that are not given are sought, and empty cells get the tiles that are left."""
    puzzle, placed = problem.puzzle, set(sketch.tiles.values())
    left = (tile for tile in puzzle.by_id if tile not in placed)
    tiles = {c: sketch.tiles[c] if c in sketch.tiles else next(left) for c in sketch.board.cells()}
    if len(sketch.poses) == len(sketch.tiles):
        return sketch._replace(tiles=tiles).layout()
    if sketch.is_full and (faultless := _faultless(sketch, problem, watch)):
        return faultless
    looks = {cell: puzzle.looks_of[tile] for cell, tile in tiles.items()}
    looks |= {cell: [puzzle.look(tiles[cell], pose)] for cell, pose in sketch.poses.items()}
    with uninterrupted():
        from csp.jigsaw.solvers.best.poses import best_poses
    return best_poses(problem, looks, set(sketch.tiles), watch)


def _faultless(sketch: Sketch, problem: Problem, watch: Watch) -> Layout | None:
    pins = (pin_rule(tile, cell, sketch.poses.get(cell)) for cell, tile in sketch.tiles.items())
    rules = (*problem.without_goals().rules, *pins)
    pinned = replace(problem, rules=rules, match_seams=True, own=None, own_encoding=None)
    found = first_answer(Dispatcher(Options()).search(watch), pinned, watch.aside("poses"))
    return found[1].layout if found else None
