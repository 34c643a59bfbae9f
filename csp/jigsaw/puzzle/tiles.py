"""Tiles, and the looks they can show.

A coloured piece is a 3x3 tile whose only marks are the middles of its edges. So turning,
flipping and matching are the same for both, and a solver sees nothing but four side labels.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Final, Literal

from csp.base.errors import plural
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
from csp.jigsaw.puzzle.cutting import backward_cutter, edge_cutters

Label = int
Sides = tuple[Label, Label, Label, Label]

LARGEST = 2**40  # of the ids and labels that CP-SAT is given

_BITS = str.maketrans(".#", "01")
_COLOUR_ZERO = 0x3000  # colours are stored as characters; even negative ones stay clear of `#`
_POSE_ALONE = tuple((pose,) for pose in POSES)


def label_of(edge: str) -> Label:
    """A piece's colour, or a tile's pixels as a binary number."""
    return int(edge.translate(_BITS), 2) if edge[0] in "#." else ord(edge[1]) - _COLOUR_ZERO


def shape_of(edge: str) -> str:
    """The same for an edge and its reverse, which can always be made to meet."""
    return min(edge, edge[::-1])


class Tile:
    """A square of pixels. Tiles are made by the thousand, so this is a plain slotted class."""

    __slots__ = ("alike", "backwards", "edges", "id", "line", "pixels", "rows", "written")

    def __init__(
        self, id: int, rows: Picture, line: int | None = None, written: Sequence[str] = ()
    ) -> None:
        self.id: Final = id
        self.rows: Final = tuple(rows)
        self.line: Final = line
        self.written: Final = tuple(written)  # a piece's colours, unless they are plain numbers
        self.pixels: Final = "".join(rows)
        self.edges: Final = edge_cutters(len(rows))[AS_GIVEN](self.pixels)
        self.backwards: Final = backward_cutter(len(rows))(self.pixels)
        # Any symmetry would bring another reading of an edge to the top.
        is_lopsided = (self.edges + self.backwards).count(rows[0]) == 1
        self.alike: Final = _POSE_ALONE if is_lopsided else _poses_by_look(rows)

    @classmethod
    def piece(
        cls, id: int, colours: Sequence[int], line: int | None = None, written: Sequence[str] = ()
    ) -> "Tile":
        north, east, south, west = (chr(_COLOUR_ZERO + colour) for colour in colours)
        return cls(id, (f" {north} ", f"{west} {east}", f" {south} "), line, written)

    @property
    def sides(self) -> tuple[int | str, ...]:
        """North, east, south and west: colours, or pixels from left to right or top to bottom."""
        if self.pixels[0] in "#.":
            return self.edges
        return self.written or tuple(map(label_of, self.edges))

    def placed(self, pose: Pose) -> Placement:
        """The tile in a pose, or in the plainest one that looks the same."""
        if self.alike is not _POSE_ALONE:
            pose = next(group[0] for group in self.alike if pose in group)
        return Placement(self.id, pose.turns, pose.flipped)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tile) and (self.id, self.rows) == (other.id, other.rows)

    def __hash__(self) -> int:
        return hash((self.id, self.rows))

    def __repr__(self) -> str:
        return f"Tile({self.id}, sides={self.sides})"


def _poses_by_look(rows: Picture) -> tuple[tuple[Pose, ...], ...]:
    """The eight poses, grouped by how a tile looks in them."""
    groups: dict[tuple[str, ...], list[Pose]] = {}
    for pose in POSES:
        groups.setdefault(tuple(posed(rows, pose)), []).append(pose)
    return tuple(map(tuple, groups.values()))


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


@dataclass(frozen=True)
class Jigsaw:
    """Pixel tiles or coloured pieces, with what their file says about laying them."""

    tiles: tuple[Tile, ...]
    kind: Literal["jigsaw", "pieces"] = "jigsaw"
    board: Size | None = None
    default_rules: tuple[str, ...] = ()
    pinned: tuple[int, ...] = ()  # pieces that lie in the cell of their own position in the file
    is_laid: bool = False  # whether the file is a layout too, as a link is
    motifs: str | None = None  # a link's `motifs_order`
    text: Text | None = field(default=None, compare=False)  # of pieces, which have many formats
    name: str | None = field(default=None, compare=False)
    sides: str | None = field(default=None, compare=False)  # their order, if the user gave it
    warnings: tuple[str, ...] = field(default=(), compare=False)

    def __repr__(self) -> str:
        if not self.pixels:
            return f"<Jigsaw of {plural(len(self.tiles), 'coloured piece')}>"
        return f"<Jigsaw of {plural(len(self.tiles), 'tile')}, {self.pixels} pixels wide>"

    @property
    def tile_size(self) -> int:
        return len(self.tiles[0].rows)

    @property
    def pixels(self) -> int:
        """How many lie along a side."""
        return 0 if self.kind == "pieces" else self.tile_size

    def code(self, label: Label) -> int:
        """A label as rules see it: itself, or its rank where it could overflow CP-SAT's sums."""
        return label if 2**self.tile_size <= LARGEST else self._ranks[label]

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
        return {str(x): label_of(e) for t in tiles for x, e in zip(t.sides, t.edges, strict=True)}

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

    def arranged(self, layout: Layout) -> dict[Cell, Look]:
        return {cell: self.look(p.tile, p.pose) for cell, p in by_cell(layout).items()}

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
        labels = {tile.id: list(map(label_of, tile.edges)) for tile in self.tiles}
        owners = Counter(chain.from_iterable(map(set, labels.values())))
        return {
            id: [side for side, x in enumerate(four) if owners[-x] == (-x in four)]
            for id, four in labels.items()
        }


def _looks(tile: Tile) -> list[Look]:
    n, e, s, w = map(label_of, tile.edges)
    n_, e_, s_, w_ = map(label_of, tile.backwards)
    turned = ((n, e, s, w), (w_, n, e_, s), (s_, w_, n_, e_), (e, s_, w, n_))
    flipped = ((n_, w, s_, e), (e_, n_, w_, s_), (s, e_, n, w_), (w, s, e, n))
    sides = dict(zip(POSES, turned + flipped, strict=True))
    return [Look(tile.id, group, sides[group[0]]) for group in tile.alike]
