"""What turns one layout into another: turning or flipping the board, and swapping twins.

Twins are identical tiles. A solver may treat a set of them as one *kind*, and need not refute each
dead end again for every way of swapping them.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import permutations

from csp.base.grid import AS_GIVEN, Cell, Layout, Placement, Pose, Size, size_of
from csp.jigsaw.puzzle.tiles import Jigsaw, Look, Tile


def image(puzzle: Jigsaw, layout: Layout, pose: Pose) -> Layout:
    """The layout, with the whole board in a pose."""
    if pose == AS_GIVEN:
        return layout
    rows = [[puzzle.by_id[p.tile].placed(p.pose.then(pose)) for p in row] for row in layout]
    if pose.flipped:
        rows = [row[::-1] for row in rows]
    for _ in range(pose.turns):
        rows = [list(column) for column in zip(*reversed(rows), strict=True)]
    return rows


def same_up_to_symmetry(puzzle: Jigsaw, one: Layout, other: Layout) -> bool:
    board = size_of(one)
    poses = (pose for pose in board.symmetries if _corner_agrees(board, one, other, pose))
    return any(image(puzzle, one, pose) == other for pose in poses)


def _corner_agrees(board: Size, one: Layout, other: Layout, pose: Pose) -> bool:
    row, col = board.moved((0, 0), pose)
    return board == size_of(other) and one[0][0].tile == other[row][col].tile


class SymmetryBreaker:
    """One tile keeps only the least of each set of places that the symmetries exchange.

    It is the first of the `tiles` that is no twin, since twins are laid in an order of their own.
    If it is a spare, layouts merely keep more of their images.
    """

    def __init__(
        self, tiles: Iterable[int], twins: "Twins", board: Size, symmetries: Sequence[Pose]
    ) -> None:
        self.tile = next((tile for tile in tiles if tile not in twins.kind_of), None)
        self._by_id, self._board, self._symmetries = twins.puzzle.by_id, board, symmetries

    def keeps(self, look: Look, cell: Cell | None = None) -> bool:
        """With no cell, the tile's pose alone decides."""
        if look.tile != self.tile:
            return True
        tile, board = self._by_id[look.tile], self._board
        return all(
            (cell, look.placement)
            <= (cell and board.moved(cell, pose), tile.placed(look.poses[0].then(pose)))
            for pose in self._symmetries
        )


class Twins:
    def __init__(self, puzzle: Jigsaw, poses: Sequence[Pose], apart: Collection[int] = ()) -> None:
        """Tiles are twins if one of the poses makes them equal, and neither is set apart."""
        self.puzzle = puzzle
        by_picture = defaultdict(list)
        for tile in _with_shared_edges(puzzle) if poses else ():
            if tile.id not in apart:
                by_picture[min(tile.face(pose) for pose in poses)].append(tile.id)
        self.kinds = [tiles for tiles in by_picture.values() if len(tiles) > 1]
        self.kind_of = {tile: kind for kind in self.kinds for tile in kind}
        self._faces = {
            look: puzzle.by_id[tile].face(look.poses[0])
            for tile in self.kind_of
            for look in puzzle.looks_of[tile]
        }
        self._looks = {(look.tile, face): look for look, face in self._faces.items()}

    def copies(self, tile: int) -> int:
        """How many tiles this one stands for. The first of a kind stands for them all."""
        kind = self.kind_of.get(tile, [tile])
        return len(kind) if tile == kind[0] else 0

    def first(self, look: Look) -> Look:
        """The same look, on the first tile of its kind."""
        return self._on(self.kind_of[look.tile][0], look) if look.tile in self.kind_of else look

    def with_ids(self, looks: Iterable[Look]) -> Iterator[Look]:
        """Looks of kinds as looks of tiles, which are handed out in order."""
        left = {kind[0]: iter(kind) for kind in self.kinds}
        for look in looks:
            yield self._on(next(left[look.tile]), look) if look.tile in left else look

    def swaps(self, layout: Layout) -> Iterator[Layout]:
        """The layout with every choice of twins in its twins' cells, spares included."""
        if not self.kinds:
            yield layout
            return
        looks = list(self.puzzle.arranged(layout).values())
        places = [[k for k, look in enumerate(looks) if look.tile in kind] for kind in self.kinds]
        # An odometer: `itertools.product` would list each kind's permutations before it started.
        wheels = [permutations(self.kinds[0], len(places[0]))]
        while wheels:
            depth, tiles = len(wheels), next(wheels[-1], None)
            if tiles is None:
                wheels.pop()
                continue
            for place, tile in zip(places[depth - 1], tiles, strict=True):
                looks[place] = self._on(tile, looks[place])
            if depth < len(self.kinds):
                wheels.append(permutations(self.kinds[depth], len(places[depth])))
            else:
                yield size_of(layout).in_rows(look.placement for look in looks)

    def pattern(self, layout: Layout) -> list[Placement]:
        """What is the same for all the swaps of a layout."""
        return [self.first(look).placement for look in self.puzzle.arranged(layout).values()]

    def _on(self, tile: int, look: Look) -> Look:
        return self._looks[tile, self._faces[look]]


def _with_shared_edges(puzzle: Jigsaw) -> list[Tile]:
    """Twins have the same edges, which rules out nearly all tiles without posing them."""
    edges = [frozenset(tile.edges + tile.backwards) for tile in puzzle.tiles]
    counts = Counter(edges)
    return [tile for tile, own in zip(puzzle.tiles, edges, strict=True) if counts[own] > 1]
