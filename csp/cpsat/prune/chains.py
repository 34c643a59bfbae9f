"""Work out where each block can lie, from the chains of blocks that lead away from it.

    A B C D     The block AB/EF overlaps BC/FG, which overlaps CD/GH. So a chain of two blocks
    E F G H     leads east from AB/EF. If no such chain is longer, at most two columns of the
                board can lie east of AB/EF.

A block's *place* is the cell of its top left look. The places form a grid that is one row and one
column smaller than the board. The arrays are as in `blocks.py`.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from csp.base.grid import OPPOSITE, SIDES, Cell, Size
from csp.base.watch import Watch
from csp.cpsat.prune.arcs import Revise, consistent
from csp.cpsat.prune.blocks import Array, Blocks, nested_ranges


def looks_by_cell(blocks: Blocks, board: Size, most: int, watch: Watch) -> dict[Cell, Array] | None:
    """The looks that each cell can hold, as indices into `puzzle.looks`.

    Gives None if there are more than `most` pairs of a block and a place that it could take.
    """
    places = Size(board.rows - blocks.size.rows + 1, board.cols - blocks.size.cols + 1)
    leeway = _leeway(blocks, places, watch)
    if leeway.areas.sum() > most:
        return None
    blocks_at = _blocks_by_place(leeway, places)

    # Skip arc consistency if the chains have already fixed the place of every block. But if a place
    # has no block, there is no layout, and arc consistency shows that by emptying every place.
    some_block_has_a_choice = leeway.areas.max(initial=0) > 1
    some_place_is_empty = any(len(found) == 0 for found in blocks_at.values())
    if some_block_has_a_choice or some_place_is_empty:
        blocks_at = consistent(blocks_at, _revise_by_overlaps(blocks), places, watch)

    return {
        cell: _looks_in(cell, blocks, blocks_at, places) for cell in watch.ticking(board.cells())
    }


def reach(blocks: Blocks, side: int, endless: int, watch: Watch) -> Array:
    """For each block, the length of the longest chain of blocks beyond a side.

    These are longest paths, measured in topological order by Kahn's algorithm. A block is measured
    once all the blocks that could follow it have been, so wave n holds those whose longest chain
    is n. A block that leads into a cycle is never measured, and gets the length `endless`.
    """
    # A block's front is its overlap on `side`. Block B can follow A if B's back is A's front.
    fronts = blocks.overlaps[side].tolist()
    backs = blocks.overlaps[OPPOSITE[side]].tolist()
    unmeasured_with_back = Counter(backs)
    blocks_with_front = defaultdict(list)
    for block, front in enumerate(fronts):
        blocks_with_front[front].append(block)

    lengths = np.full(len(fronts), endless)
    wave = [block for block, front in enumerate(fronts) if front not in unmeasured_with_back]
    length = 0
    while wave:
        watch.tick()
        lengths[wave] = length
        next_wave: list[int] = []
        for block in wave:
            back = backs[block]
            unmeasured_with_back[back] -= 1
            if unmeasured_with_back[back] == 0:
                next_wave += blocks_with_front.get(back, ())
        wave = next_wave
        length += 1
    return lengths


class _Leeway(NamedTuple):
    """For each block, the rectangle of places in which it can lie. Each array is [block]."""

    top: Array
    left: Array
    width: Array
    areas: Array  # width times height; 0 if the block can lie nowhere


def _leeway(blocks: Blocks, places: Size, watch: Watch) -> _Leeway:
    """A block needs a chain that reaches from its place to the rim, on each of its sides."""
    endless = max(places.rows, places.cols)
    north, east, south, west = (reach(blocks, side, endless, watch) for side in SIDES)
    top, height = _span(north, south, places.rows)
    left, width = _span(west, east, places.cols)
    return _Leeway(top, left, width, height * width)


def _span(reach_before: Array, reach_after: Array, positions: int) -> tuple[Array, Array]:
    """Along one axis, the first position that each block can take, and how many it can take.

    Say that the positions are 0 to 4, and a block has chains of 3 before it and 2 after it. Then it
    can take position 2 or 3, so the result is (2, 2).
    """
    highest = positions - 1
    first = np.maximum(highest - reach_after, 0)
    last = np.minimum(reach_before, highest)
    return first, np.maximum(last - first + 1, 0)


def _blocks_by_place(leeway: _Leeway, places: Size) -> dict[Cell, Array]:
    """Turn each block's rectangle of places into each place's array of blocks."""
    # There is one entry for each block and each place in its leeway. These arrays are [entry].
    block, within_leeway = nested_ranges(leeway.areas)
    down, right = np.divmod(within_leeway, leeway.width[block])
    place = (leeway.top[block] + down) * places.cols + (leeway.left[block] + right)
    # This speeds up the sort below: NumPy's stable sort of 16-bit integers is a radix sort.
    # `limits.TILES` ensures that every place's number fits.
    place = place.astype(np.uint16)

    # Sort the entries by place, and cut them where each place's entries end.
    sorted_blocks = block[place.argsort(kind="stable")]
    ends = np.bincount(place, minlength=places.area).cumsum()
    return dict(zip(places.cells(), np.split(sorted_blocks, ends[:-1]), strict=True))


def _revise_by_overlaps(blocks: Blocks) -> Revise[Array]:
    """Make the `Revise` for blocks: a block supports a neighbour that shares its overlap."""
    # All calls share this table, [overlap]: clearing a few entries is quicker than allocating.
    is_offered = np.zeros(blocks.overlaps.max(initial=0) + 1, bool)

    def revise(here: Array, side: int, there: Array) -> Array:
        offered = blocks.overlaps[side].take(here)
        needed = blocks.overlaps[OPPOSITE[side]].take(there)
        is_offered[offered] = True
        supported = there.compress(is_offered.take(needed))
        is_offered[offered] = False
        return supported

    return revise


def _looks_in(cell: Cell, blocks: Blocks, blocks_at: dict[Cell, Array], places: Size) -> Array:
    """The looks that blocks can put in a cell, read from one of the places that cover the cell."""
    row, col = cell
    top = min(row, places.rows - 1)
    left = min(col, places.cols - 1)
    index_in_block = (row - top) * blocks.size.cols + (col - left)
    return np.unique(blocks.looks[index_in_block, blocks_at[top, left]])
