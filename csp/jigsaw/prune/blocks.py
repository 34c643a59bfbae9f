"""Closed blocks: four looks that fit together two by two.

A true seam lies on a 4-cycle of the adjacency graph, and a chance match seldom does. Blocks
chain by overlapping, and how far a block's chains reach each way tells where it can lie. On a
board of one row or column, a block is a pair.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice, product
from math import inf
from typing import NamedTuple

from csp.base.grid import OPPOSITE, SIDES, Cell, Size
from csp.base.watch import Watch
from csp.jigsaw.puzzle.graph import Neighbours
from csp.jigsaw.puzzle.tiles import Look

# Past these, sides are so alike that blocks cost more than they could prune.
MOST_TRIES = 10_000_000
MOST_FALSE_BLOCKS = 60_000
MOST_BLOCKS_A_LOOK = 8  # on a large board; a 40x40 of random 10-pixel edges has 6


class Block(NamedTuple):
    looks: tuple[Look, ...]  # in reading order
    sides: tuple[Hashable, ...]  # the looks along each side; neighbouring blocks share them


class Span(NamedTuple):
    """The rows and columns in which a block's top left can lie."""

    block: Block
    rows: range
    cols: range

    @property
    def area(self) -> int:
        return len(self.rows) * len(self.cols)

    def cells(self) -> Iterator[Cell]:
        return product(self.rows, self.cols)


def block_shape(board: Size) -> Size:
    return Size(min(board.rows, 2), min(board.cols, 2))


def closed_blocks(
    east: Neighbours, south: Neighbours, shape: Size, watch: Watch
) -> list[Block] | None:
    """All blocks of a shape, or None if there are too many to be of use."""
    if shape.rows == 1:
        blocks = (Block((a, b), (None, b, None, a)) for a in watch.each(east) for b in east[a])
    elif shape.cols == 1:
        blocks = (Block((a, b), (a, None, b, None)) for a in watch.each(south) for b in south[a])
    elif sum(len(east[a]) * len(south[a]) for a in east) > MOST_TRIES:
        return None
    else:
        blocks = (
            Block((a, b, c, d), ((a, b), (b, d), (c, d), (a, c)))
            for a, b, c, d in _squares(east, south, watch)
        )
    most = max(len(east) + MOST_FALSE_BLOCKS, len(east) * MOST_BLOCKS_A_LOOK)
    found = list(islice(blocks, most + 1))
    return found if len(found) <= most else None


def _squares(east: Neighbours, south: Neighbours, watch: Watch) -> Iterator[tuple[Look, ...]]:
    for a in watch.each(east):
        above = defaultdict(list)  # for each look, those east of `a` that it can lie under
        for b in east[a]:
            for d in south[b]:
                above[d].append(b)
        for c in south[a]:
            for d in east[c]:
                if d in above and d.tile != a.tile:
                    yield from ((a, b, c, d) for b in above[d] if b.tile != c.tile)


def overlapping(here: list[Block], side: int, there: list[Block]) -> list[Block]:
    """The blocks there that share their looks along a side with a block here."""
    shown, facing = {block.sides[side] for block in here}, OPPOSITE[side]
    return [block for block in there if block.sides[facing] in shown]


def spans(blocks: Sequence[Block], grid: Size, watch: Watch) -> list[Span]:
    """Where each block can lie on a grid of block positions; blocks that fit nowhere are gone."""
    last_row, last_col = grid.rows - 1, grid.cols - 1
    reaches = (reach(blocks, side, watch) for side in SIDES)
    placed = (
        Span(block, _between(north, south, last_row), _between(west, east, last_col))
        for block, north, east, south, west in zip(blocks, *reaches, strict=True)
    )
    return [span for span in watch.each(placed) if span.rows and span.cols]


def _between(before: float, after: float, last: int) -> range:
    """The places on a line that need at most `before` steps back and `after` steps on."""
    return range(int(max(0, last - after)), int(min(last, before)) + 1)


def reach(blocks: Sequence[Block], side: int, watch: Watch) -> list[float]:
    """For each block, the longest chain of blocks beyond a side; endless if it meets a cycle."""
    heads = [block.sides[side] for block in blocks]
    tails = [block.sides[OPPOSITE[side]] for block in blocks]
    unmeasured = Counter(tails)
    ending_at = defaultdict(list)
    for index, head in enumerate(heads):
        ending_at[head].append(index)
    lengths = [inf] * len(blocks)
    wave, length = [index for index, head in enumerate(heads) if head not in unmeasured], 0
    while wave:
        watch.tick()
        following: list[int] = []
        for index in wave:
            lengths[index] = length
            tail = tails[index]
            unmeasured[tail] = left = unmeasured[tail] - 1
            if not left:
                following += ending_at.get(tail, ())
        wave, length = following, length + 1
    return lengths
