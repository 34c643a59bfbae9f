"""Arc consistency on a grid, by AC-3: drop each value that a neighbouring cell cannot support.

`steps.py` runs it on domains of looks, and `blocks.py` on domains of blocks.
"""

from collections import deque
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from numpy.typing import NDArray

from csp.base.grid import OPPOSITE, Cell, Size
from csp.base.watch import Watch
from csp.jigsaw.graph import Partners
from csp.jigsaw.tiles import Label, Look

Candidates = dict[Cell, list[Look]]  # the looks that each cell may still hold

# The values that a cell may still take: a list of looks, or an array of blocks.
Domain = TypeVar("Domain", list[Look], NDArray[Any])

# `revise(here, side, there)` takes a cell's domain, `here`, and the domain of its neighbour on
# `side`, `there`. It returns the values of `there` that some value of `here` supports.
Revise = Callable[[Domain, int, Domain], Domain]

_SEVERAL = None  # in place of a tile's id, where more than one tile would do


def consistent(
    domains: Mapping[Cell, Domain],
    revise: Revise[Domain],
    board: Size,
    watch: Watch,
    wrap: bool = False,
) -> dict[Cell, Domain]:
    """Narrow the domains until every value has support on all sides.

    If one domain becomes empty, all are returned empty. The queue holds the cells whose neighbours
    must be revised: at first every cell, and later each cell whose domain has shrunk.
    """
    narrowed = dict(domains)
    queue = deque(domains)
    queued = set(domains)
    while queue:
        watch.tick()
        cell = queue.popleft()
        queued.remove(cell)
        if len(narrowed[cell]) == 0:
            return {emptied: domain[:0] for emptied, domain in domains.items()}
        for side, neighbour in board.neighbours(cell, wrap):
            if neighbour == cell:  # a torus one cell thick; the model enforces that seam
                continue
            supported = revise(narrowed[cell], side, narrowed[neighbour])
            if len(supported) < len(narrowed[neighbour]):
                narrowed[neighbour] = supported
                if neighbour not in queued:
                    queue.append(neighbour)
                    queued.add(neighbour)
    return narrowed


def meeting(partners: Partners, here: list[Look], side: int, there: list[Look]) -> list[Look]:
    """The `Revise` for looks: keep each look in `there` that fits some look in `here`.

    The two must be of different tiles. Otherwise a look's own mirror image would support it.
    """
    supporter = _supporter_of_each_label(partners, here, side)
    facing = OPPOSITE[side]
    supported = []
    for look in there:
        label = look.sides[facing]
        if label in supporter and supporter[label] != look.tile:
            supported.append(look)
    return supported


def _supporter_of_each_label(
    partners: Partners, looks: list[Look], side: int
) -> dict[Label, int | None]:
    """For each label that can meet `side` of some look, that look's tile, or `_SEVERAL` tiles."""
    shown_by: dict[Label, int | None] = {}
    for look in looks:
        label = look.sides[side]
        if label not in shown_by:
            shown_by[label] = look.tile
        elif shown_by[label] != look.tile:
            shown_by[label] = _SEVERAL

    supporter: dict[Label, int | None] = {}
    for label, tile in shown_by.items():
        for partner in partners.get(label, ()):
            if partner not in supporter:
                supporter[partner] = tile
            elif supporter[partner] != tile:
                supporter[partner] = _SEVERAL
    return supporter
