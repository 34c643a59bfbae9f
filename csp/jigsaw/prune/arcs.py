"""Arc consistency on a grid: drop whatever shows a side that no neighbour can answer."""

from collections import deque
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from numpy.typing import NDArray

from csp.base.grid import OPPOSITE, Cell, Size
from csp.base.watch import Watch
from csp.jigsaw.puzzle.graph import Partners
from csp.jigsaw.puzzle.tiles import Label, Look

T = TypeVar("T", list[Look], NDArray[Any])

Candidates = dict[Cell, list[Look]]

# Given what one cell can hold and a side of it: which of its neighbour's items have an answer.
Support = Callable[[T, int, T], T]


def consistent(
    domains: Mapping[Cell, T], supported: Support[T], board: Size, watch: Watch, wrap: bool = False
) -> dict[Cell, T]:
    """The domains, narrowed until all agree. If one runs out, so do all."""
    narrowed, queue = dict(domains), deque(domains)
    waiting = set(queue)
    while queue:
        watch.tick()
        cell = queue.popleft()
        waiting.remove(cell)
        if not len(narrowed[cell]):
            return {each: items[:0] for each, items in domains.items()}
        for side, neighbour in board.neighbours(cell, wrap):
            if neighbour == cell:  # a torus one cell thick; the model sees to that seam
                continue
            before = narrowed[neighbour]
            after = supported(narrowed[cell], side, before)
            if len(after) < len(before):
                narrowed[neighbour] = after
                if neighbour not in waiting:
                    waiting.add(neighbour)
                    queue.append(neighbour)
    return narrowed


def meeting(partners: Partners, here: list[Look], side: int, there: list[Look]) -> list[Look]:
    """The looks there that meet a look here. A tile's mirror image is no neighbour for it."""
    owner: dict[Label, int | None] = {}  # the one tile that shows a label, or None for several
    for look in here:
        if owner.setdefault(look.sides[side], look.tile) != look.tile:
            owner[look.sides[side]] = None
    answer: dict[Label, int | None] = {}
    for shown, tile in owner.items():
        for label in partners.get(shown, ()):
            answer[label] = tile if answer.get(label, tile) == tile else None
    facing = OPPOSITE[side]
    return [look for look in there if answer.get(look.sides[facing], look.tile) != look.tile]
