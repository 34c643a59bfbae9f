"""Find the blocks, which are four looks that fit together as a 2x2 square.

    top_left ------ top_right
        |               |
    bottom_left -- bottom_right

A true seam lies on such a 4-cycle of the adjacency graph, and a chance match seldom does. A block
is closed by two paths from its top left to its bottom right: one goes east and then south, and the
other south and then east. On a board of one row or column, a block is just a pair of looks.

In these arrays a look is its position in `puzzle.looks`. A comment such as `[cell, block]` names
an array's axes. There a `cell` is one of a block's own, numbered in reading order.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from csp.base.grid import OPPOSITE, POSES, SIDES, Size
from csp.base.watch import Watch
from csp.jigsaw.graph import Cycle, Edge, End
from csp.jigsaw.tiles import Jigsaw

# To save memory, blocks are found in batches, by top left look.
BATCHES = 8
# The pairs that one call of `matching_positions` may give. This many take about 100 MiB, and a
# batch of a 50x50 with random 10-pixel sides has 1,000,000.
MOST_MATCHES = 1_500_000

Array = NDArray[Any]


class Pairs(NamedTuple):
    """Pairs of looks whose second fits on a given side of its first. Each array is [pair]."""

    first: Array
    second: Array
    # Which end of which edge lies on the right, as one goes from the first look to the second. It
    # is twice the edge's position, plus 1 for its clockwise end. So `end ^ 1` lies on the left.
    end: Array

    def only(self, chosen: Array) -> "Pairs":
        return Pairs(self.first[chosen], self.second[chosen], self.end[chosen])


class Blocks(NamedTuple):
    """All the blocks of a puzzle.

    Neighbouring blocks share two looks: the east pair of one is the west pair of the next. Each
    such *overlap* has a number, so two blocks can be neighbours if their facing numbers are equal.
    """

    size: Size  # of a block: 2x2, 1x2 or 2x1
    looks: Array  # [cell, block]
    overlaps: Array  # [side, block]
    ends: Array  # [side, block]: the ends of edges that meet in the middle of a 2x2 block

    def seams(self) -> list[tuple[Array, int, Array]]:
        """For each seam inside a block: (first looks, side, second looks). Arrays are [block]."""
        looks_at = dict(zip(self.size.cells(), self.looks, strict=True))
        return [
            (looks_at[first], side, looks_at[second]) for first, side, second in self.size.seams()
        ]

    def only(self, chosen: Array) -> "Blocks":
        looks, overlaps, ends = (each[:, chosen] for each in (self.looks, self.overlaps, self.ends))
        return Blocks(self.size, looks, overlaps, ends)


def fitting_pairs(edges: Sequence[Edge], puzzle: Jigsaw, direction: int) -> Pairs:
    """Every pair of looks that some edge joins in a direction. No edge may go `either` way."""
    number = {tile: position for position, tile in enumerate(puzzle.by_id)}
    rows = [
        (number[edge.tile], edge.side, number[edge.other], edge.other_side, edge.way == "mirrored")
        for edge in edges
    ]
    tile, side, other, other_side, is_mirrored = np.array(rows, int).reshape(-1, 5).T
    look_with = _looks_by_facing(puzzle)
    back = OPPOSITE[direction]
    ends = 2 * np.arange(len(edges))
    found = []
    for flipped in (0, 1):
        own = look_with[tile, side, flipped].T  # [direction, edge]
        others = look_with[other, other_side, flipped ^ is_mirrored].T
        # Looking out of an unflipped tile, the clockwise end of its side is on the right.
        found.append([own[direction], others[back], ends + 1 - flipped])
        found.append([others[direction], own[back], ends + flipped])
    pairs = Pairs(*np.concatenate(found, axis=1))
    return pairs.only((pairs.first >= 0) & (pairs.second >= 0))


def _looks_by_facing(puzzle: Jigsaw) -> Array:
    """The look in which a side faces a direction, as [tile, side, flipped, direction].

    A symmetric tile has one look in several poses. The first stands for it, and the rest have -1.
    """
    by_pose = np.full((len(puzzle.tiles), len(POSES)), -1)
    number = {tile: position for position, tile in enumerate(puzzle.by_id)}
    for position, look in enumerate(puzzle.looks):
        by_pose[number[look.tile], POSES.index(look.poses[0])] = position
    by_facing = np.empty((len(puzzle.tiles), len(SIDES), 2, len(SIDES)), int)
    for pose, looks in zip(POSES, by_pose.T, strict=True):
        for side in SIDES:
            by_facing[:, side, int(pose.flipped), pose.moves(side)] = looks
    return by_facing


def closed_blocks(
    east: Pairs, south: Pairs, puzzle: Jigsaw, board: Size, most: int, watch: Watch
) -> Blocks | None:
    """The blocks for a board, or None if there are more than `most`."""
    if board.rows == 1:  # a 1x2 block overlaps in its two looks; north and south get a dummy 0
        overlaps = np.array([0 * east.end, east.second, 0 * east.end, east.first])
        return Blocks(Size(1, 2), np.array(east[:2]), overlaps, 0 * overlaps)
    if board.cols == 1:
        overlaps = np.array([south.first, 0 * south.end, south.second, 0 * south.end])
        return Blocks(Size(2, 1), np.array(south[:2]), overlaps, 0 * overlaps)

    tile_of = np.repeat(np.arange(len(puzzle.tiles)), [*map(len, puzzle.looks_of.values())])
    batches = []
    for batch in watch.ticking(range(BATCHES)):
        try:
            batches.append(_four_cycles(east, south, tile_of, batch))
        except TooManyMatchesError:
            return None
        if sum(cycles.shape[1] for cycles in batches) > most:
            return None
    overlaps = np.concatenate(batches, axis=1)
    top, right, bottom, left = overlaps
    looks = np.array([east.first[top], east.second[top], east.first[bottom], east.second[bottom]])
    ends = np.array([east.end[top], south.end[right], east.end[bottom] ^ 1, south.end[left] ^ 1])
    return Blocks(Size(2, 2), looks, overlaps, ends)


def _four_cycles(east: Pairs, south: Pairs, tile_of: Array, batch: int) -> Array:
    """Join east-south paths to south-east paths with the same ends. Gives pairs, as [side, cycle].

    `tile_of` is [look]. Only the cycles of four different tiles are kept.
    """
    top, right = _paths(east, south, batch)
    left, bottom = _paths(south, east, batch)
    upper, lower = matching_positions(
        east.first[top] * len(tile_of) + south.second[right],
        south.first[left] * len(tile_of) + east.second[bottom],
        MOST_MATCHES,
    )
    top, right, bottom, left = top[upper], right[upper], bottom[lower], left[lower]
    # No edge is a loop, so only the diagonals can repeat a tile.
    falling_differs = tile_of[east.first[top]] != tile_of[east.second[bottom]]
    rising_differs = tile_of[east.first[bottom]] != tile_of[east.second[top]]
    return np.array([top, right, bottom, left])[:, falling_differs & rising_differs]


def _paths(pairs: Pairs, then: Pairs, batch: int) -> tuple[Array, Array]:
    """The positions of each (a, b) in `pairs` and (b, c) in `then`, where a is in the batch."""
    starts = np.flatnonzero(pairs.first % BATCHES == batch)
    in_starts, in_then = matching_positions(pairs.second[starts], then.first, MOST_MATCHES)
    return starts[in_starts], in_then


def within_squares(blocks: Blocks) -> Blocks:
    """The blocks that are part of a 3x3 square, or all of them if such squares are too many."""
    top, right, bottom, left = blocks.overlaps
    try:
        west, east = matching_positions(right, left, MOST_MATCHES)  # [2x3 rectangle]
        pair_count = blocks.overlaps.max(initial=0) + 1
        upper, lower = matching_positions(
            bottom[west] * pair_count + bottom[east],
            top[west] * pair_count + top[east],
            MOST_MATCHES,
        )
    except TooManyMatchesError:  # then nearly every block is part of one
        return blocks
    return blocks.only(np.unique([west[upper], east[upper], west[lower], east[lower]]))


def as_cycles(blocks: Blocks, edges: Sequence[Edge]) -> list[Cycle]:
    """Each 2x2 block as the four ends that meet in it. All its images give one cycle."""
    # Three ends fix a corner of each tile, and so the whole cycle.
    keys = np.ravel_multi_index(np.sort(blocks.ends, axis=0)[:3], [2 * len(edges)] * 3)
    _, firsts = np.unique(keys, return_index=True)
    ends = [End(edge, is_clockwise) for edge in edges for is_clockwise in (False, True)]
    return [tuple(ends[end] for end in cycle) for cycle in blocks.ends[:, firsts].T.tolist()]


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
