"""Two vectorised NumPy operations, each of which replaces a pair of nested loops."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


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
