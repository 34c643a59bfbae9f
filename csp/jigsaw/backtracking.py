"""Plain backtracking over some cells, for the places where there is hardly any choice."""

from collections.abc import Callable, Iterator

from csp.base.grid import Cell
from csp.jigsaw.tiles import Arrangement, Look

# The looks to try in a cell, given what is laid and the ids of the tiles that are used.
Choices = Callable[[Cell, Arrangement, set[int]], list[Look]]


def fillings(laid: Arrangement, cells: list[Cell], choices: Choices) -> Iterator[Arrangement]:
    """Add `cells` to `laid` in order, and yield the arrangement as it is at each node.

    It is the same dictionary each time, so copy one that is to be kept.
    """
    grown = dict(laid)
    used = {look.tile for look in laid.values()}
    untried: list[list[Look]] = []  # for each cell that has been reached
    while True:
        yield grown
        if len(untried) < len(cells):
            untried.append(choices(cells[len(untried)], grown, used))
        while untried:  # take looks back, until some cell has another to try
            cell = cells[len(untried) - 1]
            if cell in grown:
                used.remove(grown.pop(cell).tile)
            if untried[-1]:
                break
            untried.pop()
        else:
            return
        grown[cell] = untried[-1].pop()
        used.add(grown[cell].tile)
