"""Tiles, and the looks they can show.

A tile has pixels and a piece has colours, but a solver sees nothing of either but four side labels.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain
from operator import itemgetter
from typing import Any, Literal

from csp.base.errors import InputError, plural
from csp.base.grid import (
    AS_GIVEN,
    POSES,
    SIDES,
    Cell,
    Layout,
    Picture,
    Placement,
    Pose,
    Size,
    by_cell,
    posed,
)
from csp.base.text import Text

Label = int
Edge = Any  # a row of pixels as a string, or a colour's number
Edges = tuple[Edge, ...]
Sides = tuple[Label, Label, Label, Label]

LARGEST = 2**40  # of the ids and labels that CP-SAT is given

_BITS = str.maketrans(".#", "01")
_POSE_ALONE = tuple((pose,) for pose in POSES)
_COLOURS_IN: dict[Pose, Callable[[Edges], Edges]] = {
    pose: itemgetter(*map(pose.inverse().moves, SIDES)) for pose in POSES
}

# With the pixels in one string, each row or column, forwards or backwards, is one slice of it.
Cutter = Callable[[str], tuple[str, ...]]
Line = tuple[Cell, Cell]  # its first pixel and its last


def label_of(edge: Edge) -> Label:
    """A piece's colour, or a tile's pixels as a binary number."""
    return int(edge.translate(_BITS), 2) if isinstance(edge, str) else edge


def shape_of(edge: Edge) -> Edge:
    """The same for an edge and its reverse, which can always be made to meet."""
    return min(edge, edge[::-1]) if isinstance(edge, str) else edge


class Tile:
    """A square of pixels. Tiles are made by the thousand, so this is a plain slotted class."""

    __slots__ = ("alike", "backwards", "edges", "id", "pixels", "rows", "sides")

    def __init__(self, id: int, rows: Picture) -> None:
        self.id, self.rows, self.pixels = id, tuple(rows), "".join(rows)
        self.edges: Edges = edge_cutters(len(rows))[AS_GIVEN](self.pixels)
        self.backwards: Edges = backward_cutter(len(rows))(self.pixels)
        # North, east, south and west: pixels from left to right or top to bottom, or colours.
        self.sides: tuple[int | str, ...] = self.edges
        # Any symmetry would bring another reading of an edge to the top.
        is_lopsided = (self.edges + self.backwards).count(rows[0]) == 1
        self.alike = _POSE_ALONE if is_lopsided else self._poses_by_look()

    def face(self, pose: Pose) -> Edges:
        """All that can be seen of it in a pose."""
        return tuple(posed(self.rows, pose))

    def edges_in(self, pose: Pose) -> Edges:
        return edge_cutters(len(self.rows))[pose](self.pixels)

    def placed(self, pose: Pose) -> Placement:
        """The tile in a pose, or in the plainest one that looks the same."""
        if self.alike is not _POSE_ALONE:
            pose = next(group[0] for group in self.alike if pose in group)
        return Placement(self.id, pose.turns, pose.flipped)

    def _poses_by_look(self) -> tuple[tuple[Pose, ...], ...]:
        groups: dict[Edges, list[Pose]] = {}
        for pose in POSES:
            groups.setdefault(self.face(pose), []).append(pose)
        return tuple(map(tuple, groups.values()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tile) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"Tile({self.id}, sides={self.sides})"

    def _key(self) -> tuple[int, Edges]:
        return self.id, self.face(AS_GIVEN)


class Piece(Tile):
    """A tile whose edges are colours. Its `sides` are those colours as they were `written`."""

    __slots__ = ()

    def __init__(self, id: int, colours: Sequence[int], written: Sequence[int | str] = ()) -> None:
        self.id, self.rows, self.pixels = id, (), ""
        self.edges = self.backwards = tuple(colours)
        self.sides, self.alike = tuple(written or colours), self._poses_by_look()

    def face(self, pose: Pose) -> Edges:
        return _COLOURS_IN[pose](self.edges)

    edges_in = face


class Look:
    """A tile as it looks in a pose. Each exists once, so it hashes and compares by identity."""

    __slots__ = ("poses", "sides", "tile")

    def __init__(self, tile: int, poses: tuple[Pose, ...], sides: Sides) -> None:
        self.tile = tile
        self.poses = poses  # all that look like this, plainest first
        self.sides = sides

    @property
    def turns(self) -> int:
        return self.poses[0].turns

    @property
    def flipped(self) -> bool:
        return self.poses[0].flipped

    @property
    def placement(self) -> Placement:
        return Placement(self.tile, *self.poses[0])

    def __repr__(self) -> str:
        return f"Look({self.placement}, sides={self.sides})"


Arrangement = dict[Cell, Look]


@dataclass(frozen=True)
class Jigsaw:
    """Pixel tiles or coloured pieces, with what their file says about laying them.

    `tiles` is in the file's order, and `by_id` finds one by its id.
    """

    tiles: tuple[Tile, ...]
    kind: Literal["jigsaw", "pieces"] = "jigsaw"
    board: Size | None = None
    default_rules: tuple[str, ...] = ()
    pinned: tuple[int, ...] = ()  # pieces that lie in the cell of their own position in the file
    is_laid: bool = False  # whether the file is a layout too, as a link is
    motifs: str | None = None  # a link's `motifs_order`
    text: Text | None = field(default=None, compare=False)  # of pieces, which have many formats
    name: str | None = field(default=None, compare=False)
    assumed: str | None = field(default=None, compare=False)  # the sides' order, if none was given
    doubt: InputError | None = field(default=None, compare=False)  # of how a line was read
    warnings: tuple[str, ...] = field(default=(), compare=False)

    def __repr__(self) -> str:
        if not self.pixels:
            return f"<Jigsaw of {plural(len(self.tiles), 'coloured piece')}>"
        return f"<Jigsaw of {plural(len(self.tiles), 'tile')}, {self.pixels} pixels wide>"

    def __str__(self) -> str:
        """The puzzle as a clean file."""
        if self.text:
            return "\n".join(self.text.lines)
        if self.pixels:
            return "\n".join("\n".join([f"Tile {tile.id}:", *tile.rows, ""]) for tile in self.tiles)
        header = [f"{self.board.cols} {self.board.rows}"] if self.board else []
        return "\n".join([*header, *(" ".join(map(str, tile.sides)) for tile in self.tiles), ""])

    @property
    def pixels(self) -> int:
        """How many lie along a side. A piece has none."""
        return len(self.tiles[0].rows)

    def code(self, label: Label) -> int:
        """A label as rules see it: itself, or its rank where it could overflow CP-SAT's sums."""
        return label if 2**self.pixels <= LARGEST else self._ranks[label]

    @cached_property
    def code_range(self) -> tuple[int, int]:
        codes = [self.code(look.sides[0]) for look in self.looks]
        return min(codes), max(codes)

    @cached_property
    def id_range(self) -> tuple[int, int]:
        return min(self.by_id), max(self.by_id)

    @cached_property
    def _ranks(self) -> dict[Label, int]:
        labels = sorted({label for look in self.looks for label in look.sides})
        return {label: rank for rank, label in enumerate(labels)}

    @cached_property
    def colours(self) -> dict[str, Label]:
        """Each colour as written, with its label."""
        tiles = self.tiles if self.kind == "pieces" else ()
        return {str(x): label for t in tiles for x, label in zip(t.sides, t.edges, strict=True)}

    def name_of(self, label: Label) -> str:
        return self._names.get(label, str(label))

    @cached_property
    def _names(self) -> dict[Label, str]:
        return {label: name for name, label in reversed(self.colours.items())}

    @cached_property
    def by_id(self) -> dict[int, Tile]:
        return {tile.id: tile for tile in self.tiles}

    @cached_property
    def looks_of(self) -> dict[int, list[Look]]:
        return {tile.id: _looks(tile) for tile in self.tiles}

    @cached_property
    def looks(self) -> list[Look]:
        return [look for looks in self.looks_of.values() for look in looks]

    @cached_property
    def in_each_pose(self) -> dict[int, list[Look]]:
        """Each tile's look for each of `POSES`."""
        return {
            tile: looks
            if len(looks) == len(POSES)
            else [look for pose in POSES for look in looks if pose in look.poses]
            for tile, looks in self.looks_of.items()
        }

    def look(self, tile: int, pose: Pose) -> Look:
        return self.in_each_pose[tile][4 * pose.flipped + pose.turns]

    def arranged(self, layout: Layout) -> Arrangement:
        return {cell: self.look(p.tile, p.pose) for cell, p in by_cell(layout).items()}

    @cached_property
    def shapes(self) -> Counter[Edge]:
        """How many sides have each colour, or each edge read either way."""
        return Counter(shape_of(edge) for tile in self.tiles for edge in tile.edges)

    @cached_property
    def unmatched(self) -> dict[int, list[int]]:
        """For each tile, its sides that exactly match no side of any other tile."""
        owners = Counter(chain.from_iterable({*t.edges, *t.backwards} for t in self.tiles))
        lone = {edge for edge, count in owners.items() if count == 1}
        return {
            t.id: [] if lone.isdisjoint(t.edges) else [k for k in SIDES if t.edges[k] in lone]
            for t in self.tiles
        }

    @cached_property
    def unmatched_halves(self) -> dict[int, list[int]]:
        """For each piece, its sides whose other half no other piece has."""
        owners = Counter(chain.from_iterable(set(tile.edges) for tile in self.tiles))
        return {
            tile.id: [side for side, x in enumerate(tile.edges) if owners[-x] == (-x in tile.edges)]
            for tile in self.tiles
        }


def _looks(tile: Tile) -> list[Look]:
    n, e, s, w = map(label_of, tile.edges)
    n_, e_, s_, w_ = map(label_of, tile.backwards)
    turned = ((n, e, s, w), (w_, n, e_, s), (s_, w_, n_, e_), (e, s_, w, n_))
    flipped = ((n_, w, s_, e), (e_, n_, w_, s_), (s, e_, n, w_), (w, s, e, n))
    sides = dict(zip(POSES, turned + flipped, strict=True))
    return [Look(tile.id, group, sides[group[0]]) for group in tile.alike]


@cache
def edge_cutters(size: int) -> dict[tuple[int, bool], Cutter]:
    """By pose: north, east, south and west, each read left to right or top to bottom."""
    nw, ne, sw, se = Size(size, size).corners
    return _cutters(size, [(nw, ne), (ne, se), (sw, se), (nw, sw)])


@cache
def inside_cutters(size: int) -> dict[tuple[int, bool], Cutter]:
    """By pose: the rows without the border."""
    return _cutters(size, [((row, 1), (row, size - 2)) for row in range(1, size - 1)])


@cache
def backward_cutter(size: int) -> Cutter:
    """The edges as given, each read the other way."""
    nw, ne, sw, se = Size(size, size).corners
    return _cutters(size, [(ne, nw), (se, ne), (se, sw), (sw, nw)])[POSES[0]]


def _cutters(size: int, lines: list[Line]) -> dict[tuple[int, bool], Cutter]:
    return {pose: itemgetter(*(_slice(size, pose, line) for line in lines)) for pose in POSES}


def _slice(size: int, pose: Pose, line: Line) -> slice:
    tile = Size(size, size)
    (row, col), (last_row, last_col) = (tile.moved(end, pose.inverse()) for end in line)
    step = (1 if row == last_row else size) * (1 if (row, col) <= (last_row, last_col) else -1)
    stop = last_row * size + last_col + step
    return slice(row * size + col, stop if stop >= 0 else None, step)
