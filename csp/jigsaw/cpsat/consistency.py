"""Arc consistency on a grid: drop whatever shows a side that no neighbour can answer."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from csp.grid import Board, Cell
from csp.watch import Watch

T = TypeVar("T")

# Given what one cell can hold and a side of it: which of its neighbour's items have an answer.
Support = Callable[[list[T], int, list[T]], list[T]]


def consistent(
    domains: Mapping[Cell, list[T]],
    supported: Support[T],
    board: Board,
    watch: Watch,
    *,
    wrap: bool = False,
    changed: Iterable[Cell] | None = None,
) -> dict[Cell, list[T]]:
    """The domains, narrowed until all agree. If one runs out, so do all.

    If the domains agreed before some cells were narrowed, name those as `changed`.
    """
    narrowed = dict(domains)
    queue = deque(domains if changed is None else changed)
    waiting = set(queue)
    while queue:
        watch.tick()
        cell = queue.popleft()
        waiting.remove(cell)
        if not narrowed[cell]:
            return {cell: [] for cell in domains}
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
