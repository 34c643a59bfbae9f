"""Cache a problem's adjacency graph, and what the steps in `steps.py` derive from it."""

from functools import cached_property

import numpy as np

from csp.base.grid import EAST, NORTH, OPPOSITE, SIDES, SOUTH, WEST
from csp.base.watch import Watch
from csp.cpsat.prune.arcs import Candidates
from csp.cpsat.prune.arrays import Array
from csp.cpsat.prune.blocks import Blocks, closed_blocks
from csp.cpsat.prune.chains import looks_by_cell
from csp.cpsat.prune.corner import grown, with_images
from csp.jigsaw.graph import LookPair, Partners, adjacency_graph, fitting_pairs, partners
from csp.jigsaw.problem import Problem
from csp.jigsaw.tiles import Look

MOST_ENTRIES = 4_000_000  # the most domain values given to arc consistency; this many take seconds
DENSE = 30  # graph edges per tile side; above this, nearly any four looks form a block


class Adjacency:
    """A problem's adjacency graph, and the facts that the pruning steps draw from it.

    Each fact is computed lazily and cached. The facts ignore the user's rules, except for settings,
    so solves under different rules can share them, as when a set of conflicting rules is minimised.
    """

    def __init__(self, problem: Problem, watch: Watch) -> None:
        watch.enter("graph")
        self.problem = problem.without_users_rules()
        self.watch = watch
        self.graph = adjacency_graph(problem.puzzle, problem.fit, watch)
        self._edge_count = self.graph.number_of_edges()
        watch.figures["graph"] = {"tiles": len(self.graph), "edges": self._edge_count}

    @cached_property
    def partners(self) -> Partners:
        """For each label, the labels that it may meet across a seam."""
        problem = self.problem
        found = partners(self.graph, problem.puzzle, self.watch)
        tiles_meet_themselves = problem.wrap and min(problem.board) == 1
        if tiles_meet_themselves:
            self._add_partners_within_tiles(found)
        return found

    @cached_property
    def from_a_corner(self) -> Candidates | None:
        """Candidates that cover one image of every layout; None if `growth.py` does not apply."""
        return grown(self.problem, self.partners, self.watch)

    @cached_property
    def from_any_corner(self) -> Candidates | None:
        """Candidates that cover all images of every layout; None if `growth.py` does not apply."""
        if self.from_a_corner is None:
            return None
        return with_images(self.problem, self.from_a_corner, self.watch)

    @cached_property
    def blocks(self) -> Blocks | None:
        """All the puzzle's blocks; None on a board of one cell, or if they are too many to help."""
        puzzle = self.problem.puzzle
        board = self.problem.board
        is_dense = self._edge_count > DENSE * len(SIDES) * len(puzzle.tiles)
        if board.area == 1 or is_dense:
            return None
        pairs = fitting_pairs(self.graph, puzzle, self.watch)
        east = self._as_array(self._allowed_pairs(pairs[EAST], EAST))
        south = self._as_array(self._allowed_pairs(pairs[SOUTH], SOUTH))
        # The tiles are numbered afresh, because an id may be too large for an array.
        tile_number = {tile: number for number, tile in enumerate(puzzle.by_id)}
        tile_of = np.array([tile_number[look.tile] for look in puzzle.looks])
        return closed_blocks(east, south, tile_of, board)

    @cached_property
    def in_blocks(self) -> Candidates | None:
        """The looks that some block can put in each cell; None without `blocks`, or if too many."""
        if self.blocks is None:
            return None
        found = looks_by_cell(self.blocks, self.problem.board, MOST_ENTRIES, self.watch)
        if found is None:
            return None
        looks = self.problem.puzzle.looks
        candidates = {}
        for cell, positions in found.items():
            candidates[cell] = [looks[position] for position in positions.tolist()]
        return candidates

    def _add_partners_within_tiles(self, found: Partners) -> None:
        """On a torus one cell thick, a tile meets its own far side. The graph has no such edge."""
        for look in self.problem.puzzle.looks:
            for side in (NORTH, WEST):
                near = look.sides[side]
                far = look.sides[OPPOSITE[side]]
                if self.problem.fit.misfit(near, far) == 0:
                    found.setdefault(near, set()).add(far)

    def _allowed_pairs(self, pairs: list[LookPair], side: int) -> list[LookPair]:
        """The pairs that the default rules allow, with the second look on `side` of the first."""
        if not self.problem.defaults:
            return pairs
        firsts = self._allowed_with_a_neighbour(side)
        seconds = self._allowed_with_a_neighbour(OPPOSITE[side])
        return [(first, second) for first, second in pairs if first in firsts and second in seconds]

    def _allowed_with_a_neighbour(self, side: int) -> set[Look]:
        """The looks that are allowed in at least one cell that has a neighbour on `side`."""
        looks: set[Look] = set()
        for cell in self.problem.zones.values():  # one cell stands for each zone
            is_on_rim = self.problem.board.rim(cell)[side]
            if not is_on_rim:
                looks.update(self.problem.allowed(cell))
        return looks

    def _as_array(self, pairs: list[LookPair]) -> Array:
        """The pairs as an array of shape (2, pairs), holding indices into `puzzle.looks`."""
        position = {look: number for number, look in enumerate(self.problem.puzzle.looks)}
        firsts = [position[first] for first, _ in pairs]
        seconds = [position[second] for _, second in pairs]
        return np.array([firsts, seconds], dtype=int)
