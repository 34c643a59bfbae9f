"""Find the blocks: sets of four looks that fit together as a 2x2 square.

    top_left ------ top_right
        |               |
    bottom_left -- bottom_right

A true seam lies on such a 4-cycle of the adjacency graph, and a chance match seldom does. A block
is closed by two paths from its top left to its bottom right: one goes east and then south, and the
other south and then east. On a board of one row or column, a block is just a pair of looks.

In these arrays a look is its position in `puzzle.looks`. A comment such as `[cell, block]` names
an array's axes. There a `cell` is one of a block's own, numbered in reading order.
"""

from typing import NamedTuple

import numpy as np

from csp.base.grid import Size
from csp.cpsat.prune.arrays import Array, TooManyMatchesError, matching_positions

# Above these limits, sides are so alike that finding blocks costs more than their pruning saves.
MOST_MATCHES = 625_000  # the pairs that one call of `matching_positions` may give
# A puzzle has about one true block per look. The looser of the next two limits applies.
MOST_FALSE_BLOCKS = 60_000  # blocks in excess of one per look
MOST_BLOCKS_PER_LOOK = 8  # a 40x40 with random 10-pixel sides has 6

# To save memory, blocks are found in batches, by top left look. That saves 190 MiB on a 40x40 with
# random 10-pixel sides.
BATCHES = 8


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
