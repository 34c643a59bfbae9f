"""Delta debugging: find a minimal set of things that still fails, such as rules that conflict."""

from collections.abc import Callable, Iterator
from math import ceil
from typing import TypeVar

T = TypeVar("T")


def shrinking(
    suspects: tuple[T, ...], is_fine: Callable[[tuple[T, ...]], bool | None]
) -> Iterator[tuple[T, ...]]:
    """Yield ever smaller subsets of the suspects that still fail.

    Each pass tries to drop one chunk after another, and the next pass has chunks of half the
    length. The search ends when no single suspect can be dropped. `is_fine` tests a subset: it
    gives False if the subset fails, and None if it cannot tell. Only False drops the chunk.
    """
    chunk_length = len(suspects)
    while suspects:
        before_pass = suspects
        start = 0
        while start < len(suspects):
            rest = suspects[:start] + suspects[start + chunk_length :]
            still_fails = is_fine(rest) is False
            if still_fails:
                suspects = rest
                yield suspects
            else:
                start += chunk_length
        # A pass over single suspects is repeated until it drops none, because dropping one may
        # make another needless. For example, dropping `wrap` changes what other rules mean.
        if chunk_length == 1 and suspects == before_pass:
            return
        chunk_length = ceil(chunk_length / 2)
