"""A start for damaged tiles: join what the graph is sure of, and bridge the gaps by near matches.

The picture grows from one tile, always by the surest link to what is laid, as a spanning tree grows
in Prim's algorithm. Nobody knows where on the board that first tile belongs. So the picture grows
on an open plane, and may spread in any direction that still lets it fit the board.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush, nlargest
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np

from csp.base.errors import LimitError
from csp.base.grid import OPPOSITE, SIDES, STEPS, Cell, Layout, Pose, Size
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.prune.adjacency import Adjacency
from csp.jigsaw.prune.blocks import Blocks
from csp.jigsaw.prune.chains import reach
from csp.jigsaw.puzzle.symmetry import image
from csp.jigsaw.puzzle.tiles import Arrangement, Look
from csp.jigsaw.verifier import broken_seams

GUESS_EFFORT = 30_000  # pairs of a cell and a look that are weighed for one guess
NEAR = 2  # pixels: a neighbour that differs by fewer speaks for a look, and by more against it
_QUARTER_TURN = Pose(turns=1, flipped=False)

# For a look and one of its sides, the looks that some block puts there, and how sure each is.
Links = dict[tuple[Look, int], dict[Look, float]]


def blocks_of(problem: Problem, watch: Watch) -> Blocks | None:
    """The closed blocks under none of the user's rules, or None if they are too many."""
    try:
        return Adjacency(problem.under(()), watch).blocks
    except LimitError:
        return None


def assembled_mismatches(problem: Problem, watch: Watch) -> int:
    """How many seams an assembled layout breaks, which shows how well the tiles suit the board."""
    layout, _ = assemble(problem, blocks_of(problem, watch), watch)
    return len(broken_seams(problem, layout))


def assemble(problem: Problem, blocks: Blocks | None, watch: Watch) -> tuple[Layout, set[int]]:
    """A layout, heedless of the rules, and the tiles whose place in it is a guess."""
    links = {} if blocks is None else _links(blocks, problem, watch)
    plane = _Plane(problem, links)
    plane.lay((0, 0), _first_look(problem, links))
    guessed = set()
    while len(plane.laid) < problem.board.area:
        watch.tick()
        move = plane.surest_move()
        if move is None:
            move = plane.guess(_effort_for_a_guess(watch))
            guessed.add(move.look.tile)
        plane.lay(move.cell, move.look)
    return plane.layout(), guessed


def _effort_for_a_guess(watch: Watch) -> int:
    """In the last third of the time any tile will do, since a poor layout is better than none."""
    is_time_short = watch.remaining <= watch.elapsed / 2
    return 1 if is_time_short else GUESS_EFFORT


def _links(blocks: Blocks, problem: Problem, watch: Watch) -> Links:
    """Link the two looks of each seam of each block. A link is as sure as its surest block."""
    looks = problem.puzzle.looks
    links: Links = defaultdict(dict)

    def link(look: Look, side: int, other: Look, sureness: float) -> None:
        known = links[look, side]
        known[other] = max(sureness, known.get(other, 0))

    sureness_of_blocks = _sureness(blocks, problem.board, watch)
    for firsts, side, seconds in blocks.seams():
        seams = zip(firsts, seconds, sureness_of_blocks, strict=True)
        for first, second, sureness in watch.ticking(seams):
            link(looks[first], side, looks[second], sureness)
            link(looks[second], OPPOSITE[side], looks[first], sureness)
    return links


def _sureness(blocks: Blocks, board: Size, watch: Watch) -> list[float]:
    """For each block, a product that is greatest when long chains lead from all its four sides."""
    longest = max(board.rows, board.cols)
    factors = []
    for side in SIDES:
        chain_lengths = reach(blocks, side, endless=longest, watch=watch)
        factors.append(1.0 + np.minimum(chain_lengths, longest))
    products: list[float] = np.prod(factors, axis=0).tolist()
    return products


def _first_look(problem: Problem, links: Links) -> Look:
    """The look that has the surest link of all; or any look, if there are no links."""
    if not links:
        return problem.puzzle.looks[0]
    best_sureness = {end: max(others.values()) for end, others in links.items()}
    look, _ = max(best_sureness, key=lambda end: best_sureness[end])
    return look


class _Move(NamedTuple):
    """A look, and the cell to lay it in."""

    cell: Cell
    look: Look


class _Offer(NamedTuple):
    """A move that a link suggests. A heap gives the surest first, and of equals the oldest."""

    doubt: float  # the link's sureness, negated
    serial: int
    cell: Cell
    look: Look


class _Box(NamedTuple):
    """The first and last rows and columns that are in use on the plane."""

    top: int = 0
    left: int = 0
    bottom: int = 0
    right: int = 0

    @property
    def size(self) -> Size:
        return Size(self.bottom - self.top + 1, self.right - self.left + 1)

    def including(self, cell: Cell) -> "_Box":
        row, col = cell
        return _Box(
            min(self.top, row), min(self.left, col), max(self.bottom, row), max(self.right, col)
        )


class _Plane:
    """A picture as it grows from cell 0,0 on an endless grid, where rows may be negative too."""

    def __init__(self, problem: Problem, links: Links) -> None:
        self.laid: Arrangement = {}
        self._problem = problem
        self._links = links
        self._unused = dict(problem.puzzle.looks_of)  # the tiles that are left, with their looks
        self._frontier: Counter[Cell] = Counter()  # empty cells, and how many laid ones they touch
        self._box = _Box()
        self._offers: list[_Offer] = []  # a heap
        self._serials = count()

    def lay(self, cell: Cell, look: Look) -> None:
        """Lay a look, and offer its links to the empty cells around it."""
        self.laid[cell] = look
        self._box = self._box.including(cell)
        del self._unused[look.tile]
        self._frontier.pop(cell, None)
        for side, neighbour in _around(cell):
            if neighbour in self.laid:
                continue
            self._frontier[neighbour] += 1
            for other, sureness in self._links.get((look, side), {}).items():
                heappush(self._offers, _Offer(-sureness, next(self._serials), neighbour, other))

    def surest_move(self) -> _Move | None:
        """The surest of the offers that can still be taken. Those that cannot are thrown away."""
        while self._offers:
            offer = heappop(self._offers)
            is_still_free = offer.cell not in self.laid and offer.look.tile in self._unused
            if is_still_free and self._has_room_for(offer.cell):
                return _Move(offer.cell, offer.look)
        return None

    def guess(self, effort: int) -> _Move:
        """The cheapest of about `effort` moves, in the cells with the most laid neighbours."""
        unused_looks = chain.from_iterable(self._unused.values())
        looks = list(islice(unused_looks, effort))
        open_cells = [cell for cell in self._frontier if self._has_room_for(cell)]
        cell_count = max(1, effort // len(looks))
        cells = nlargest(cell_count, open_cells, key=lambda cell: self._frontier[cell])

        best_of_each_cell = []
        for cell in cells:
            costs = self._costs(cell, looks)
            least = min(costs)
            best_of_each_cell.append((least, cell, looks[costs.index(least)]))
        _, cell, look = min(best_of_each_cell)
        return _Move(cell, look)

    def layout(self) -> Layout:
        """The finished picture, which is turned if it has grown across the board's direction."""
        size = self._box.size
        layout = size.in_rows(self.laid[cell].placement for cell in sorted(self.laid))
        if size == self._problem.board:
            return layout
        return image(self._problem.puzzle, layout, _QUARTER_TURN)

    def _costs(self, cell: Cell, looks: list[Look]) -> list[int]:
        """For each look, the pixels that would differ in a cell, less `NEAR` for each neighbour."""
        misfit = self._problem.fit.misfit
        costs = [0] * len(looks)
        for side, neighbour in _around(cell):
            if neighbour in self.laid:
                facing = self.laid[neighbour].sides[OPPOSITE[side]]
                for position, look in enumerate(looks):
                    costs[position] += misfit(look.sides[side], facing) - NEAR
        return costs

    def _has_room_for(self, cell: Cell) -> bool:
        """Whether the picture with this cell would still fit the board, upright or turned."""
        size = self._box.including(cell).size
        board = self._problem.board
        return min(size) <= min(board) and max(size) <= max(board)


def _around(cell: Cell) -> Iterator[tuple[int, Cell]]:
    """Each side of a cell on the plane, with the cell beyond it."""
    row, col = cell
    for side, (down, right) in enumerate(STEPS):
        yield side, (row + down, col + right)
