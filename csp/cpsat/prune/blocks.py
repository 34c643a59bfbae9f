"""Find the blocks, which are four looks that fit together as a 2x2 square, and where each can lie.

    top_left ------ top_right
        |               |
    bottom_left -- bottom_right

A true seam lies on such a 4-cycle of the adjacency graph, and a chance match seldom does. A block
is closed by two paths from its top left to its bottom right: one goes east and then south, and the
other south and then east. On a board of one row or column, a block is just a pair of looks.

    A B C D     The block AB/EF overlaps BC/FG, which overlaps CD/GH. So a chain of two blocks
    E F G H     leads east from AB/EF. If no such chain is longer, at most two columns of the
                board can lie east of AB/EF.

A block's *place* is the cell of its top left look. The places form a grid that is one row and one
column smaller than the board.

In these arrays a look is its position in `puzzle.looks`. A comment such as `[cell, block]` names
an array's axes. There a `cell` is one of a block's own, numbered in reading order.
"""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from csp.base.grid import OPPOSITE, SIDES, Cell, Size
from csp.base.watch import Watch
from csp.cpsat.prune.arcs import Revise, consistent

# Above these limits, sides are so alike that finding blocks costs more than their pruning saves.
MOST_MATCHES = 625_000  # the pairs that one call of `matching_positions` may give
# A puzzle has about one true block per look. The looser of the next two limits applies.
MOST_FALSE_BLOCKS = 60_000  # blocks in excess of one per look
MOST_BLOCKS_PER_LOOK = 8  # a 40x40 with random 10-pixel sides has 6

# To save memory, blocks are found in batches, by top left look. That saves 190 MiB on a 40x40 with
# random 10-pixel sides.
BATCHES = 8

Array = NDArray[Any]


class Blocks(NamedTuple):
    """All the blocks of a puzzle.

    Neighbouring blocks share two looks: the east pair of one is the west pair of the next. Each
    such *overlap* has a number, so two blocks can be neighbours if their facing numbers are equal.
    """

    size: Size  # of a block: 2x2, 1x2 or 2x1
    looks: Array  # [cell, block]
    overlaps: Array  # [side, block]

    def seams(self) -> list[tuple[Array, int, Array]]:
        """For each seam inside a block: (first looks, side, second looks). Arrays are [block]."""
        looks_at = dict(zip(self.size.cells(), self.looks, strict=True))
        return [
            (looks_at[first], side, looks_at[second]) for first, side, second in self.size.seams()
        ]


class _Paths(NamedTuple):
    """Runs of three looks, each of which fits the next. Each array is [path]."""

    start: Array
    middle: Array
    end: Array


def closed_blocks(east: Array, south: Array, tile_of: Array, board: Size) -> Blocks | None:
    """The blocks for a board, or None if they are too many to be of use.

    `east` is [2, pair]: a look, and a look that fits to its east. `south` is the same for the
    south. `tile_of` is [look], and gives the number of each look's tile.
    """
    if board.rows == 1:
        return _blocks_in_a_row(east)
    if board.cols == 1:
        return _blocks_in_a_column(south)

    look_count = len(tile_of)
    try:
        cycles = _four_cycles(east, south, look_count)
    except TooManyMatchesError:
        return None
    looks = _with_four_different_tiles(cycles, tile_of)
    block_count = looks.shape[1]
    if block_count > max(look_count + MOST_FALSE_BLOCKS, look_count * MOST_BLOCKS_PER_LOOK):
        return None
    return Blocks(Size(2, 2), looks, _numbered_overlaps(looks, look_count))


def _blocks_in_a_row(pairs: Array) -> Blocks:
    """A 1x2 block overlaps in its left and right looks. North and south get a dummy 0."""
    left, right = pairs
    nothing = np.zeros_like(left)
    return Blocks(Size(1, 2), pairs, overlaps=np.array([nothing, right, nothing, left]))


def _blocks_in_a_column(pairs: Array) -> Blocks:
    """A 2x1 block overlaps in its top and bottom looks. East and west get a dummy 0."""
    top, bottom = pairs
    nothing = np.zeros_like(top)
    return Blocks(Size(2, 1), pairs, overlaps=np.array([top, nothing, bottom, nothing]))


def _four_cycles(east: Array, south: Array, look_count: int) -> Array:
    """Join east-south paths to south-east paths with the same ends. Gives [cell, cycle]."""
    cycles = []
    for batch in range(BATCHES):
        upper = _paths(_starting_in_batch(east, batch), then=south)
        lower = _paths(_starting_in_batch(south, batch), then=east)
        in_upper, in_lower = matching_positions(
            _pair_key(upper.start, upper.end, look_count),
            _pair_key(lower.start, lower.end, look_count),
            MOST_MATCHES,
        )
        top_left = upper.start[in_upper]
        top_right = upper.middle[in_upper]
        bottom_left = lower.middle[in_lower]
        bottom_right = upper.end[in_upper]
        cycles.append([top_left, top_right, bottom_left, bottom_right])
    return np.concatenate(cycles, axis=1)


def _starting_in_batch(pairs: Array, batch: int) -> Array:
    """The pairs whose first look is in a batch. Looks go to the batches round-robin."""
    first_looks = pairs[0]
    return pairs[:, first_looks % BATCHES == batch]


def _paths(pairs: Array, then: Array) -> _Paths:
    """Join each pair (a, b) of `pairs` with each pair (b, c) of `then`, into a path (a, b, c)."""
    starts, middles = pairs
    next_starts, ends = then
    in_pairs, in_then = matching_positions(middles, next_starts, MOST_MATCHES)
    return _Paths(starts[in_pairs], middles[in_pairs], ends[in_then])


def _with_four_different_tiles(cycles: Array, tile_of: Array) -> Array:
    """Drop the cycles that repeat a tile. No edge is a loop, so only the diagonals need a test."""
    top_left, top_right, bottom_left, bottom_right = cycles
    falling_differs = tile_of[top_left] != tile_of[bottom_right]
    rising_differs = tile_of[bottom_left] != tile_of[top_right]
    return cycles[:, falling_differs & rising_differs]


def _numbered_overlaps(looks: Array, look_count: int) -> Array:
    """Number the different pairs of looks along the blocks' sides from 0, as [side, block]."""
    top_left, top_right, bottom_left, bottom_right = looks
    keys = np.array(
        [
            _pair_key(top_left, top_right, look_count),  # north
            _pair_key(top_right, bottom_right, look_count),  # east
            _pair_key(bottom_left, bottom_right, look_count),  # south
            _pair_key(top_left, bottom_left, look_count),  # west
        ]
    )
    _, numbers = np.unique(keys, return_inverse=True)
    return numbers.reshape(keys.shape)


def _pair_key(first: Array, second: Array, look_count: int) -> Array:
    """Two looks as one number, so that pairs can be sorted and compared."""
    key: Array = first * look_count + second
    return key


# Where each block can lie, by the chains that lead away from it.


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


# Two NumPy operations, each of which replaces a pair of nested loops.


class TooManyMatchesError(Exception):
    """A join would give more pairs than its caller allows."""


def nested_ranges(counts: Array) -> tuple[Array, Array]:
    """The values of `outer` and `inner` in these loops, as two arrays.

        for outer, count in enumerate(counts):
            for inner in range(count):

    For the counts [2, 0, 3], `outer` is [0, 0, 2, 2, 2] and `inner` is [0, 1, 0, 1, 2].
    """
    outer = np.repeat(np.arange(len(counts)), counts)
    starts = counts.cumsum() - counts  # where each inner loop starts: [0, 2, 2]
    inner = np.arange(len(outer)) - starts[outer]
    return outer, inner


def matching_positions(left: Array, right: Array, most: int) -> tuple[Array, Array]:
    """Every `i` and `j` with `left[i] == right[j]`, as two arrays.

    It is an equi-join, which sorts `right` and finds each number of `left` by binary search. For
    [7, 5, 9] and [5, 7, 7], `i` is [0, 0, 1] and `j` is [1, 2, 0]. Raises `TooManyMatchesError` if
    there would be more than `most` pairs.
    """
    order = right.argsort(kind="stable")
    sorted_right = right[order]
    # The matches of `left[i]` are a run of `sorted_right`, from `run_starts[i]` on.
    run_starts = sorted_right.searchsorted(left, side="left")
    run_lengths = sorted_right.searchsorted(left, side="right") - run_starts
    if run_lengths.sum() > most:
        raise TooManyMatchesError
    in_left, along_run = nested_ranges(run_lengths)
    in_right = order[run_starts[in_left] + along_run]
    return in_left, in_right
