"""Jurassic Jigsaw on one page: a networkx graph, a CP-SAT model, and a check by greedy.

    python inputs/experiments/plain_model.py inputs/jigsaw.txt

Each tile gets a row, a column and a pose. Each edge of the adjacency graph is a pair of sides that
fit, and gets a Boolean that says whether those sides are joined. Copy this file, and change it.
"""

import sys
from math import isqrt

from ortools.sat.python import cp_model

import csp

SIDES = ["north", "east", "south", "west"]
STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]  # to the next cell, in each of those directions
# A tile is first mirrored from left to right if it is flipped, and is then turned clockwise.
POSES = [(turns, flipped) for flipped in (False, True) for turns in range(4)]


def direction(side, pose):
    """The direction in which a side faces when its tile has a pose, from 0 for north to 3."""
    turns, flipped = pose
    unturned = -SIDES.index(side) if flipped else SIDES.index(side)
    return (unturned + turns) % 4


def facing(edge, pose):
    """The poses in which an edge's other tile meets its first tile, when that has this pose."""
    backwards = (direction(edge["side"], pose) + 2) % 4
    poses = []
    for other in POSES:
        way = "alike" if other[1] == pose[1] else "mirrored"  # whether just one tile is flipped
        if direction(edge["other_side"], other) == backwards and edge["way"] in (way, "either"):
            poses.append(other)
    return poses


def plain_model(text, solver):
    """Give a layout of a jigsaw, or None if `solver`, which is a `CpSolver`, finds none."""
    # The graph has a node for each tile, and an edge for each pair of sides that fit.
    graph = csp.graph(csp.parse(text))
    tiles = list(graph.nodes)
    rows = max(n for n in range(1, isqrt(len(tiles)) + 1) if len(tiles) % n == 0)
    cols = len(tiles) // rows

    # The variables.
    model = cp_model.CpModel()
    row = {tile: model.new_int_var(0, rows - 1, f"row {tile}") for tile in tiles}
    col = {tile: model.new_int_var(0, cols - 1, f"col {tile}") for tile in tiles}
    cell = {tile: model.new_int_var(0, len(tiles) - 1, f"cell {tile}") for tile in tiles}
    posed = {(tile, pose): model.new_bool_var(f"{tile} {pose}") for tile in tiles for pose in POSES}
    joined = {edge: model.new_bool_var(f"joined {edge}") for edge in graph.edges(keys=True)}

    # Each tile has one pose, and a cell of its own.
    for tile in tiles:
        model.add_exactly_one(posed[tile, pose] for pose in POSES)
        model.add(cell[tile] == cols * row[tile] + col[tile])
    model.add_all_different(cell.values())

    # If an edge is joined, its other tile lies one step beyond the first, and is posed to face it.
    for key, is_joined in joined.items():
        edge = graph.edges[key]
        tile, other = edge["tile"], edge["other"]
        for pose in POSES:
            down, right = STEPS[direction(edge["side"], pose)]
            both = [is_joined, posed[tile, pose]]
            model.add(row[other] == row[tile] + down).only_enforce_if(both)
            model.add(col[other] == col[tile] + right).only_enforce_if(both)
            model.add_bool_or(posed[other, each] for each in facing(edge, pose)).only_enforce_if(
                both
            )

    # Wherever two cells touch, an edge is joined.
    model.add(sum(joined.values()) == rows * (cols - 1) + cols * (rows - 1))

    # The whole of a square board can be turned and flipped, so one tile may as well lie as given.
    if rows == cols:
        model.add(posed[tiles[0], POSES[0]] == 1)

    if solver.solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return None

    layout = [[None] * cols for _ in range(rows)]
    for (tile, (turns, flipped)), is_posed in posed.items():
        if solver.value(is_posed):
            placement = {"tile": tile, "turns": turns, "flipped": flipped}
            layout[solver.value(row[tile])][solver.value(col[tile])] = placement
    return layout


if __name__ == "__main__":
    # `compare` lends us a solver, verifies our layout, reads both answers off it, and runs greedy.
    runs = csp.compare(csp.read(sys.argv[1]), [plain_model, "greedy"])
    print("Part 1:", runs[0].part1)
    print("Part 2:", runs[0].part2)
    print("Check:", "greedy agrees" if runs else repr(runs))
