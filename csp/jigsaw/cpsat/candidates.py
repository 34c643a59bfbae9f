"""From the adjacency graph to the looks that each cell can hold. No step may lose a layout.

1. Seams: looks grow outward from a corner tile; failing that, a look is kept where it is part of
   a closed block whose chains span the board.
2. Rules: a cell keeps the looks that its rules allow.
3. Arc consistency along the seams.
4. Anchor: of a layout's images under the problem's symmetries, keep one.
"""

from collections import Counter
from functools import cached_property, partial
from itertools import product

from csp import limits
from csp.grid import EAST, NORTH, OPPOSITE, SOUTH, WEST, Board, Cell
from csp.jigsaw.cpsat.blocks import Block, block_shape, closed_blocks, overlapping, spans
from csp.jigsaw.cpsat.consistency import Candidates, consistent, meeting
from csp.jigsaw.cpsat.growth import grown, with_images
from csp.jigsaw.graph import Neighbours, Partners, adjacency_graph, neighbours, partners
from csp.jigsaw.problem import Problem
from csp.jigsaw.tiles import Look
from csp.watch import Watch

MOST_ENTRIES = 4_000_000  # that arc consistency is asked to sift
MOST_PIECE_ENTRIES = 500_000  # colours close so many false blocks that sifting seldom pays
DENSE = 30  # graph edges a tile for each side; past it, nearly any four looks close a block


class Adjacency:
    """What the graph says before any of the user's rules; explanations reuse it for each try."""

    def __init__(self, problem: Problem, watch: Watch) -> None:
        watch.enter("graph")
        self.problem, self.watch = problem.unruled(), watch
        self.graph = adjacency_graph(problem.puzzle, problem.tolerance, watch)
        watch.figures["graph"] = {"tiles": len(self.graph), "edges": self.graph.number_of_edges()}

    @cached_property
    def partners(self) -> Partners:
        return partners(self.graph, self.problem.puzzle, self.watch)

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
    def neighbours(self) -> tuple[Neighbours, Neighbours] | None:
        """East and south of each look, as far as the format's rules let such a seam exist."""
        if self.graph.number_of_edges() > DENSE * 4 * len(self.graph):
            return None
        east, south = neighbours(self.graph, self.problem.puzzle, self.watch)
        if not self.problem.defaults:
            return east, south
        return self._usable(east, EAST), self._usable(south, SOUTH)

    @cached_property
    def blocks(self) -> list[Block] | None:
        shape = block_shape(self.problem.board)
        if shape.area == 1 or self.neighbours is None:
            return None
        return closed_blocks(*self.neighbours, shape, self.watch)

    @cached_property
    def in_blocks(self) -> Candidates | None:
        """Each cell's looks by the blocks, or None where they are too many to help."""
        if self.blocks is None:
            return None
        board = self.problem.board
        shape = block_shape(board)
        grid = Board(board.rows - shape.rows + 1, board.cols - shape.cols + 1)
        placed = spans(self.blocks, grid, self.watch)
        most = MOST_PIECE_ENTRIES if self.problem.puzzle.kind == "pieces" else MOST_ENTRIES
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
        problem, board = self.problem, self.problem.board
        kinds = problem.kinds.values()
        first, second = (
            {look for cell in kinds if not board.rim(cell)[s] for look in problem.allowed(cell)}
            for s in (side, OPPOSITE[side])
        )
        return {a: [b for b in beyond[a] if b in second] if a in first else [] for a in beyond}


def unpruned(problem: Problem) -> Candidates:
    looks = problem.puzzle.looks
    limits.CANDIDATES._replace(advice="leave pruning on").check(problem.board.area * len(looks))
    return dict.fromkeys(problem.board.cells(), looks)


def allowed(problem: Problem, watch: Watch) -> Candidates:
    """Step 2 alone, for when seams need not match."""
    candidates = {cell: problem.allowed(cell) for cell in watch.each(problem.board.cells())}
    entries = sum(map(len, candidates.values()))
    if entries > MOST_ENTRIES:
        limits.CANDIDATES.check(entries)
    return candidates


def pruned(problem: Problem, adjacency: Adjacency, watch: Watch) -> Candidates:
    watch.enter("prune")
    board, meets = problem.board, partial(meeting, adjacency.partners)
    agreeing = partial(consistent, supported=meets, board=board, watch=watch, wrap=problem.wrap)
    has_grown = not problem.wrap and adjacency.from_a_corner is not None
    is_anchored = has_grown and problem.symmetries == board.symmetries
    if has_grown:
        by_seams = adjacency.from_a_corner if is_anchored else adjacency.from_any_corner
    else:
        by_seams = adjacency.in_blocks
    if by_seams is None:
        candidates = agreeing(allowed(problem, watch))
    else:
        candidates = {c: problem.allowed_of(c, looks) for c, looks in watch.each(by_seams.items())}
        lost = [cell for cell in by_seams if len(candidates[cell]) < len(by_seams[cell])]
        # Blocks know nothing of the seams that a torus adds.
        candidates = agreeing(candidates, changed=None if problem.wrap else lost)
    if is_anchored:
        return candidates
    anchored = _anchored(problem, candidates)
    return agreeing(candidates | anchored, changed=anchored)


def seam_partners(problem: Problem, adjacency: Adjacency) -> Partners:
    """The graph's partners, and on a torus one cell thick, those that a tile finds in itself."""
    if not problem.wrap or min(problem.board) > 1:
        return adjacency.partners
    meets = {label: set(others) for label, others in adjacency.partners.items()}
    for look, side in product(problem.puzzle.looks, (NORTH, WEST)):
        one, other = look.sides[side], look.sides[OPPOSITE[side]]
        if one == other or (problem.tolerance and (one ^ other).bit_count() <= problem.tolerance):
            meets.setdefault(one, set()).add(other)
    return meets


def _anchored(problem: Problem, candidates: Candidates) -> Candidates:
    """The cells that change when one tile keeps only the first of each set of symmetric places."""
    places = Counter(look.tile for looks in candidates.values() for look in looks)
    if len(problem.symmetries) == 1 or not places:
        return {}
    # A spare anchor does no harm: its layouts merely keep all their images.
    # Of equals a central one is taken, so that its other images all die out in one wave.
    board = problem.board
    central = {look.tile for look in candidates[board.rows // 2, board.cols // 2]}
    anchor = min(places, key=lambda tile: (places[tile], tile not in central))
    tile = problem.puzzle.by_id[anchor]

    def is_first(cell: Cell, look: Look) -> bool:
        return all(
            (cell, look.placement)
            <= (board.moved(cell, pose), tile.placed(look.poses[0].then(pose)))
            for pose in problem.symmetries
        )

    return {
        cell: [look for look in looks if look.tile != anchor or is_first(cell, look)]
        for cell, looks in candidates.items()
        if any(look.tile == anchor for look in looks)
    }
