"""What the adjacency graph shows of a board, before any of the user's rules."""

from collections.abc import Collection
from functools import cached_property
from itertools import product

import numpy as np

from csp.base.grid import EAST, NORTH, OPPOSITE, SOUTH, WEST
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.prune.arcs import Candidates
from csp.jigsaw.prune.blocks import Array, Blocks, closed_blocks, looks_by_cell
from csp.jigsaw.prune.growth import grown, with_images
from csp.jigsaw.puzzle.graph import Partners, adjacency_graph, fitting_pairs, partners
from csp.jigsaw.puzzle.tiles import Look

MOST_ENTRIES = 4_000_000  # that arc consistency is asked to sift, which takes seconds
DENSE = 30  # graph edges for each side; past it, nearly any four looks close a block


class Adjacency:
    """Each fact is worked out when first wanted, and kept: an explanation asks many times."""

    def __init__(self, problem: Problem, watch: Watch) -> None:
        watch.enter("graph")
        self.problem, self.watch = problem.relaxed(), watch
        self.graph = adjacency_graph(problem.puzzle, problem.fit, watch)
        self.edge_count = self.graph.number_of_edges()
        watch.figures["graph"] = {"tiles": len(self.graph), "edges": self.edge_count}

    @cached_property
    def partners(self) -> Partners:
        """The graph's partners, and on a torus one cell thick, those a tile finds in itself."""
        problem = self.problem
        found = partners(self.graph, problem.puzzle, self.watch)
        if problem.wrap and min(problem.board) == 1:
            for look, side in product(problem.puzzle.looks, (NORTH, WEST)):
                one, other = look.sides[side], look.sides[OPPOSITE[side]]
                if not problem.fit.misfit(one, other):
                    found.setdefault(one, set()).add(other)
        return found

    @cached_property
    def from_a_corner(self) -> Candidates | None:
        return grown(self.problem, self.partners, self.watch)

    @cached_property
    def from_any_corner(self) -> Candidates | None:
        return self.from_a_corner and with_images(self.problem, self.from_a_corner, self.watch)

    @cached_property
    def blocks(self) -> Blocks | None:
        """None where they are too many to be of use."""
        puzzle, board = self.problem.puzzle, self.problem.board
        if board.area == 1 or self.edge_count > DENSE * 4 * len(self.graph):
            return None
        pairs = fitting_pairs(self.graph, puzzle, self.watch)
        tiles = {tile: k for k, tile in enumerate(puzzle.by_id)}  # an id may not fit in an array
        east, south = (self._usable(pairs[side], side) for side in (EAST, SOUTH))
        return closed_blocks(east, south, np.array([tiles[x.tile] for x in puzzle.looks]), board)

    @cached_property
    def in_blocks(self) -> Candidates | None:
        """Each cell's looks by the blocks, or None where they are too many to help."""
        puzzle, board = self.problem.puzzle, self.problem.board
        found = self.blocks and looks_by_cell(self.blocks, board, MOST_ENTRIES, self.watch)
        if found is None:
            return None
        return {cell: [puzzle.looks[k] for k in each.tolist()] for cell, each in found.items()}

    def _usable(self, pairs: Collection[tuple[Look, Look]], side: int) -> Array:
        """Those that the format's rules allow across a seam, as two rows of look positions."""
        problem, board = self.problem, self.problem.board
        cells, position = problem.zones.values(), {x: k for k, x in enumerate(problem.puzzle.looks)}
        first, second = (
            {look for cell in cells if not board.rim(cell)[s] for look in problem.allowed(cell)}
            for s in (side, OPPOSITE[side])
        )
        usable = (x for x in pairs if not problem.defaults or (x[0] in first and x[1] in second))
        positions = np.fromiter((position[look] for pair in usable for look in pair), int)
        return positions.reshape(-1, 2).T
