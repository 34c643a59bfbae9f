"""Tiles, the looks that they can show, and the puzzle that holds them.

A tile has pixels and a piece has colours, but a solver sees only the four labels of either.
Each side is read from left to right or from top to bottom:

    ##.     side      north   east    south   west
    ..#     reading   "##."   ".##"   "..#"   "#.."
    ..#     label     6       3       1       4
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, Literal

from csp.base.errors import InputError, plural
from csp.base.grid import (
    AS_GIVEN,
    NORTH,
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

Reading = Any  # what lies along one side: a string of pixels, or a colour's number
Readings = tuple[Reading, ...]  # north, east, south and west
Label = int  # a reading as a number
Labels = tuple[Label, Label, Label, Label]  # north, east, south and west
Face = tuple[Any, ...]  # all that can be seen of a tile: its rows, or a piece's four colours
PoseGroups = tuple[tuple[Pose, ...], ...]  # the poses of one group look the same

LARGEST = 2**40  # the greatest id or label that CP-SAT is given

_PIXELS_TO_DIGITS = str.maketrans(".#", "01")
_POSITION_IN_POSES = {pose: position for position, pose in enumerate(POSES)}
_EACH_POSE_ALONE: PoseGroups = tuple((pose,) for pose in POSES)


def as_binary(pixels: str) -> int:
    """Pixels as the digits of a binary number, so that "##." is 6."""
    return int(pixels.translate(_PIXELS_TO_DIGITS), 2)


def label_of(reading: Reading) -> Label:
    """A tile's pixels as a binary number, or a piece's colour as it is."""
    return as_binary(reading) if isinstance(reading, str) else reading


def unoriented(reading: Reading) -> Reading:
    """One value for a reading and its reverse: "##." and ".##" both give "##."."""
    return min(reading, reading[::-1]) if isinstance(reading, str) else reading


class Tile:
    """A square of pixels with an id.

    `readings` holds the north, east, south and west sides, and `backwards` holds each one reversed.
    `sides` is what users see: the same as `readings`, except that a piece's colours are spelt as in
    the file. `pose_groups` groups the poses that look the same. The *plainest* pose of a group is
    the one that comes first in `POSES`.
    """

    # Tiles are made by the thousand, so this is a plain slotted class.
    __slots__ = ("_readings_in", "backwards", "id", "pose_groups", "readings", "rows", "sides")

    def __init__(self, id: int, rows: Picture) -> None:
        self.id = id
        self.rows = tuple(rows)
        self.readings = _read_sides(rows)
        self.backwards: Readings = tuple(reading[::-1] for reading in self.readings)
        self.sides: tuple[int | str, ...] = self.readings
        self._readings_in: dict[Pose, Readings] = {}  # memoized, for a count verifies many layouts
        self.pose_groups = self._group_poses() if self._may_be_symmetric() else _EACH_POSE_ALONE

    def face(self, pose: Pose) -> Face:
        """All that can be seen of the tile in a pose."""
        return tuple(posed(self.rows, pose))

    def readings_in(self, pose: Pose) -> Readings:
        """What lies along the north, east, south and west when the tile has a pose."""
        if pose not in self._readings_in:
            self._readings_in[pose] = _read_sides(posed(self.rows, pose))
        return self._readings_in[pose]

    def placed(self, pose: Pose) -> Placement:
        """The tile in a pose, or in the plainest pose that looks the same."""
        is_symmetric = len(self.pose_groups) < len(POSES)
        if is_symmetric:
            pose = next(group[0] for group in self.pose_groups if pose in group)
        return Placement(self.id, pose.turns, pose.flipped)

    def _may_be_symmetric(self) -> bool:
        """A cheap filter: on a symmetric tile the north reading recurs, forwards or backwards."""
        readings = self.readings + self.backwards
        return readings.count(self.readings[NORTH]) > 1

    def _group_poses(self) -> PoseGroups:
        """Put the poses that look the same together, each group with its plainest pose first."""
        poses_by_face = defaultdict(list)
        for pose in POSES:
            poses_by_face[self.face(pose)].append(pose)
        return tuple(tuple(group) for group in poses_by_face.values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tile) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"Tile({self.id}, sides={self.sides})"

    def _key(self) -> tuple[int, Face]:
        return self.id, self.face(AS_GIVEN)


def _read_sides(rows: Picture) -> Readings:
    """The pixels along each side, from left to right or from top to bottom."""
    pixels = "".join(rows)  # a column is now every `width`th pixel
    width = len(rows)
    north = rows[0]
    east = pixels[width - 1 :: width]
    south = rows[-1]
    west = pixels[0::width]
    return north, east, south, west


class Piece(Tile):
    """A tile with a colour on each side, and no pixels.

    Its `readings` are the colours' numbers. Its `sides` are the colours as the file spelt them,
    which the argument `written` gives.
    """

    __slots__ = ()

    def __init__(self, id: int, colours: Sequence[int], written: Sequence[int | str] = ()) -> None:
        self.id = id
        self.rows = ()
        self.readings = tuple(colours)
        self.backwards = self.readings  # a colour reads the same either way
        self.sides = tuple(written) if written else self.readings
        self.pose_groups = self._group_poses()

    def face(self, pose: Pose) -> Face:
        return self.readings_in(pose)

    def readings_in(self, pose: Pose) -> Readings:
        return tuple([self.readings[side] for side in _sides_brought_round(pose)])


@cache
def _sides_brought_round(pose: Pose) -> list[int]:
    """The sides of a tile that a pose brings to the north, the east, the south and the west."""
    return [pose.inverse().moves(direction) for direction in SIDES]


class Look:
    """A tile as it looks in a pose: the value that a solver chooses for a cell.

    `tile` is the tile's id, and `sides` are the labels that it shows to the north, east, south and
    west. `poses` are all the poses that give this look, in the order of `POSES`. A puzzle makes
    each look once, so looks hash and compare by identity.
    """

    __slots__ = ("poses", "sides", "tile")

    def __init__(self, tile: int, poses: tuple[Pose, ...], sides: Labels) -> None:
        self.tile = tile
        self.poses = poses
        self.sides = sides

    @property
    def turns(self) -> int:
        return self.poses[0].turns

    @property
    def flipped(self) -> bool:
        return self.poses[0].flipped

    @property
    def placement(self) -> Placement:
        plainest = self.poses[0]
        return Placement(self.tile, plainest.turns, plainest.flipped)

    def __repr__(self) -> str:
        return f"Look({self.placement}, sides={self.sides})"


Arrangement = dict[Cell, Look]  # the look in each cell of a full or partial layout


def _looks_of(tile: Tile) -> list[Look]:
    """The different looks of a tile: eight, unless it is symmetric.

    A pose only moves the sides and reverses some. A clockwise turn, say, brings the west side to
    the north, where it reads backwards. So eight labels serve all poses, and no pixel is moved.
    """
    north, east, south, west = map(label_of, tile.readings)
    north_back, east_back, south_back, west_back = map(label_of, tile.backwards)
    labels_in_each_pose = (
        # As given, and then turned once, twice and three times.
        (north, east, south, west),
        (west_back, north, east_back, south),
        (south_back, west_back, north_back, east_back),
        (east, south_back, west, north_back),
        # Flipped, and then turned once, twice and three times.
        (north_back, west, south_back, east),
        (east_back, north_back, west_back, south_back),
        (south, east_back, north, west_back),
        (west, south, east, north),
    )
    labels_in = dict(zip(POSES, labels_in_each_pose, strict=True))
    return [Look(tile.id, poses, labels_in[poses[0]]) for poses in tile.pose_groups]


@dataclass(frozen=True)
class PieceFile:
    """What a file of coloured pieces says about laying them. A file of tiles says none of it."""

    board: Size | None = None
    default_rules: tuple[str, ...] = ()  # the rules that the format implies, as text
    pinned: tuple[int, ...] = ()  # ids of pieces that the file fixes: piece n in the nth cell
    is_laid: bool = False  # whether the file also gives a layout, as a link does
    motifs: str | None = None  # a link's `motifs_order` parameter, kept for the link we print
    text: Text | None = field(default=None, compare=False)  # which `str` of the puzzle gives back
    # The order in which we assumed that a piece's sides are listed, if `--sides` did not say.
    assumed_order: str | None = field(default=None, compare=False)
    # Says that the first line, read as a piece, may be a header. Errors about the frame cite it.
    header_suspicion: InputError | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Jigsaw:
    """Pixel tiles or coloured pieces.

    `tiles` is in the file's order, and `by_id` finds one by its id.
    """

    tiles: tuple[Tile, ...]
    piece_file: PieceFile = PieceFile()
    name: str | None = field(default=None, compare=False)  # the file's name
    warnings: tuple[str, ...] = field(default=(), compare=False)

    def with_piece_file(self, **facts: Any) -> "Jigsaw":
        """A copy in which these fields of `piece_file` are replaced."""
        return replace(self, piece_file=replace(self.piece_file, **facts))

    def __repr__(self) -> str:
        if not self.has_pixels:
            return f"<Jigsaw of {plural(len(self.tiles), 'coloured piece')}>"
        return f"<Jigsaw of {plural(len(self.tiles), 'tile')}, {self.tile_width} pixels wide>"

    def __str__(self) -> str:
        """The puzzle as a clean file."""
        if self.piece_file.text:
            return "\n".join(self.piece_file.text.lines)
        if self.has_pixels:
            return _file_of_tiles(self.tiles)
        return _file_of_pieces(self.tiles, self.piece_file.board)

    @property
    def tile_width(self) -> int:
        """In pixels. It is 0 for coloured pieces."""
        return len(self.tiles[0].rows)

    @property
    def has_pixels(self) -> bool:
        """False for coloured pieces."""
        return self.tile_width > 0

    @property
    def kind(self) -> Literal["jigsaw", "pieces"]:
        return "jigsaw" if self.has_pixels else "pieces"

    # Tiles and their looks.

    @cached_property
    def by_id(self) -> dict[int, Tile]:
        return {tile.id: tile for tile in self.tiles}

    @cached_property
    def id_range(self) -> tuple[int, int]:
        """The least id and the greatest."""
        return min(self.by_id), max(self.by_id)

    @cached_property
    def looks_of(self) -> dict[int, list[Look]]:
        """For each tile's id, its different looks."""
        return {tile.id: _looks_of(tile) for tile in self.tiles}

    @cached_property
    def looks(self) -> list[Look]:
        """All the looks of all the tiles. An array holds a look as its position in this list."""
        return [look for looks in self.looks_of.values() for look in looks]

    @cached_property
    def in_each_pose(self) -> dict[int, list[Look]]:
        """For each tile's id, its look in each of `POSES`. A symmetric tile repeats its looks."""
        return {tile: _one_for_each_pose(looks) for tile, looks in self.looks_of.items()}

    def look(self, tile: int, pose: Pose) -> Look:
        return self.in_each_pose[tile][_POSITION_IN_POSES[pose]]

    def arranged(self, layout: Layout) -> Arrangement:
        """The look that a layout has in each cell, in reading order."""
        return {cell: self.look(laid.tile, laid.pose) for cell, laid in by_cell(layout).items()}

    # Labels, as rules and users see them.

    def code(self, label: Label) -> int:
        """A label as rules see it: itself, or its rank among the labels if tiles are very wide."""
        labels_fit_cpsat = 2**self.tile_width <= LARGEST
        return label if labels_fit_cpsat else self._ranks[label]

    @cached_property
    def code_range(self) -> tuple[int, int]:
        """The least code and the greatest."""
        codes = [self.code(label) for label in self.labels]
        return min(codes), max(codes)

    @cached_property
    def labels(self) -> list[Label]:
        """Every label, once. Each is on the north side of some look."""
        return list(dict.fromkeys(look.sides[NORTH] for look in self.looks))

    @cached_property
    def _ranks(self) -> dict[Label, int]:
        return {label: rank for rank, label in enumerate(sorted(self.labels))}

    @cached_property
    def colours(self) -> dict[str, Label]:
        """Each colour as it was written, with its label. Pixel tiles have no colours."""
        if self.has_pixels:
            return {}
        colours = {}
        for piece in self.tiles:
            for written, label in zip(piece.sides, piece.readings, strict=True):
                colours[str(written)] = label
        return colours

    def name_of(self, label: Label) -> str:
        """A colour as it was first written; any other label as its number."""
        return self._names.get(label, str(label))

    @cached_property
    def _names(self) -> dict[Label, str]:
        names: dict[Label, str] = {}
        for name, label in self.colours.items():
            names.setdefault(label, name)
        return names

    # Counts of the sides.

    @cached_property
    def side_counts(self) -> Counter[Reading]:
        """How many sides have each colour, or each row of pixels read either way."""
        return Counter(unoriented(reading) for tile in self.tiles for reading in tile.readings)

    @cached_property
    def unmatched(self) -> dict[int, list[int]]:
        """For each tile's id, its sides that exactly match no side of any other tile."""
        tiles_with = self._count_tiles_with_each_reading()  # a count of 1 is the tile itself
        return {
            tile.id: [side for side in SIDES if tiles_with[tile.readings[side]] == 1]
            for tile in self.tiles
        }

    @cached_property
    def unmatched_halves(self) -> dict[int, list[int]]:
        """`unmatched` under halves: each piece's sides whose mate is on no other piece."""
        pieces_with = self._count_tiles_with_each_reading()

        def is_unmatched(piece: Tile, side: int) -> bool:
            other_half = -piece.readings[side]
            if other_half in piece.readings:
                return pieces_with[other_half] == 1  # only this piece has it
            return pieces_with[other_half] == 0

        return {
            piece.id: [side for side in SIDES if is_unmatched(piece, side)] for piece in self.tiles
        }

    def _count_tiles_with_each_reading(self) -> Counter[Reading]:
        """A tile counts once for a reading, however many of its sides have it."""
        return Counter(
            reading for tile in self.tiles for reading in set(tile.readings + tile.backwards)
        )


def _one_for_each_pose(looks: list[Look]) -> list[Look]:
    """A tile's looks in the order of `POSES`, each repeated for all the poses that show it."""
    if len(looks) == len(POSES):
        return looks
    look_in = {pose: look for look in looks for pose in look.poses}
    return [look_in[pose] for pose in POSES]


def _file_of_tiles(tiles: Sequence[Tile]) -> str:
    lines = []
    for tile in tiles:
        lines += [f"Tile {tile.id}:", *tile.rows, ""]
    return "\n".join(lines)


def _file_of_pieces(pieces: Sequence[Tile], board: Size | None) -> str:
    lines = []
    if board:
        lines.append(f"{board.cols} {board.rows}")
    for piece in pieces:
        lines.append(" ".join(map(str, piece.sides)))
    return "\n".join(lines) + "\n"
