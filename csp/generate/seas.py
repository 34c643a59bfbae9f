"""Draw a jigsaw's joined picture (its "sea"): random pixels ("foam"), with monsters added.

`places` and `decoys` have the type `Cell`, but are positions of pixels in the picture.
"""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from csp.base.errors import InputError, plural
from csp.base.grid import Cell, Picture, Size, covered, filled, size_of
from csp.jigsaw.monsters import SEA_MONSTER, hunt

PIXELS_PER_MONSTER = 330  # pixels of sea per monster, about as in real inputs
MONSTER = filled(SEA_MONSTER)
# A translation table from random bytes to pixels. A pixel is `#` with probability 56/256.
_BYTES_AS_PIXELS = b"#" * 56 + b"." * 200


class PlantedSea(NamedTuple):
    """A picture, and the top left corner of each of the upright monsters that it holds."""

    picture: Picture
    places: list[Cell]

    @property
    def roughness(self) -> int:
        """Part 2: how many `#` belong to no monster."""
        return "".join(self.picture).count("#") - len(covered(MONSTER, self.places))


def strewn_sea(extent: Size, monsters: int | None, random: Random) -> PlantedSea:
    """Draw a sea of `extent` pixels with monsters at random places.

    The sea is divided into a grid of monster-sized boxes, and each monster takes one box, so none
    overlap. Each row of boxes is shifted right by a random amount, so that monsters do not line up.
    """
    tall, wide = size_of(SEA_MONSTER)
    grid = Size(extent.rows // tall, extent.cols // wide)
    if monsters is None:
        usual = max(1, extent.area // PIXELS_PER_MONSTER)
        monsters = min(usual, grid.area)
    if monsters > grid.area:
        raise InputError(f"this picture has room for 0 to {plural(grid.area, 'monster')}")
    rows = foam(extent, random)
    drift = [random.randint(0, extent.cols % wide) for _ in range(grid.rows)]
    boxes = random.sample(list(grid.cells()), monsters)
    places = [(row * tall, drift[row] + col * wide) for row, col in boxes]
    return with_monsters(rows, places)


def foam(extent: Size, random: Random) -> list[bytearray]:
    """Rows of random pixels."""
    noise = [random.randbytes(extent.cols) for _ in range(extent.rows)]
    return [bytearray(row.translate(_BYTES_AS_PIXELS)) for row in noise]


def with_monsters(
    rows: list[bytearray],
    places: list[Cell],
    decoys: Iterable[Cell] = (),
    telltale: Picture = SEA_MONSTER,
) -> PlantedSea:
    """Draw upright monsters at `places`, changing `rows`. `decoys` are extra pixels to set to `#`.

    `telltale` is the monster's pattern, or a part of it, and must occur only in these monsters. A
    chance match is erased. If it consists wholly of planted pixels, `InputError` is raised.
    """
    planted = covered(MONSTER, places).union(decoys)
    for row, col in planted:
        rows[row][col] = ord("#")
    for found in hunt([row.decode() for row in rows], telltale):
        accidental = covered(found.shape, found.sightings) - planted
        for row, col in accidental:
            rows[row][col] = ord(".")
    picture = [row.decode() for row in rows]
    sightings = sum(len(found.sightings) for found in hunt(picture, telltale))
    if sightings > len(places):
        raise InputError("so many monsters make more between them; ask for fewer")
    return PlantedSea(picture, places)


def cell_to_mirror(sea: PlantedSea, inner_width: int, random: Random) -> Cell:
    """Choose a cell whose tile, if flipped left to right, would leave fewer monsters.

    An ambiguous jigsaw lets this tile fit both ways. With no monsters, any cell will do.
    `inner_width` is a tile's width in the picture, which omits its border.
    """
    if not sea.places:
        return 0, 0
    pixels = covered(MONSTER, sea.places)
    cells = sorted({(row // inner_width, col // inner_width) for row, col in pixels})
    for cell in random.sample(cells, len(cells)):
        hunts = hunt(_with_cell_mirrored(sea.picture, cell, inner_width), SEA_MONSTER)
        if all(len(found.sightings) < len(sea.places) for found in hunts):
            return cell
    raise InputError("no tile's mirror image would hide a monster; try another --seed")


def _with_cell_mirrored(picture: Picture, cell: Cell, inner_width: int) -> Picture:
    top, left = cell[0] * inner_width, cell[1] * inner_width
    right = left + inner_width
    rows = list(picture)
    for k in range(top, top + inner_width):
        row = rows[k]
        rows[k] = row[:left] + row[left:right][::-1] + row[right:]
    return rows
