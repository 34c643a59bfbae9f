"""A start for damaged tiles: join what the graph is sure of, and bridge the gaps by near matches.

The picture grows on an open plane, and may spread any way that still lets it fit the board.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush, nsmallest
from itertools import count, islice

import numpy as np

from csp.base.errors import LimitError
from csp.base.grid import OPPOSITE, SIDES, STEPS, TURNS, Cell, Layout, Size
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

# For a look and one of its sides, the looks that can lie there, and how sure each is.
Links = dict[tuple[Look, int], dict[Look, float]]


def blocks_of(problem: Problem, watch: Watch) -> Blocks | None:
    try:
        return Adjacency(problem.under(()), watch).blocks
    except LimitError:
        return None


def assembled_mismatches(problem: Problem, watch: Watch) -> int:
    layout, _ = assemble(problem, blocks_of(problem, watch), watch)
    return len(broken_seams(problem, layout))


def assemble(problem: Problem, blocks: Blocks | None, watch: Watch) -> tuple[Layout, set[int]]:
    """A layout, heedless of the rules, and the tiles whose place in it is a guess."""
    links = _links(blocks, problem, watch) if blocks else {}
    surest = max(links, key=lambda end: max(links[end].values()), default=None)
    plane, guessed = _Plane(problem, links), set()
    plane.lay((0, 0), surest[0] if surest else problem.puzzle.looks[0])
    while len(plane.laid) < problem.board.area:
        watch.tick()
        if (move := plane.sure_move()) is None:
            # When time is short, any tile will do: a poor layout is better than none.
            move = plane.guess(GUESS_EFFORT if watch.remaining > watch.elapsed / 2 else 1)
            guessed.add(move[1].tile)
        plane.lay(*move)
    layout = plane.extent().in_rows(plane.laid[cell].placement for cell in sorted(plane.laid))
    upright = plane.extent() == problem.board
    return layout if upright else image(problem.puzzle, layout, TURNS[1]), guessed


def _links(blocks: Blocks, problem: Problem, watch: Watch) -> Links:
    """A seam is as sure as its surest block: one with long chains on as many sides as can be."""
    looks, longest = problem.puzzle.looks, max(problem.board)
    sureness = np.prod(
        [1.0 + reach(blocks, side, longest, watch).clip(0, longest) for side in SIDES], 0
    )
    links: Links = defaultdict(dict)
    for firsts, side, seconds in blocks.seams():
        for a, b, sure in watch.each(zip(firsts, seconds, sureness.tolist(), strict=True)):
            for here, direction, there in (
                (looks[a], side, looks[b]),
                (looks[b], OPPOSITE[side], looks[a]),
            ):
                links[here, direction][there] = max(sure, links[here, direction].get(there, 0))
    return links


class _Plane:
    def __init__(self, problem: Problem, links: Links) -> None:
        self.board, self.links, self.misfit = problem.board, links, problem.fit.misfit
        self.laid: Arrangement = {}
        self.left = dict(problem.puzzle.looks_of)
        self.frontier: dict[Cell, int] = {}  # empty cells, with how many neighbours are laid
        self.box = (0, 0, 0, 0)
        self.offers: list[tuple[float, int, Cell, Look]] = []
        self.serial = count()

    def lay(self, cell: Cell, look: Look) -> None:
        self.laid[cell], self.box = look, self.box_with(cell)
        del self.left[look.tile]
        self.frontier.pop(cell, None)
        for side, neighbour in _around(cell):
            if neighbour not in self.laid:
                self.frontier[neighbour] = self.frontier.get(neighbour, 0) + 1
                for other, sure in self.links.get((look, side), {}).items():
                    heappush(self.offers, (-sure, next(self.serial), neighbour, other))

    def sure_move(self) -> tuple[Cell, Look] | None:
        while self.offers:
            _, _, cell, look = heappop(self.offers)
            if cell not in self.laid and look.tile in self.left and self.fits(cell):
                return cell, look
        return None

    def guess(self, effort: int) -> tuple[Cell, Look]:
        """The cell and look with the most neighbours and the fewest pixels that differ."""
        looks = list(islice((look for looks in self.left.values() for look in looks), effort))
        cells = [cell for cell in self.frontier if self.fits(cell)]
        moves = []
        for cell in nsmallest(max(1, effort // len(looks)), cells, key=lambda c: -self.frontier[c]):
            costs = [0] * len(looks)
            for side, neighbour in _around(cell):
                if neighbour in self.laid:
                    label = self.laid[neighbour].sides[OPPOSITE[side]]
                    pixels = (self.misfit(look.sides[side], label) for look in looks)
                    costs = [cost + n - NEAR for cost, n in zip(costs, pixels, strict=True)]
            moves.append((min(costs), cell, costs.index(min(costs))))
        _, cell, index = min(moves)
        return cell, looks[index]

    def box_with(self, cell: Cell) -> tuple[int, int, int, int]:
        (top, left, bottom, right), (row, col) = self.box, cell
        return min(top, row), min(left, col), max(bottom, row), max(right, col)

    def extent(self, cell: Cell = (0, 0)) -> Size:
        top, left, bottom, right = self.box_with(cell)
        return Size(bottom - top + 1, right - left + 1)

    def fits(self, cell: Cell) -> bool:
        extent = self.extent(cell)
        return min(extent) <= min(self.board) and max(extent) <= max(self.board)


def _around(cell: Cell) -> Iterator[tuple[int, Cell]]:
    return ((side, (cell[0] + down, cell[1] + right)) for side, (down, right) in enumerate(STEPS))
