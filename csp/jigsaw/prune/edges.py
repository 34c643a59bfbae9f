"""The pruning steps for the model on the graph's edges. They drop edges, and poses of one tile."""

from csp.base.grid import OPPOSITE
from csp.jigsaw.problem import Problem
from csp.jigsaw.prune.adjacency import Adjacency
from csp.jigsaw.puzzle.graph import Edge
from csp.jigsaw.puzzle.symmetry import SymmetryBreaker
from csp.jigsaw.puzzle.tiles import Look


def on_closed_blocks(problem: Problem, adjacency: Adjacency, edges: list[Edge]) -> list[Edge]:
    """Every seam of a layout lies on a closed 2x2 block, and a chance match seldom does."""
    # Blocks obey a format's rules as if the board had a rim, which a torus has not.
    may_mislead = min(problem.board) == 1 or (problem.wrap and problem.defaults)
    if may_mislead or len(edges) <= len(problem.seams) or adjacency.blocks is None:
        return edges
    looks = problem.puzzle.looks
    seams = {
        (looks[a], side, looks[b])
        for first, side, second in adjacency.blocks.seams()
        for a, b in zip(first.tolist(), second.tolist(), strict=True)
    }
    closed = {frozenset([_end(a, side), _end(b, OPPOSITE[side])]) for a, side, b in seams}
    return [edge for edge in edges if frozenset(edge.ends) in closed]


def _end(look: Look, direction: int) -> tuple[int, int]:
    """A tile, and which of its own sides faces that way."""
    return look.tile, look.poses[0].inverse().moves(direction)


def with_one_pose_fixed(problem: Problem, adjacency: Adjacency) -> dict[int, list[Look]]:
    """Each tile's looks, with symmetry broken on a tile that has many edges."""
    looks_of, degree = problem.puzzle.looks_of, adjacency.graph.degree
    tiles = sorted(looks_of, key=lambda tile: (-len(looks_of[tile]), -degree[tile]))
    keeps = SymmetryBreaker(tiles, problem.twins, problem.board, problem.symmetries).keeps
    return {tile: list(filter(keeps, looks)) for tile, looks in looks_of.items()}
