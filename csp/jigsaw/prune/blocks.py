"""Closed blocks: four looks that fit together two by two.

A true seam lies on a 4-cycle of the adjacency graph, and a chance match seldom does. Blocks
chain by overlapping, and how far a block's chains reach each way tells where it can lie. On a
board of one row or column, a block is a pair.
"""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from csp.base.grid import OPPOSITE, SIDES, Cell, Size
from csp.base.watch import Watch
from csp.jigsaw.prune.arcs import consistent

Array = NDArray[Any]

# Past these, sides are so alike that blocks cost more than they could prune.
MOST_TRIES = 625_000  # in one batch
MOST_FALSE_BLOCKS = 60_000
MOST_BLOCKS_A_LOOK = 8  # on a large board; a 40x40 of random 10-pixel edges has 6
BATCHES = 8  # of top left looks; taken all at once, they cost that 40x40 190 MiB more


class Blocks(NamedTuple):
    shape: Size
    looks: Array  # [place in reading order, block]: a look, by its position in the puzzle's list
    sides: Array  # [side, block]: a number for the looks along it, which a neighbour shares

    def seams(self) -> list[tuple[Array, int, Array]]:
        """For each seam within the shape: each block's first look, the side, and its second."""
        looks = dict(zip(self.shape.cells(), self.looks, strict=True))
        return [(looks[first], side, looks[second]) for first, side, second in self.shape.seams()]


def closed_blocks(east: Array, south: Array, tiles: Array, board: Size) -> Blocks | None:
    """From the pairs of looks that fit, and each look's tile. None if too many to be of use."""
    shape, count = Size(min(board.rows, 2), min(board.cols, 2)), len(tiles)
    if shape.area == 2:
        first, second = looks = east if shape.rows == 1 else south
        nothing = np.zeros_like(first)
        sides = (
            [nothing, second, nothing, first]
            if shape.rows == 1
            else [first, nothing, second, nothing]
        )
        return Blocks(shape, looks, np.array(sides))
    batches = []
    for batch in range(BATCHES):
        # Two ways from the top left look to the bottom right: east and south, or south and east.
        over = _chained(east[:, east[0] % BATCHES == batch], south)
        under = _chained(south[:, south[0] % BATCHES == batch], east)
        if over is None or under is None:
            return None
        closed = _equal(over[0] * count + over[2], under[0] * count + under[2])
        if closed is None:
            return None
        batches.append([*over[:, closed[0]], under[1, closed[1]]])
    a, b, d, c = np.concatenate(batches, axis=1)
    a, b, c, d = looks = np.array([a, b, c, d])[:, (tiles[a] != tiles[d]) & (tiles[b] != tiles[c])]
    if len(a) > max(count + MOST_FALSE_BLOCKS, count * MOST_BLOCKS_A_LOOK):
        return None
    _, numbers = np.unique(np.array([a, b, c, a]) * count + [b, d, d, c], return_inverse=True)
    return Blocks(shape, looks, numbers.reshape(4, -1))


def _chained(pairs: Array, more: Array) -> Array | None:
    found = _equal(pairs[1], more[0])
    return found and np.array([*pairs[:, found[0]], more[1, found[1]]])


def _equal(left: Array, right: Array) -> tuple[Array, Array] | None:
    """All pairs of positions at which two arrays have the same number, unless they are too many."""
    order = right.argsort(kind="stable")
    starts, stops = right[order].searchsorted(left), right[order].searchsorted(left, "right")
    if (stops - starts).sum() > MOST_TRIES:
        return None
    which, step = _counting_up(stops - starts)
    return which, order[starts[which] + step]


def _counting_up(counts: Array) -> tuple[Array, Array]:
    """Each position as often as its count says, and beside it 0, 1, 2 and so on."""
    which = np.repeat(np.arange(len(counts)), counts)
    return which, np.arange(len(which)) - (counts.cumsum() - counts)[which]


def looks_by_cell(blocks: Blocks, board: Size, most: int, watch: Watch) -> dict[Cell, Array] | None:
    """What each cell can hold. None if the blocks have more than so many places in all."""
    grid = Size(board.rows - blocks.shape.rows + 1, board.cols - blocks.shape.cols + 1)
    north, east, south, west = (reach(blocks, side, max(grid), watch) for side in SIDES)
    top, left = np.maximum(0, grid.rows - 1 - south), np.maximum(0, grid.cols - 1 - east)
    tall = np.maximum(0, np.minimum(north, grid.rows - 1) + 1 - top)
    wide = np.maximum(0, np.minimum(west, grid.cols - 1) + 1 - left)
    if (tall * wide).sum() > most:
        return None
    block, step = _counting_up(tall * wide)
    down, right = np.divmod(step, wide[block])
    places = ((top[block] + down) * grid.cols + left[block] + right).astype(np.uint16)
    ends = np.bincount(places, minlength=grid.area).cumsum()[:-1]
    domains = dict(
        zip(grid.cells(), np.split(block[places.argsort(kind="stable")], ends), strict=True)
    )
    is_shown = np.zeros(blocks.sides.max(initial=0) + 1, bool)

    def overlapping(here: Array, side: int, there: Array) -> Array:
        is_shown[shown := blocks.sides[side].take(here)] = True
        kept = there.compress(is_shown.take(blocks.sides[OPPOSITE[side]].take(there)))
        is_shown[shown] = False
        return kept

    if step.any() or not all(map(len, domains.values())):  # or each block has its one place
        domains = consistent(domains, overlapping, grid, watch)
    found = {}
    for row, col in watch.each(board.cells()):
        at = min(row, grid.rows - 1), min(col, grid.cols - 1)  # any place that covers the cell
        place = (row - at[0]) * blocks.shape.cols + col - at[1]
        found[row, col] = np.unique(blocks.looks[place, domains[at]])
    return found


def reach(blocks: Blocks, side: int, endless: int, watch: Watch) -> Array:
    """For each block, the longest chain of blocks beyond a side; `endless` if it meets a cycle."""
    heads, tails = blocks.sides[side].tolist(), blocks.sides[OPPOSITE[side]].tolist()
    unmeasured = Counter(tails)
    ending_at = defaultdict(list)
    for index, head in enumerate(heads):
        ending_at[head].append(index)
    lengths = np.full(len(heads), endless)
    wave, length = [index for index, head in enumerate(heads) if head not in unmeasured], 0
    while wave:
        watch.tick()
        lengths[wave] = length
        following: list[int] = []
        for index in wave:
            tail = tails[index]
            unmeasured[tail] = left = unmeasured[tail] - 1
            if not left:
                following += ending_at.get(tail, ())
        wave, length = following, length + 1
    return lengths
