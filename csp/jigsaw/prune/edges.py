"""The pruning steps for the model on the graph's edges. They drop edges, and poses of one tile."""

from csp.base.grid import OPPOSITE, Size
from csp.jigsaw.problem import Problem
from csp.jigsaw.prune.adjacency import Adjacency
from csp.jigsaw.puzzle.graph import Edge
from csp.jigsaw.puzzle.tiles import Look


def on_closed_blocks(problem: Problem, adjacency: Adjacency, edges: list[Edge]) -> list[Edge]:
    """Every seam of a layout lies on a closed 2x2 block, and a chance match seldom does."""
    # Blocks obey a format's rules as if the board had a rim, which a torus has not.
    may_mislead = min(problem.board) == 1 or (problem.wrap and problem.defaults)
    if may_mislead or len(edges) <= len(problem.seams) or adjacency.blocks is None:
        return edges
    inside = [(2 * a[0] + a[1], side, 2 * b[0] + b[1]) for a, side, b in Size(2, 2).seams()]
    seams = {
        (block.looks[first], side, block.looks[second])
        for block in adjacency.watch.each(adjacency.blocks)
        for first, side, second in inside
    }
    closed = {frozenset([_end(a, side), _end(b, OPPOSITE[side])]) for a, side, b in seams}
    return [edge for edge in edges if frozenset(edge.ends) in closed]


def _end(look: Look, direction: int) -> tuple[int, int]:
    """A tile, and which of its own sides faces that way."""
    return look.tile, look.poses[0].inverse().moves(direction)


def anchored(problem: Problem, adjacency: Adjacency) -> dict[int, list[Look]]:
    """Each tile's looks. One keeps only the first of each set that the symmetries exchange."""
    puzzle, degree = problem.puzzle, adjacency.graph.degree
    anchor = max(puzzle.tiles, key=lambda tile: (len(puzzle.looks_of[tile.id]), degree[tile.id]))
    first = [
        look
        for look in puzzle.looks_of[anchor.id]
        if all(look.placement <= anchor.placed(look.poses[0].then(p)) for p in problem.symmetries)
    ]
    return puzzle.looks_of | {anchor.id: first}
