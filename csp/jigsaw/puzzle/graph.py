"""The adjacency graph: which tiles can meet, by which sides and which way round.

A node is a tile's id. An edge joins one side of one tile to one side of another. Its `way` is
`alike` if they meet with both tiles or neither flipped, `mirrored` if just one must be flipped,
and `either` if both work, as with a palindrome or a colour.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from typing import NamedTuple, TypeAlias

import networkx as nx

from csp.base import limits
from csp.base.grid import NORTH, OPPOSITE, POSES, SIDE_NAMES, SIDES, Pose
from csp.base.watch import Watch
from csp.jigsaw.puzzle.fit import Fit
from csp.jigsaw.puzzle.tiles import Jigsaw, Label, Look

Graph: TypeAlias = "nx.MultiGraph[int]"
Partners = dict[Label, set[Label]]

# Which of `POSES` turns a tile's side to face a direction, flipped or not.
_FACING = {
    (SIDE_NAMES[side], pose.moves(side), pose.flipped): k
    for k, pose in enumerate(POSES)
    for side in SIDES
}
_FLIPS = {
    "alike": ((False, False), (True, True)),
    "mirrored": ((False, True), (True, False)),
    "either": ((False, False), (True, True), (False, True), (True, False)),
}


class Edge(NamedTuple):
    """An edge of the graph, with its sides as numbers."""

    tile: int
    side: int
    other: int
    other_side: int
    way: str
    key: int  # among the edges between the same two tiles

    def __str__(self) -> str:
        return "_".join(f"{tile}_{SIDE_NAMES[side]}" for tile, side in self.ends)

    @property
    def ends(self) -> tuple[tuple[int, int], tuple[int, int]]:
        return (self.tile, self.side), (self.other, self.other_side)

    def facing(self, pose: Pose) -> list[Pose]:
        """The poses in which the other tile meets this one, when this one has a pose."""
        return _facing(self.side, self.other_side, self.way, pose)


@cache
def _facing(side: int, other_side: int, way: str, pose: Pose) -> list[Pose]:
    back = OPPOSITE[pose.moves(side)]
    flips = _FLIPS[way]
    return [p for p in POSES if p.moves(other_side) == back and (pose.flipped, p.flipped) in flips]


def edges_of(graph: Graph) -> list[Edge]:
    side = {name: number for number, name in enumerate(SIDE_NAMES)}
    return [
        Edge(x["tile"], side[x["side"]], x["other"], side[x["other_side"]], x["way"], key)
        for _, _, key, x in graph.edges(keys=True, data=True)
    ]


def adjacency_graph(puzzle: Jigsaw, fit: Fit, watch: Watch) -> Graph:
    # Each side's label as seen clockwise around its tile, and anticlockwise.
    readings = [
        (tile.id, side, _label(puzzle, tile.id, side, False), _label(puzzle, tile.id, side, True))
        for tile in watch.each(puzzle.tiles)
        for side in SIDE_NAMES
    ]
    clockwise = defaultdict(list)
    for id, side, label, _ in readings:
        clockwise[label].append((id, side))
    labels = (label for reading in readings for label in reading[2:])
    near = fit.partners(labels, watch)
    meetings = {label: [n for n in others if n in clockwise] for label, others in near.items()}
    sizes = {label: sum(len(clockwise[n]) for n in others) for label, others in meetings.items()}
    ends = sum(sizes[one] + sizes[other] * (one != other) for _, _, one, other in readings)
    limits.GRAPH_EDGES.check(ends // 2)

    graph: Graph = nx.MultiGraph()
    graph.add_nodes_from(puzzle.by_id)
    for id, side, forwards, backwards in watch.each(readings):
        ways: dict[tuple[int, str], str] = {}
        for way, label in (("alike", backwards), ("mirrored", forwards)):
            for end in (end for n in meetings[label] for end in clockwise[n] if end[0] > id):
                ways[end] = "either" if end in ways else way
        for (other, other_side), way in ways.items():
            graph.add_edge(
                id, other, tile=id, side=side, other=other, other_side=other_side, way=way
            )
    return graph


def partners(graph: Graph, puzzle: Jigsaw, watch: Watch) -> Partners:
    """For each label, the labels that the graph lets it meet. A label that is absent meets none."""
    meets: Partners = defaultdict(set)
    for _, _, edge in watch.each(graph.edges(data=True)):
        for flipped, other_flipped in _FLIPS[edge["way"]]:
            # Across a seam, one tile is read clockwise and the other anticlockwise.
            one = _label(puzzle, edge["tile"], edge["side"], flipped)
            other = _label(puzzle, edge["other"], edge["other_side"], not other_flipped)
            meets[one].add(other)
            meets[other].add(one)
    return dict(meets)


def neighbours(graph: Graph, puzzle: Jigsaw, watch: Watch) -> list[dict[tuple[Look, Look], None]]:
    """For each direction, the pairs of a look and one that can lie that way of it."""
    pairs: list[dict[tuple[Look, Look], None]] = [{} for _ in SIDES]
    for edge in watch.each(edges_of(graph)):
        for pose, look in zip(POSES, puzzle.in_each_pose[edge.tile], strict=True):
            direction = pose.moves(edge.side)
            for facing in edge.facing(pose):
                other = puzzle.look(edge.other, facing)
                pairs[direction][look, other] = pairs[OPPOSITE[direction]][other, look] = None
    return pairs


def _label(puzzle: Jigsaw, tile: int, side: str, flipped: bool) -> Label:
    """A side's label when it is turned to face north: clockwise, unless the tile is flipped."""
    return puzzle.in_each_pose[tile][_FACING[side, NORTH, flipped]].sides[NORTH]
