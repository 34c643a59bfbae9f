"""Vectorised look-up tables for the search: each answers a whole array of queries at once.

Here and in the rest of the search, `a.take(b)` is a quicker `a[b]`. A comment such as `[side,
look]` names an array's axes, and a look is stored as its position in `puzzle.looks`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_FILTER_SIZE = 2**20  # fits the CPU's cache, and still rejects nearly all non-members


class Index(NamedTuple):
    """Looks filed under whole-number keys, laid out like a compressed sparse row matrix.

    With looks 7 and 9 under key 0, none under key 1 and look 8 under key 2:

        looks    [7, 9, 8]
        starts   [0, 2, 2]
        sizes    [2, 0, 1]
    """

    looks: Array  # in the order of their keys
    starts: Array  # [key]: where the key's looks start in `looks`
    sizes: Array  # [key]: how many looks the key has
    widest: int  # the greatest of the sizes

    @classmethod
    def of(cls, looks: Array, keys: Array, key_count: int) -> "Index":
        """File `looks[i]` under `keys[i]`. The looks of one key keep their order."""
        sizes = np.bincount(keys, minlength=key_count)
        starts = sizes.cumsum() - sizes
        return cls(looks[keys.argsort(kind="stable")], starts, sizes, int(sizes.max()))

    def look_up(self, keys: Array) -> tuple[Array, Array]:
        """Two parallel arrays: a position in `keys`, and a look that is filed under that key.

        In the example above, the keys [2, 0] give the positions [0, 1, 1] and the looks [8, 7, 9].
        """
        counts = self.sizes.take(keys)
        key_positions = np.repeat(np.arange(len(keys)), counts)
        # Each key's looks are one run of `self.looks`, and become one run of the result.
        starts_in_result = counts.cumsum() - counts
        shifts = self.starts.take(keys) - starts_in_result
        sources = np.arange(len(key_positions)) + shifts.take(key_positions)
        return key_positions, self.looks.take(sources)


class NumberSet:
    """A set of integers that tests about a million numbers for membership in one call.

    A Bloom filter with one hash function rejects most non-members. Binary search decides the few
    numbers that pass the filter.
    """

    def __init__(self, numbers: Array) -> None:
        self._sorted = np.sort(numbers)
        self._filter = np.zeros(_FILTER_SIZE, bool)
        self._filter[numbers % _FILTER_SIZE] = True

    def positions_of_members(self, asked: Array) -> Array:
        """The positions in `asked` of the numbers that are in the set."""
        positions = np.flatnonzero(self._filter.take(asked % _FILTER_SIZE))
        passed = asked[positions]
        # The first member at or above each number. If there is none, "clip" gives the last member.
        found = self._sorted.take(self._sorted.searchsorted(passed), mode="clip")
        return positions.compress(found == passed)
