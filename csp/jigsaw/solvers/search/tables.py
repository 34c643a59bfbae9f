"""Look-up tables that answer a whole array of questions in a few NumPy calls.

Here and in the rest of the search, `a.take(b)` is `a[b]`, but quicker. A comment such as
`[side, look]` names an array's axes, and a look is its position in `puzzle.looks`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_SIEVE_SIZE = 2**20  # small enough for the cache; it turns nearly all strangers away


class Index(NamedTuple):
    """Looks filed under whole-number keys, laid out like a compressed sparse row matrix.

    With looks 7 and 9 under key 0, none under key 1 and look 8 under key 2:

        looks    [7, 9, 8]
        starts   [0, 2, 2]
        sizes    [2, 0, 1]
    """

    looks: Array  # in the order of their keys
    starts: Array  # [key]: where its looks start
    sizes: Array  # [key]: how many it has
    widest: int  # the greatest of the sizes

    @classmethod
    def of(cls, looks: Array, keys: Array, key_count: int) -> "Index":
        """File each look under the key beside it. The looks of one key keep their order."""
        sizes = np.bincount(keys, minlength=key_count)
        starts = sizes.cumsum() - sizes
        return cls(looks[keys.argsort(kind="stable")], starts, sizes, int(sizes.max()))

    def look_up(self, keys: Array) -> tuple[Array, Array]:
        """Every look under each key, and beside it the position of the key that asked for it.

        In the example above, the keys [2, 0] give the positions [0, 1, 1] and the looks [8, 7, 9].
        """
        counts = self.sizes.take(keys)
        askers = np.repeat(np.arange(len(keys)), counts)
        # Each key's looks are one run of `self.looks`, and become one run of the result.
        starts_in_result = counts.cumsum() - counts
        shifts = self.starts.take(keys) - starts_in_result
        sources = np.arange(len(askers)) + shifts.take(askers)
        return askers, self.looks.take(sources)


class NumberSet:
    """A set of whole numbers, to be asked about a million at a time.

    A sieve, which is a Bloom filter with one hash, rejects most strangers at once. Binary search
    decides the few numbers that get through it.
    """

    def __init__(self, numbers: Array) -> None:
        self._sorted = np.sort(numbers)
        self._sieve = np.zeros(_SIEVE_SIZE, bool)
        self._sieve[numbers % _SIEVE_SIZE] = True

    def positions_of_members(self, asked: Array) -> Array:
        """The positions in `asked` of the numbers that are in the set."""
        positions = np.flatnonzero(self._sieve.take(asked % _SIEVE_SIZE))
        suspects = asked[positions]
        nearest = self._sorted.take(self._sorted.searchsorted(suspects), mode="clip")
        return positions.compress(nearest == suspects)
