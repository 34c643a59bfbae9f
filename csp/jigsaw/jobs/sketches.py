"""From a layout as someone wrote it to one with a tile and a pose in every cell."""

from csp.base.grid import Layout
from csp.base.lazy import load
from csp.base.watch import Watch
from csp.jigsaw.formats.layouts import Sketch
from csp.jigsaw.problem import Problem
from csp.jigsaw.verifier import misused_tiles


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
    looks = {cell: puzzle.looks_of[tile] for cell, tile in tiles.items()}
    looks |= {cell: [puzzle.look(tiles[cell], pose)] for cell, pose in sketch.poses.items()}
    best_poses = load("csp.jigsaw.solvers.best.poses:best_poses")
    layout: Layout = best_poses(problem, looks, set(sketch.tiles), watch)
    return layout
