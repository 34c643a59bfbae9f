"""Recognise the tiles in a player's picture, and lay the nearest layout beside them.

The picture is divided into one *patch* for each cell. A patch is recognised as some tile, in some
pose, with some *cut*: the rows and columns that were kept of it. The nearest layout is the one that
has the most of those tiles in the same cells, and then the fewest wrong pixels.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from csp.base.grid import POSES, Cell, Layout, Picture, Placement, Size, by_cell, size_of
from csp.base.watch import Watch
from csp.jigsaw.symmetry import image
from csp.jigsaw.tiles import Jigsaw

Patch = tuple[str, ...]
MARK = "O"  # it should stand on a monster's `#`, but may hide any pixel

# With fewer tiles than this share in their cells, which ones are out of place would be a guess.
LEAST_IN_PLACE = 1 / 4
FEWEST_PIXELS = 16  # a smaller patch often equals some other tile, pose or cut by chance


def span(numbers: Sequence[int]) -> str:
    return f"{numbers[0]} to {numbers[-1]}" if len(numbers) > 1 else str(numbers[0])


class Cut(NamedTuple):
    """The rows and columns that are kept of a tile, as it lies."""

    rows: range
    cols: range

    @classmethod
    def without_border(cls, width: int) -> "Cut":
        return cls(range(1, width - 1), range(1, width - 1))

    def of(self, pixels: Picture) -> Patch:
        rows = pixels[self.rows.start : self.rows.stop]
        return tuple(row[self.cols.start : self.cols.stop] for row in rows)

    def __str__(self) -> str:
        return f"rows {span(self.rows)} and columns {span(self.cols)}"


class Seen(NamedTuple):
    """One thing that a patch could be."""

    laid: Placement
    cut: Cut


class Nearest(NamedTuple):
    """A layout that lies the player's way up, beside what is seen in the player's picture."""

    puzzle: Jigsaw
    layout: Layout
    patches: dict[Cell, Patch]
    seen: dict[Cell, Seen]  # a patch that is no tile, or is doubtful, is left out
    doubtful: set[Cell]  # each shows some tile, but not rightly, and we cannot tell which

    @property
    def board(self) -> Size:
        return size_of(self.layout)

    def wanted(self, cell: Cell) -> Placement:
        row, col = cell
        return self.layout[row][col]

    def in_place(self) -> list[Cell]:
        return [cell for cell in self.seen if self.seen[cell].laid.tile == self.wanted(cell).tile]

    def right_under(self, cut: Cut) -> set[Cell]:
        """The cells that show the tile that belongs there, in its pose and with this cut."""
        return {cell for cell, seen in self.seen.items() if seen == (self.wanted(cell), cut)}

    def marks_on_water(self) -> list[Cell]:
        """Those in the patches that are recognised, by their place in the picture."""
        marks = []
        for cell, (laid, cut) in self.seen.items():
            patch, area = self.patches[cell], pixels_of(cell, size_of(self.patches[cell]))
            for row, col in marks_in(patch):
                if cut.of(face_of(self.puzzle, laid))[row][col] == ".":
                    marks.append((area.rows[row], area.cols[col]))
        return sorted(marks)

    def wrong_pixels(self, cell: Cell, cut: Cut) -> list[Cell]:
        """Where a patch differs from the tile that belongs there, by place in the picture."""
        patch = self.patches[cell]
        wanted = by_cell(cut.of(face_of(self.puzzle, self.wanted(cell))))
        area = pixels_of(cell, size_of(patch))
        wrong = [at for at, pixel in by_cell(patch).items() if pixel not in (wanted[at], MARK)]
        return [(area.rows[row], area.cols[col]) for row, col in wrong]

    def blots(self) -> dict[Cell, list[Cell]]:
        """The wrong pixels of each patch that is no tile, but is close to the one that belongs."""
        patch = size_of(self.patches[0, 0])
        cuts = [seen.cut for seen in self.seen.values()] or _cuts(patch, self.puzzle.tile_width)
        [(usual_cut, _)] = Counter(cuts).most_common(1)
        blots = {}
        for cell in self.patches.keys() - self.seen.keys() - self.doubtful:
            wrong = self.wrong_pixels(cell, usual_cut)
            # Two random patches differ in about half, but a blank one is close to any sparse tile.
            most = patch.area // 4 if "#" in "".join(self.patches[cell]) else 1
            if len(wrong) <= most:
                blots[cell] = wrong
        return blots

    def is_only_blotted(self) -> bool:
        """Whether every tile lies rightly and is rightly cut, apart from a few pixels."""
        right = self.right_under(Cut.without_border(self.puzzle.tile_width))
        return bool(right) and len(right) + len(self.blots()) == self.board.area

    def merit(self) -> tuple[int, int]:
        rightly_posed = {laid for row in self.layout for laid in row}
        return len(self.in_place()), sum(seen.laid in rightly_posed for seen in self.seen.values())

    def is_convincing(self) -> bool:
        more_than_one = min(2, self.board.area)  # one tile in its place may be chance
        enough = max(LEAST_IN_PLACE * self.board.area, more_than_one)
        return len(self.in_place()) >= enough or self.is_only_blotted()


def nearest_layout(
    puzzle: Jigsaw, picture: Picture, layouts: Sequence[Layout], watch: Watch
) -> Nearest | None:
    """The nearest image of any layout, or None if the picture's size suits no image's board."""
    boards = {size_of(layouts[0]), size_of(layouts[0]).turned}
    matches = []
    for board in sorted(boards):
        patches = patches_of(picture, board)
        if not patches or not _is_about_a_tile(size_of(patches[0, 0]), puzzle.tile_width):
            continue
        readings = _recognised(puzzle, patches, watch)
        for layout, pose in watch.ticking(product(layouts, POSES)):
            turned = image(puzzle, layout, pose)
            if size_of(turned) == board:
                seen = _likeliest(readings, turned)
                doubtful = readings.keys() - seen.keys()
                matches.append(Nearest(puzzle, turned, patches, seen, doubtful))
    if not matches:
        return None
    merits = [each.merit() for each in matches]
    best = max(merits)
    tied = [each for each, merit in zip(matches, merits, strict=True) if merit == best]
    return _by_pixels(tied, watch)


def _by_pixels(matches: list[Nearest], watch: Watch) -> Nearest:
    """Choose the one with the fewest wrong pixels. A patch with just one is no other tile."""

    def wrong_in(near: Nearest) -> dict[Cell, int]:
        cut = _cuts(size_of(near.patches[0, 0]), near.puzzle.tile_width)[0]
        others = near.patches.keys() - near.right_under(cut)
        return {cell: len(near.wrong_pixels(cell, cut)) for cell in watch.ticking(others)}

    near, wrong = min(((x, wrong_in(x)) for x in matches), key=lambda pair: sum(pair[1].values()))
    blotted = {cell for cell in wrong if wrong[cell] == 1}
    seen = {cell: each for cell, each in near.seen.items() if cell not in blotted}
    return near._replace(seen=seen, doubtful=near.doubtful - blotted)


def marks_in(picture: Picture) -> list[Cell]:
    return [(y, x.start()) for y, row in enumerate(picture) for x in re.finditer(MARK, row)]


def patches_of(picture: Picture, board: Size) -> dict[Cell, Patch]:
    """Cut a picture evenly into the cells of a board. The result is empty if it does not divide."""
    size = size_of(picture)
    height, spare_rows = divmod(size.rows, board.rows)
    width, spare_cols = divmod(size.cols, board.cols)
    if spare_rows or spare_cols:
        return {}
    return {
        (row, col): pixels_of((row, col), Size(height, width)).of(picture)
        for row, col in board.cells()
    }


def pixels_of(cell: Cell, patch: Size) -> Cut:
    top, left = cell[0] * patch.rows, cell[1] * patch.cols
    return Cut(range(top, top + patch.rows), range(left, left + patch.cols))


def _is_about_a_tile(patch: Size, tile_width: int) -> bool:
    """Whether a patch is a tile that has lost at most its border twice over."""
    return all(tile_width - 4 <= length <= tile_width for length in patch)


def _recognised(puzzle: Jigsaw, patches: dict[Cell, Patch], watch: Watch) -> dict[Cell, list[Seen]]:
    """Each tile and pose that gives a cell's patch, under the most central cut that gives any."""
    size = size_of(patches[0, 0])
    cuts = _cuts(size, puzzle.tile_width)
    if size.area < FEWEST_PIXELS:
        cuts = cuts[:1]
    looks = [look.placement for look in puzzle.looks]
    faces = [face_of(puzzle, laid) for laid in looks]
    unknown = set(patches.values())
    readings = {}
    for cut in cuts:
        if not unknown:
            break
        showing = _Showing(["".join(cut.of(face)) for face in watch.ticking(faces)])
        for patch in watch.ticking(unknown):
            if found := [Seen(looks[k], cut) for k in showing.looks_for("".join(patch))]:
                readings[patch] = found
        unknown -= readings.keys()
    return {cell: readings[patch] for cell, patch in patches.items() if patch in readings}


class _Showing:
    """Finds the looks that show a patch, whatever its marks hide. A set of looks is a bit mask."""

    def __init__(self, patches: list[str]) -> None:
        area, bits = len(patches[0]), "".join(patches).translate(str.maketrans("#.", "10"))
        self._all = (1 << len(patches)) - 1
        land = [int(bits[k::area][::-1], 2) for k in range(area)]
        self._with = {"#": land, ".": [self._all ^ looks for looks in land]}

    def looks_for(self, patch: str) -> Iterator[int]:
        looks = self._all
        for k, pixel in enumerate(patch):
            if pixel != MARK:
                looks &= self._with[pixel][k]
        while looks:
            yield (last := looks.bit_length() - 1)
            looks ^= 1 << last


def _cuts(patch: Size, width: int) -> list[Cut]:
    """Every cut of this size, starting in the middle of the tile."""
    spare_rows, spare_cols = width - patch.rows, width - patch.cols
    corners = sorted(
        product(range(spare_rows + 1), range(spare_cols + 1)),
        key=lambda corner: abs(2 * corner[0] - spare_rows) + abs(2 * corner[1] - spare_cols),
    )
    return [Cut(range(y, y + patch.rows), range(x, x + patch.cols)) for y, x in corners]


def face_of(puzzle: Jigsaw, laid: Placement) -> Picture:
    return puzzle.by_id[laid.tile].face(laid.pose)


def _likeliest(readings: dict[Cell, list[Seen]], layout: Layout) -> dict[Cell, Seen]:
    """Read each patch as the tile that belongs there, if it can be. Leave out a doubtful one."""
    seen = {}
    rightly_posed = {laid for row in layout for laid in row}
    for (row, col), choices in readings.items():
        wanted = layout[row][col]
        exact = [each for each in choices if each.laid == wanted]
        is_one_tile = len({each.laid.tile for each in choices}) == 1
        is_telling = len(choices[0].cut.rows) * len(choices[0].cut.cols) >= FEWEST_PIXELS
        if exact or (is_telling and is_one_tile):
            # A symmetric patch is shown in several poses, and then none of them is a fault.
            seen[row, col] = max(exact or choices, key=lambda x: x.laid in rightly_posed)
    return seen
