"""Place tiles on a grid, near the tiles that they match, to draw a graph that has no layout.

The method is Brandes and Pich's pivot MDS (multidimensional scaling), snapped to a grid so that no
two tiles overlap. We avoid networkx's force-directed drawing, which needs SciPy for a large graph.
"""

from cmath import rect
from math import ceil, dist, pi, sqrt

import networkx as nx
import numpy as np

from csp.base.grid import Cell
from csp.jigsaw.graph import Graph

_PIVOTS = 150  # the most tiles to measure distances from; each costs a breadth-first search
_ANGLES = 30  # how many rotations of the points are tried, spread over a quarter turn


def seated(graph: Graph) -> dict[int, Cell]:
    """A cell for each tile, on a grid that is about square, chosen to keep the edges short."""
    if len(graph) <= 2:
        return {tile: (0, col) for col, tile in enumerate(graph)}
    points = _pivot_mds(graph)
    edges = list(graph.edges())

    def total_length(cells: dict[int, Cell]) -> float:
        return sum(dist(cells[one], cells[other]) for one, other in edges)

    angles = [step / _ANGLES * pi / 2 for step in range(_ANGLES)]
    return min((_snapped(points, angle) for angle in angles), key=total_length)


def _pivot_mds(graph: Graph) -> dict[int, complex]:
    """A point for each tile, as x + yj, so that distances approximate those in the graph."""
    tiles = sorted(graph)
    pivots = tiles[:: ceil(len(tiles) / _PIVOTS)]
    from_pivots = [nx.single_source_shortest_path_length(graph, pivot) for pivot in pivots]
    if_unreachable = 1 + max(max(lengths.values()) for lengths in from_pivots)
    distances = [[lengths.get(tile, if_unreachable) for lengths in from_pivots] for tile in tiles]

    squares = np.array(distances, dtype=float) ** 2
    # Centre the columns and the rows. The first two left singular vectors are then x and y.
    centred = squares - squares.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    axes = np.linalg.svd(centred, full_matrices=False).U
    return {tile: complex(x, y) for tile, (x, y) in zip(tiles, axes[:, :2], strict=True)}


def _snapped(points: dict[int, complex], angle: float) -> dict[int, Cell]:
    """Rotate the points, cut them into rows from the top, and order each row from the left."""
    turned = {tile: point * rect(1, angle) for tile, point in points.items()}
    from_the_top = sorted(turned, key=lambda tile: turned[tile].imag)
    cols = ceil(sqrt(len(points)))
    cells = {}
    for row, start in enumerate(range(0, len(points), cols)):
        in_row = sorted(from_the_top[start : start + cols], key=lambda tile: turned[tile].real)
        for col, tile in enumerate(in_row):
            cells[tile] = (row, col)
    return cells
