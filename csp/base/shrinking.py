"""Find a minimal set of things that still fails: of rules that conflict, or of dots."""

from collections.abc import Callable, Iterator
from typing import TypeVar

T = TypeVar("T")


def shrinking(
    suspects: tuple[T, ...], is_fine: Callable[[tuple[T, ...]], bool | None]
) -> Iterator[tuple[T, ...]]:
    """Drop runs of suspects, halving their length, until no single one can go."""
    length = len(suspects)
    while suspects:
        start, before = 0, suspects
        while start < len(suspects):
            rest = suspects[:start] + suspects[start + length :]
            if is_fine(rest) is False:
                suspects = rest
                yield suspects
            else:
                start += length
        # One pass is not enough, since dropping `wrap` changes what other rules mean.
        if length == 1 and suspects == before:
            return
        length = (length + 1) // 2
