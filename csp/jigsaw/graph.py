"""The adjacency graph: which tiles can meet, by which sides and which way round.

A node is a tile's id. An edge joins one side of one tile to one side of another. Its `way` is
`alike` if they meet with both tiles or neither flipped, `mirrored` if just one must be flipped,
and `either` if both work, as with a palindrome or a colour.

Here a side is read clockwise around its tile, which no turn changes. Like two gears, neighbours
then run in opposite directions along their seam:

    +--->---+ +--->---+
    ^       v ^       v
    +---<---+ +---<---+

So two sides meet `alike` if one, read anticlockwise, fits the other read clockwise. A flip reverses
a tile's direction, so they meet `mirrored` if they fit when both are read clockwise.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from typing import NamedTuple, TypeAlias

import networkx as nx

from csp.base import limits
from csp.base.grid import NORTH, OPPOSITE, POSES, SIDE_NAMES, Pose
from csp.base.watch import Watch, Work
from csp.jigsaw.fit import Fit
from csp.jigsaw.tiles import Jigsaw, Label

Graph: TypeAlias = "nx.MultiGraph[int]"
Partners = dict[Label, set[Label]]  # for each label, the labels that it may meet across a seam

_SIDE_NUMBERS = {name: number for number, name in enumerate(SIDE_NAMES)}

# For each way, the pairs (this tile is flipped, the other is flipped) in which two tiles meet.
_FLIPS = {
    "alike": ((False, False), (True, True)),
    "mirrored": ((False, True), (True, False)),
    "either": ((False, False), (True, True), (False, True), (True, False)),
}


class Edge(NamedTuple):
    """An edge of the graph: two sides that fit. Sides are numbered on the unposed tiles."""

    tile: int
    side: int
    other: int
    other_side: int
    way: str  # "alike", "mirrored" or "either"
    key: int  # networkx's key, which tells apart the edges between the same two tiles

    def __str__(self) -> str:
        return "_".join(f"{tile}_{SIDE_NAMES[side]}" for tile, side in self.ends)

    @property
    def ends(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """The two tiles, each with its side."""
        return (self.tile, self.side), (self.other, self.other_side)

    def facing(self, pose: Pose) -> list[Pose]:
        """The poses of `other` that make the two sides meet, when `tile` has this pose."""
        return _facing(self.side, self.other_side, self.way, pose)

    def each_way(self) -> list[Edge]:
        """This edge or, if it goes `either` way, an edge for each of the two."""
        if self.way != "either":
            return [self]
        return [self._replace(way="alike"), self._replace(way="mirrored")]


class End(NamedTuple):
    """One end of the seam that an edge would make, where a corner of each tile lies.

    The edge is `alike` or `mirrored`, since the way decides which two corners those are.
    """

    edge: Edge
    is_clockwise: bool  # whether it is the end that comes last, clockwise around `edge.tile`

    @property
    def next_sides(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """The two tiles, each with its side that lies round the corner from the seam."""
        edge = self.edge
        step = 1 if self.is_clockwise else -1
        other_step = -step if edge.way == "alike" else step
        return (edge.tile, (edge.side + step) % 4), (edge.other, (edge.other_side + other_step) % 4)


Cycle = tuple[End, ...]  # a block as a 4-cycle of the graph: four ends that meet in one point


@cache
def _facing(side: int, other_side: int, way: str, pose: Pose) -> list[Pose]:
    """The poses that make `other_side` face `side`, and whose flip agrees with `way`."""
    back = OPPOSITE[pose.moves(side)]  # the direction in which `other_side` must point
    facing_back = [other for other in POSES if other.moves(other_side) == back]
    return [other for other in facing_back if (pose.flipped, other.flipped) in _FLIPS[way]]


class _Side(NamedTuple):
    """One side of one tile, with its label as read in each direction around the tile."""

    tile: int
    name: str
    clockwise: Label
    anticlockwise: Label


class _SideIndex:
    """An index of the sides by clockwise label, to look up the sides that fit a given label."""

    def __init__(self, sides: list[_Side], fit: Fit, watch: Watch) -> None:
        self._sides_with: dict[Label, list[_Side]] = defaultdict(list)
        labels = []
        for side in sides:
            self._sides_with[side.clockwise].append(side)
            labels += [side.clockwise, side.anticlockwise]
        self._partners = fit.partners(labels, watch)

    def fitting(self, label: Label) -> list[_Side]:
        sides: list[_Side] = []
        for partner in self._partners[label]:
            sides += self._sides_with.get(partner, ())
        return sides

    def counts(self) -> dict[Label, int]:
        """For each label, how many sides fit it."""
        counts = dict.fromkeys(self._partners, 0)
        for label, partners in self._partners.items():
            for partner in partners:
                counts[label] += len(self._sides_with.get(partner, ()))
        return counts


def adjacency_graph(puzzle: Jigsaw, fit: Fit, watch: Watch) -> Graph:
    """Build the graph. Raises `LimitError` first if it would have too many edges."""
    sides = _sides_of(puzzle, watch)
    index = _SideIndex(sides, fit, watch)
    edge_count = _estimate_edges(sides, index)
    limits.GRAPH_EDGES.check(edge_count)
    watch.spend(Work.EDGE * edge_count)

    graph: Graph = nx.MultiGraph()
    graph.add_nodes_from(puzzle.by_id)
    for side in watch.ticking(sides):
        for other, way in _ways_to_meet(side, index).items():
            if side.tile < other.tile:  # so each edge is added once, and none is a loop
                graph.add_edge(
                    side.tile,
                    other.tile,
                    tile=side.tile,
                    side=side.name,
                    other=other.tile,
                    other_side=other.name,
                    way=way,
                )
    return graph


def _sides_of(puzzle: Jigsaw, watch: Watch) -> list[_Side]:
    sides = []
    for tile in watch.ticking(puzzle.by_id):
        for name in SIDE_NAMES:
            clockwise = _label_on_top(puzzle, tile, name, flipped=False)
            anticlockwise = _label_on_top(puzzle, tile, name, flipped=True)
            sides.append(_Side(tile, name, clockwise, anticlockwise))
    return sides


def _estimate_edges(sides: list[_Side], index: _SideIndex) -> int:
    """Estimate the number of edges. It errs high, since it lets a tile meet itself."""
    sides_fitting = index.counts()
    edge_ends = 0  # each edge is counted from both of its sides
    for side in sides:
        edge_ends += sides_fitting[side.clockwise]
        if side.anticlockwise != side.clockwise:
            edge_ends += sides_fitting[side.anticlockwise]
    return edge_ends // 2


def _ways_to_meet(side: _Side, index: _SideIndex) -> dict[_Side, str]:
    """Every side that fits this one, with the way in which they meet."""
    ways = dict.fromkeys(index.fitting(side.anticlockwise), "alike")
    for other in index.fitting(side.clockwise):
        ways[other] = "either" if other in ways else "mirrored"
    return ways


def _label_on_top(puzzle: Jigsaw, tile: int, side: str, flipped: bool) -> Label:
    """A side's label when it is turned to the north. It reads clockwise, unless `flipped`."""
    look = puzzle.in_each_pose[tile][_index_of_pose_with_top(side, flipped)]
    return look.sides[NORTH]


@cache
def _index_of_pose_with_top(side: str, flipped: bool) -> int:
    """The index in `POSES` of the pose, flipped or not, that turns a side to the north."""
    poses = [pose for pose in POSES if pose.flipped == flipped]
    [pose] = [pose for pose in poses if pose.moves(_SIDE_NUMBERS[side]) == NORTH]
    return POSES.index(pose)


def edges_of(graph: Graph) -> list[Edge]:
    """The graph's edges as records, in the graph's order."""
    return [
        Edge(
            tile=edge["tile"],
            side=_SIDE_NUMBERS[edge["side"]],
            other=edge["other"],
            other_side=_SIDE_NUMBERS[edge["other_side"]],
            way=edge["way"],
            key=key,
        )
        for _, _, key, edge in graph.edges(keys=True, data=True)
    ]


def partners(graph: Graph, puzzle: Jigsaw, watch: Watch) -> Partners:
    """For each label, the labels that the graph lets it meet. A label that is absent meets none."""
    meets: Partners = defaultdict(set)
    for _, _, edge in watch.ticking(graph.edges(data=True)):
        for flipped, other_flipped in _FLIPS[edge["way"]]:
            # Across a seam, one tile is read clockwise and the other anticlockwise.
            one = _label_on_top(puzzle, edge["tile"], edge["side"], flipped=flipped)
            other = _label_on_top(
                puzzle, edge["other"], edge["other_side"], flipped=not other_flipped
            )
            meets[one].add(other)
            meets[other].add(one)
    return dict(meets)
