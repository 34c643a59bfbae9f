"""What the adjacency graph shows of a board, before any of the user's rules."""

from functools import cached_property, partial
from itertools import product

from csp.base.grid import EAST, NORTH, OPPOSITE, SOUTH, WEST, Cell, Size
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.prune.arcs import Candidates, consistent, meeting
from csp.jigsaw.prune.blocks import Block, block_shape, closed_blocks, overlapping, spans
from csp.jigsaw.prune.growth import grown, with_images
from csp.jigsaw.puzzle.graph import Neighbours, Partners, adjacency_graph, neighbours, partners

MOST_ENTRIES = 4_000_000  # that arc consistency is asked to sift, which takes seconds
MOST_PIECE_ENTRIES = 500_000  # colours close so many false blocks that sifting seldom pays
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
        found = grown(self.problem, self.partners, self.watch)
        if found is None or all(len(looks) == 1 for looks in found.values()):
            return found
        return consistent(found, partial(meeting, self.partners), self.problem.board, self.watch)

    @cached_property
    def from_any_corner(self) -> Candidates | None:
        return self.from_a_corner and with_images(self.problem, self.from_a_corner, self.watch)

    @cached_property
    def blocks(self) -> list[Block] | None:
        """None where they are too many to be of use."""
        shape = block_shape(self.problem.board)
        if shape.area == 1 or self.edge_count > DENSE * 4 * len(self.graph):
            return None
        east, south = neighbours(self.graph, self.problem.puzzle, self.watch)
        if self.problem.defaults:
            east, south = self._usable(east, EAST), self._usable(south, SOUTH)
        return closed_blocks(east, south, shape, self.watch)

    @cached_property
    def in_blocks(self) -> Candidates | None:
        """Each cell's looks by the blocks, or None where they are too many to help."""
        if self.blocks is None:
            return None
        board = self.problem.board
        shape = block_shape(board)
        grid = Size(board.rows - shape.rows + 1, board.cols - shape.cols + 1)
        placed = spans(self.blocks, grid, self.watch)
        most = MOST_ENTRIES if self.problem.puzzle.pixels else MOST_PIECE_ENTRIES
        if sum(span.area for span in placed) > most:
            return None
        blocks: dict[Cell, list[Block]] = {cell: [] for cell in grid.cells()}
        for span in self.watch.each(placed):
            for cell in span.cells():
                blocks[cell].append(span.block)
        if any(span.area > 1 for span in placed) or not all(blocks.values()):
            blocks = consistent(blocks, overlapping, grid, self.watch)
        candidates = {}
        for row, col in self.watch.each(board.cells()):
            # Any one position that covers the cell will do.
            top, left = min(row, grid.rows - 1), min(col, grid.cols - 1)
            index = (row - top) * shape.cols + col - left
            candidates[row, col] = list(dict.fromkeys(b.looks[index] for b in blocks[top, left]))
        return candidates

    def _usable(self, beyond: Neighbours, side: int) -> Neighbours:
        """The neighbours on a side, as far as the format's rules let such a seam exist."""
        problem, board = self.problem, self.problem.board
        cells = problem.zones.values()
        first, second = (
            {look for cell in cells if not board.rim(cell)[s] for look in problem.allowed(cell)}
            for s in (side, OPPOSITE[side])
        )
        return {a: [b for b in beyond[a] if b in second] if a in first else [] for a in beyond}
