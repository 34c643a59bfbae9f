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
    length. It ends when no single suspect can go. `is_fine` gives None where it cannot tell, and
    the chunk then stays.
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
        # free another: without the rule `wrap`, other rules mean something else.
        if chunk_length == 1 and suspects == before_pass:
            return
        chunk_length = ceil(chunk_length / 2)
