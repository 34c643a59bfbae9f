"""What `joins` is built from: the edges, blocks and poses that its pruning steps leave."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from csp.base.grid import Cell
from csp.base.watch import Watch
from csp.cpsat.prune.arcs import Candidates
from csp.cpsat.prune.blocks import as_cycles, within_squares
from csp.cpsat.prune.steps import TOO_MANY_BLOCKS, Adjacency, Idle, barred, pruned_candidates
from csp.jigsaw.graph import Cycle, Edge, edges_of
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import SymmetryBreaker
from csp.jigsaw.tiles import Look

# Each image of a block counts here. A 30x30 with random 8-pixel sides has 1,400,000, and its model
# takes 1 GiB.
MOST_BLOCKS = 1_600_000


class JoinsDomains(NamedTuple):
    """What pruning leaves of the graph and the tiles."""

    edges: list[Edge]  # if some are to spare, none goes `either` way
    blocks: list[Cycle] | None  # None if the model is to do without them
    looks: dict[int, list[Look]]  # by the tile's id
    pins: dict[int, Cell]  # the cell of each tile that is fixed
    # Works out each cell's candidates, which is needed only if a rule asks about a cell. They keep
    # every image, since breaking symmetry on both `looks` and the cells could lose layouts.
    candidates: Callable[[], Candidates]


def has_edges_to_spare(problem: Problem, edges: Sequence[Edge]) -> bool:
    """Whether every seam must be an edge, and some edges must then be chance matches."""
    # Spares come from a larger board, whose seams are at most two for each tile.
    true_edges = 2 * len(problem.puzzle.tiles) if problem.has_spares else len(problem.seams)
    return problem.match_seams and len(edges) > true_edges


def pruned_edges(
    problem: Problem, adjacency: Adjacency | None, steps: Sequence[str], watch: Watch, idle: Idle
) -> JoinsDomains:
    """Run those of the steps that `joins` has. With no graph, there are no edges to join."""
    looks, pins = problem.puzzle.looks_of, {}
    candidates = partial(pruned_candidates, problem, adjacency, steps, watch, {}, keeps_images=True)
    idle.update(barred(problem, steps))
    if adjacency is None:
        return JoinsDomains([], None, looks, {}, candidates)

    watch.enter("prune")
    edges, blocks = edges_of(adjacency.graph), None
    if has_edges_to_spare(problem, edges):
        edges = adjacency.one_way_edges
        blocks = _blocks(problem, adjacency, is_pruned="blocks" in steps)
        if "blocks" in steps and blocks is None:
            idle["blocks"] = TOO_MANY_BLOCKS
        elif "blocks" in steps and blocks is not None:
            # Every true seam lies on a block, and a chance match seldom does.
            on_a_block = {end.edge for block in blocks for end in block}
            edges = [edge for edge in edges if edge in on_a_block]

    edges_left = watch.figures["pruning"] = {}  # for `--stats`; only `blocks` removes edges
    if "blocks" in steps and problem.match_seams:
        edges_left["blocks"] = len(edges)
    if "rules" in steps and problem.may_prune_by_rules:
        pins = {tile: cell for cell, tile in problem.pinned.items()}
        edges_left["rules"] = len(edges)
    if "anchor" in steps:
        looks = _with_one_pose_fixed(problem, adjacency)
        edges_left["anchor"] = len(edges)
    if not has_edges_to_spare(problem, edges):
        blocks = None
    return JoinsDomains(edges, blocks, looks, pins, candidates)


def _blocks(problem: Problem, adjacency: Adjacency, is_pruned: bool) -> list[Cycle] | None:
    """Every block that a layout could have, or None if we cannot list them."""
    # Blocks obey the default rules as if the board had a rim, so they may miss a torus's seams.
    if min(problem.board) == 1 or (problem.wrap and problem.defaults):
        return None
    blocks = adjacency.blocks_up_to(MOST_BLOCKS)
    if blocks is None:
        return None
    if is_pruned and min(problem.board) >= 3:  # then each true block is part of a 3x3
        blocks = within_squares(blocks)
    return as_cycles(blocks, adjacency.one_way_edges)


def _with_one_pose_fixed(problem: Problem, adjacency: Adjacency) -> dict[int, list[Look]]:
    """Each tile's looks, with symmetry broken on a tile that has many looks and many edges."""
    looks_of, degree = problem.puzzle.looks_of, adjacency.graph.degree
    tiles = sorted(looks_of, key=lambda tile: (-len(looks_of[tile]), -degree[tile]))
    breaker = SymmetryBreaker(tiles, problem.twins, problem.board, problem.symmetries)
    return {
        tile: [look for look in looks if breaker.keeps(look)] for tile, looks in looks_of.items()
    }
