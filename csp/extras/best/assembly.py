"""A starting layout for damaged tiles: follow the most reliable matches, and guess at the gaps.

A *match* is a pair of looks that lie side by side in some block. Its *confidence* is higher the
further that block can be extended in all four directions, since a chance match seldom extends far.

The layout grows from one tile, always by the most confident match of a laid tile, as in Prim's
algorithm. The first tile's cell on the board is unknown. So the layout grows on an unbounded
plane, in any direction that still lets it fit the board.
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
from csp.cpsat.prune.blocks import Blocks
from csp.cpsat.prune.chains import reach
from csp.cpsat.prune.steps import Adjacency
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import image
from csp.jigsaw.tiles import Arrangement, Look

GUESS_EFFORT = 30_000  # (cell, look) pairs that are compared for one guess
# In a guess, a side that differs from its neighbour in fewer pixels than this counts in the look's
# favour, and a side that differs in more counts against it.
NEAR = 2
_QUARTER_TURN = Pose(turns=1, flipped=False)

# `matches[look, side][other]` is the confidence that `other` lies on that side of `look`.
Matches = dict[tuple[Look, int], dict[Look, float]]


def blocks_of(problem: Problem, watch: Watch) -> Blocks | None:
    """The puzzle's blocks, ignoring the user's rules; None if there are too many to list."""
    try:
        return Adjacency(problem.under(()), watch).blocks
    except LimitError:
        return None


def assemble(problem: Problem, blocks: Blocks | None, watch: Watch) -> tuple[Layout, set[int]]:
    """A layout that ignores the rules, and the ids of the tiles that were placed by a guess."""
    matches = {} if blocks is None else _matches(blocks, problem, watch)
    plane = _Plane(problem, matches)
    plane.lay((0, 0), _first_look(problem, matches))
    guessed = set()
    while len(plane.laid) < problem.board.area:
        watch.tick()
        move = plane.most_confident_move()
        if move is None:
            move = plane.guess(_effort_for_a_guess(problem, watch))
            guessed.add(move.look.tile)
        plane.lay(move.cell, move.look)
    return plane.layout(), guessed


def _effort_for_a_guess(problem: Problem, watch: Watch) -> int:
    """In the last third of its time, `--best` guesses at once: any layout is better than none."""
    is_time_short = not problem.match_seams and watch.remaining <= watch.elapsed / 2
    return 1 if is_time_short else GUESS_EFFORT


def _matches(blocks: Blocks, problem: Problem, watch: Watch) -> Matches:
    """The match at each seam of each block, with the confidence of the best block that has it."""
    looks = problem.puzzle.looks
    matches: Matches = defaultdict(dict)

    def record(look: Look, side: int, other: Look, confidence: float) -> None:
        known = matches[look, side]
        known[other] = max(confidence, known.get(other, 0))

    block_confidences = _confidences(blocks, problem.board, watch)
    for firsts, side, seconds in blocks.seams():
        seams = zip(firsts, seconds, block_confidences, strict=True)
        for first, second, confidence in watch.ticking(seams):
            record(looks[first], side, looks[second], confidence)
            record(looks[second], OPPOSITE[side], looks[first], confidence)
    return matches


def _confidences(blocks: Blocks, board: Size, watch: Watch) -> list[float]:
    """For each block, the product over its four sides of 1 + the longest chain of blocks beyond."""
    longest = max(board.rows, board.cols)
    factors = []
    for side in SIDES:
        chain_lengths = reach(blocks, side, endless=longest, watch=watch)
        factors.append(1.0 + np.minimum(chain_lengths, longest))
    products: list[float] = np.prod(factors, axis=0).tolist()
    return products


def _first_look(problem: Problem, matches: Matches) -> Look:
    """A look of the most confident match, or any look if there are no matches."""
    if not matches:
        return problem.puzzle.looks[0]
    top_confidence = {
        look_and_side: max(others.values()) for look_and_side, others in matches.items()
    }
    look, _ = max(top_confidence, key=lambda look_and_side: top_confidence[look_and_side])
    return look


class _Move(NamedTuple):
    """A look, and the cell to lay it in."""

    cell: Cell
    look: Look


class _Offer(NamedTuple):
    """A move that a match suggests. The heap pops the most confident, and on a tie the oldest."""

    negated_confidence: float  # negated because `heapq` pops the least item
    serial: int  # counts up with each offer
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
    """The growing layout. It starts at cell 0,0 of an unbounded grid, so rows may be negative."""

    def __init__(self, problem: Problem, matches: Matches) -> None:
        self.laid: Arrangement = {}
        self._problem = problem
        self._matches = matches
        self._unused = dict(problem.puzzle.looks_of)  # the tiles that are left, with their looks
        self._frontier: Counter[Cell] = Counter()  # how many laid cells each empty cell touches
        self._box = _Box()
        self._offers: list[_Offer] = []  # a heap
        self._serials = count()

    def lay(self, cell: Cell, look: Look) -> None:
        """Lay a look, and offer its matches to the empty cells around it."""
        self.laid[cell] = look
        self._box = self._box.including(cell)
        del self._unused[look.tile]
        self._frontier.pop(cell, None)
        for side, neighbour in _around(cell):
            if neighbour in self.laid:
                continue
            self._frontier[neighbour] += 1
            for other, confidence in self._matches.get((look, side), {}).items():
                heappush(self._offers, _Offer(-confidence, next(self._serials), neighbour, other))

    def most_confident_move(self) -> _Move | None:
        """Pop offers until one can still be laid, and return its move. None if no offer is left."""
        while self._offers:
            offer = heappop(self._offers)
            is_still_free = offer.cell not in self.laid and offer.look.tile in self._unused
            if is_still_free and self._has_room_for(offer.cell):
                return _Move(offer.cell, offer.look)
        return None

    def guess(self, effort: int) -> _Move:
        """The best fitting of about `effort` moves, in the cells with the most laid neighbours."""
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
        """The finished layout, given a quarter turn if it grew as, say, 5x3 for a 3x5 board."""
        size = self._box.size
        layout = size.in_rows(self.laid[cell].placement for cell in sorted(self.laid))
        if size == self._problem.board:
            return layout
        return image(self._problem.puzzle, layout, _QUARTER_TURN)

    def _costs(self, cell: Cell, looks: list[Look]) -> list[int]:
        """For each look in `cell`, the sum over laid neighbours of (differing pixels - `NEAR`)."""
        misfit = self._problem.fit.misfit
        costs = [0] * len(looks)
        for side, neighbour in _around(cell):
            if neighbour in self.laid:
                facing = self.laid[neighbour].sides[OPPOSITE[side]]
                for position, look in enumerate(looks):
                    costs[position] += misfit(look.sides[side], facing) - NEAR
        return costs

    def _has_room_for(self, cell: Cell) -> bool:
        """Whether the layout with this cell would still fit the board, upright or turned."""
        size = self._box.including(cell).size
        board = self._problem.board
        return min(size) <= min(board) and max(size) <= max(board)


def _around(cell: Cell) -> Iterator[tuple[int, Cell]]:
    """Each side of a cell on the plane, with the cell beyond it."""
    row, col = cell
    for side, (down, right) in enumerate(STEPS):
        yield side, (row + down, col + right)
