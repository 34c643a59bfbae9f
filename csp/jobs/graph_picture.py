"""Make the scene for a drawing of the adjacency graph.

The scene gives each tile a place on a grid, and divides the edges into the seams of a layout and
the chance matches. A tile that no layout places is put near the tiles that it matches, by Brandes
and Pich's pivot MDS (multidimensional scaling). We avoid networkx's force-directed drawing, which
needs SciPy for a large graph.
"""

from cmath import rect
from math import ceil, dist, pi, sqrt

import networkx as nx
import numpy as np

from csp.base import limits
from csp.base.errors import plural
from csp.base.grid import Cell, Layout, Size, by_cell, size_of
from csp.base.scenes import Match, Network, Tip
from csp.base.watch import Watch
from csp.jigsaw.graph import Graph, adjacency_graph, edges_of
from csp.jobs.request import Request
from csp.result import Result

_PIVOTS = 150  # the most tiles to measure distances from; each costs a breadth-first search
_ANGLES = 30  # how many rotations of the points are tried, spread over a quarter turn


def drawable_graph(request: Request, watch: Watch) -> Graph:
    """The adjacency graph. Raises `LimitError` if it is too large to draw."""
    limits.DRAWN_TILES.check(len(request.puzzle.tiles))
    if request.known_board:
        limits.DRAWN_LENGTH.check(max(request.known_board))
    graph = adjacency_graph(request.puzzle, request.fit, watch)
    limits.DRAWN_EDGES.check(graph.number_of_edges())
    return graph


def network_of(request: Request, graph: Graph, result: Result) -> Network:
    """The graph's scene. Tiles are placed as in the result's layout, if it has a valid one."""
    if result.status == "solved" and result.layout:
        return _laid_network(request, graph, result.layout, result.unique)
    matches = [Match(Tip(edge.tile), Tip(edge.other)) for edge in edges_of(graph)]
    remark = f"The tiles are not in solved places: {_why_not_laid(request, result)}."
    return Network(
        placed_near_matches(graph), laid=frozenset(), seams=[], others=matches, remarks=[remark]
    )


def _laid_network(request: Request, graph: Graph, layout: Layout, unique: bool | None) -> Network:
    board = size_of(layout)
    limits.DRAWN_LENGTH.check(max(board))  # the board may not have been known before the solve
    problem = request.problem_on(board)
    placements = by_cell(layout)
    places = {placement.tile: cell for cell, placement in placements.items()}
    poses = {placement.tile: placement.pose for placement in placements.values()}
    touching = {
        frozenset(Tip(placements[cell].tile, side) for cell, side in seam.ends)
        for seam in problem.seams
    }

    def end_at(tile: int, side: int) -> Tip:
        """An edge's end, with the direction that the side faces once posed. A spare has none."""
        return Tip(tile, poses[tile].moves(side)) if tile in poses else Tip(tile)

    seams = []
    chance_matches = []
    for edge in edges_of(graph):
        match = Match(end_at(edge.tile, edge.side), end_at(edge.other, edge.other_side))
        if frozenset(match) in touching:
            seams.append(match)
        else:
            chance_matches.append(match)

    spares = _places_of_spares(graph, places, board)
    remarks = []
    if problem.wrap:
        remarks.append("A seam that leaves the board comes back opposite.")
    if spares:
        remarks.append(f"Below the board, in discs: {plural(len(spares), 'spare tile')}.")
    if unique is False:
        remarks.append("This is one of several layouts.")
    return Network(places | spares, frozenset(places), seams, chance_matches, remarks)


def _places_of_spares(graph: Graph, laid: dict[int, Cell], board: Size) -> dict[int, Cell]:
    """Place the spare tiles below the board, after one empty row."""
    spares = graph.copy()
    spares.remove_nodes_from(laid)
    top = board.rows + 1
    return {tile: (top + row, col) for tile, (row, col) in placed_near_matches(spares).items()}


def _why_not_laid(request: Request, result: Result) -> str:
    """Say why there is no layout to draw. Claim that none exists only if that is proved."""
    if result.status == "disagreement":
        return "the model's solution is not a valid layout"
    if result.status != "infeasible":
        return "the solver did not finish, so a layout may still exist"
    if request.own_encoding:  # a user's encoding may forbid valid layouts
        return "the model has no solution in your encoding"
    proof = f"no layout exists on the {'x'.join(map(str, result.size or ()))} board"
    if result.rules or result.default_rules or request.own_constraints:
        return f"{proof} under the rules in force"
    return proof


# Places for tiles that are not laid.


def placed_near_matches(graph: Graph) -> dict[int, Cell]:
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
