"""The symmetries of a jigsaw: turning or flipping the board, and swapping twins.

Twins are identical tiles, and so interchangeable values. A solver may treat a set of twins as one
*kind*, which saves refuting each dead end again for every permutation of the twins.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import permutations

from csp.base.grid import AS_GIVEN, POSES, Cell, Layout, Placement, Pose, Size, size_of
from csp.jigsaw.tiles import Arrangement, Face, Jigsaw, Look, Tile

Kind = list[int]  # the ids of two or more tiles that are twins, in the file's order


def image(puzzle: Jigsaw, layout: Layout, pose: Pose) -> Layout:
    """The layout, with the whole board in a pose. Each tile both moves and takes that pose."""
    if pose == AS_GIVEN:
        return layout
    rows = []
    for row in layout:
        rows.append([puzzle.by_id[laid.tile].placed(laid.pose.then(pose)) for laid in row])
    if pose.flipped:
        rows = [row[::-1] for row in rows]
    for _ in range(pose.turns):
        rows = _turned_clockwise(rows)
    return rows


def _turned_clockwise(rows: Layout) -> Layout:
    """Each column, read from the bottom up, becomes a row."""
    return [list(column) for column in zip(*reversed(rows), strict=True)]


def same_up_to_symmetry(puzzle: Jigsaw, one: Layout, other: Layout) -> bool:
    """Whether one layout is an image of the other. A quarter turn makes a 2x3 a 3x2."""
    board = size_of(one)
    for pose in POSES:
        if size_of(other) != (board.turned if pose.turns % 2 else board):
            continue
        # One corner rules out most poses, and is far quicker to compare than a whole image.
        row, col = board.moved((0, 0), pose)
        corner_agrees = one[0][0].tile == other[row][col].tile
        if corner_agrees and image(puzzle, one, pose) == other:
            return True
    return False


class Twins:
    """A puzzle's kinds of identical tiles, with conversions between kinds and tiles.

    Two tiles are twins if one of the `poses` makes them equal, and neither id is in `apart`. The
    first tile of a kind is its representative. A *face* is all that a tile shows in a pose: its
    pixels, or its four colours.
    """

    def __init__(self, puzzle: Jigsaw, poses: Sequence[Pose], apart: Collection[int] = ()) -> None:
        self.puzzle = puzzle
        self.kinds = _kinds(puzzle, poses, apart)
        self.kind_of = {tile: kind for kind in self.kinds for tile in kind}
        self._face_of: dict[Look, Face] = {}
        self._look_with: dict[tuple[int, Face], Look] = {}
        for tile in self.kind_of:
            for look in puzzle.looks_of[tile]:
                face = puzzle.by_id[tile].face(look.poses[0])
                self._face_of[look] = face
                self._look_with[tile, face] = look

    def copies(self, tile: int) -> int:
        """How many tiles a tile stands for. The first twin stands for its kind, the rest for 0."""
        if tile not in self.kind_of:
            return 1
        kind = self.kind_of[tile]
        return len(kind) if tile == kind[0] else 0

    def first(self, look: Look) -> Look:
        """The same look, on the first tile of its kind."""
        if look.tile not in self.kind_of:
            return look
        kind = self.kind_of[look.tile]
        return self._on_twin(kind[0], look)

    def with_ids(self, looks: Iterable[Look]) -> Iterator[Look]:
        """Undo `first`. For the kind [2, 7], looks of tiles 2, 5, 2 become looks of 2, 5, 7."""
        unused = {kind[0]: iter(kind) for kind in self.kinds}
        for look in looks:
            if look.tile in unused:
                yield self._on_twin(next(unused[look.tile]), look)
            else:
                yield look

    def swaps(self, layout: Layout) -> Iterator[Layout]:
        """Every layout that comes from permuting twins in this layout, spare twins included."""
        if not self.kinds:
            yield layout
            return
        looks = self.puzzle.arranged(layout)
        cells_of_kinds = [_cells_holding(kind, looks) for kind in self.kinds]
        for deal in _every_deal(self.kinds, [len(cells) for cells in cells_of_kinds]):
            for cells, tiles in zip(cells_of_kinds, deal, strict=True):
                for cell, tile in zip(cells, tiles, strict=True):
                    looks[cell] = self._on_twin(tile, looks[cell])
            yield size_of(layout).in_rows(look.placement for look in looks.values())

    def pattern(self, layout: Layout) -> list[Placement]:
        """A key that all swaps of a layout share: each twin becomes the first of its kind."""
        return [self.first(look).placement for look in self.puzzle.arranged(layout).values()]

    def _on_twin(self, twin: int, look: Look) -> Look:
        """The look of the tile `twin` that is identical to `look`."""
        return self._look_with[twin, self._face_of[look]]


def _kinds(puzzle: Jigsaw, poses: Sequence[Pose], apart: Collection[int]) -> list[Kind]:
    """Group the tiles by a canonical form, which is the least of their faces in the poses."""
    if not poses:
        return []
    tiles_by_face = defaultdict(list)
    for tile in _possible_twins(puzzle):
        if tile.id not in apart:
            least_face = min(tile.face(pose) for pose in poses)
            tiles_by_face[least_face].append(tile.id)
    return [tiles for tiles in tiles_by_face.values() if len(tiles) > 1]


def _possible_twins(puzzle: Jigsaw) -> list[Tile]:
    """The tiles whose set of readings another tile shares: a cheap filter that needs no posing."""
    readings = {tile.id: frozenset(tile.readings + tile.backwards) for tile in puzzle.tiles}
    tiles_with = Counter(readings.values())
    return [tile for tile in puzzle.tiles if tiles_with[readings[tile.id]] > 1]


def _cells_holding(kind: Kind, looks: Arrangement) -> list[Cell]:
    return [cell for cell, look in looks.items() if look.tile in kind]


def _every_deal(kinds: list[Kind], counts: list[int]) -> Iterator[list[tuple[int, ...]]]:
    """Every way to deal out twins: for each `i`, a sequence of `counts[i]` tiles from `kinds[i]`.

    This is the Cartesian product of the kinds' permutations. `itertools.product` would store every
    permutation before it started, so here the iterators advance lazily, like an odometer's wheels.
    """
    deal: list[tuple[int, ...]] = [() for _ in kinds]
    wheels = [permutations(kinds[0], counts[0])]
    while wheels:
        last = len(wheels) - 1
        tiles = next(wheels[last], None)
        if tiles is None:  # this wheel has gone round, so the one before it turns next
            wheels.pop()
            continue
        deal[last] = tiles
        if len(wheels) == len(kinds):
            yield list(deal)
        else:
            wheels.append(permutations(kinds[last + 1], counts[last + 1]))


class SymmetryBreaker:
    """Breaks the board's symmetry by a lex-leader constraint on one tile.

    The symmetries divide that tile's (cell, pose) pairs into orbits, and the tile may take only the
    least pair of each orbit. So at least one image of every layout is kept.

    The tile is the first of `tiles` that has no twin, since twins are laid in a fixed order. In a
    layout where the tile is a spare, no symmetry is broken, which is harmless.
    """

    def __init__(
        self, tiles: Iterable[int], twins: Twins, board: Size, symmetries: Sequence[Pose]
    ) -> None:
        self.tile = next((tile for tile in tiles if tile not in twins.kind_of), None)
        self._puzzle = twins.puzzle
        self._board = board
        self._symmetries = symmetries

    def keeps(self, look: Look, cell: Cell | None = None) -> bool:
        """Whether a look may stay in a cell. With no cell, its pose alone decides."""
        if look.tile != self.tile:
            return True
        return not any(self._has_lesser_image(look, cell, pose) for pose in self._symmetries)

    def _has_lesser_image(self, look: Look, cell: Cell | None, symmetry: Pose) -> bool:
        tile = self._puzzle.by_id[look.tile]
        image_placement = tile.placed(look.poses[0].then(symmetry))
        if cell is None:
            return image_placement < look.placement
        image_cell = self._board.moved(cell, symmetry)
        return (image_cell, image_placement) < (cell, look.placement)
