"""Make a jigsaw by drawing a sea with monsters, cutting it up, and scrambling the tiles.

The *sea* is the joined picture: random pixels (*foam*), with monsters added. A tile's *border* is
its outermost ring of pixels, which is no part of the sea. An *edge* here is the reading along one
side of a border, as in the option `--edges`.
"""

from collections import Counter
from collections.abc import Iterable
from math import prod
from random import Random
from typing import NamedTuple

from csp.base import limits
from csp.base.errors import InputError, plural
from csp.base.grid import (
    EAST,
    NORTH,
    POSES,
    SIDES,
    SOUTH,
    WEST,
    Cell,
    Picture,
    Seam,
    Size,
    corner_ids,
    covered,
    filled,
    posed,
    size_of,
)
from csp.base.limits import SizeLike, check_choice, check_range, parse_size
from csp.generate.case import Case, case_name
from csp.jigsaw.monsters import SEA_MONSTER, hunt
from csp.jigsaw.tiles import Jigsaw, Tile, unoriented
from csp.reading.tile_file import SMALLEST_TILE

# These were so in each of 38 real inputs. A margin is the pixels between a monster and the rim.
USUAL_TILE_SIZE = 10
REAL_SIDE = 12
REAL_MONSTERS = range(15, 44)
MARGIN_ABOVE_AND_LEFT = 1
MARGIN_BELOW_AND_RIGHT = 2
HEADLESS_MONSTER = SEA_MONSTER[1:]  # it was always part of a whole one

_HEADER_BYTES = 14  # the length of a line such as "Tile 12345:", with the blank line before it

PIXELS_PER_MONSTER = 330  # pixels of sea per monster, about as in real inputs
MONSTER = filled(SEA_MONSTER)
# A translation table from random bytes to pixels. A pixel is `#` with probability 56/256.
_BYTES_AS_PIXELS = b"#" * 56 + b"." * 200

# Maps (cell, side) to its edge, read from left to right or from top to bottom.
Borders = dict[tuple[Cell, int], str]

_TRIES = 2000  # random attempts to draw an unused edge before giving up
_BITS_AS_PIXELS = str.maketrans("01", ".#")


class PlantedSea(NamedTuple):
    """A picture, and the top left corner of each of the upright monsters that it holds."""

    picture: Picture
    places: list[Cell]

    @property
    def roughness(self) -> int:
        """Part 2: how many `#` belong to no monster."""
        return "".join(self.picture).count("#") - len(covered(MONSTER, self.places))


def jigsaw(
    size: SizeLike = "12x12",
    *,
    tile_size: int | None = None,
    monsters: int | None = None,
    edges: str = "unique",
    repeats: int = 0,
    damage: int = 0,
    ambiguous: bool = False,
    seed: int | None = 0,
) -> Case:
    """Give a `Case` of pixel tiles with sea monsters.

    size       the board: "3x5", (3, 5), or a square's side
    tile_size  pixels along a side; by default 10, or more if the board needs it
    monsters   how many; by default about as dense as in real inputs
    edges      "unique"; or "repeated", drawn at random, so narrow tiles repeat more
    repeats    how many seams get a copy of another seam's edge
    damage     how many seams get one wrong pixel
    ambiguous  allow several layouts, of which the planted one has the most monsters
    seed       the same seed always gives the same puzzle
    """
    board = parse_size(size)
    seed = check_range("seed", seed, 0) or 0
    check_choice("kind of edges", edges, ("unique", "repeated"))
    monsters = check_range("monsters", monsters, 0)
    tile_size = check_range("tile size", tile_size, SMALLEST_TILE, limits.TILE_SIZE.most)
    width = tile_size or _roomy_size(board)
    limits.FILE_BYTES.check(board.area * (width * (width + 1) + _HEADER_BYTES))
    seams = list(board.seams())
    damage = check_range("damage", damage, 0, len(seams)) or 0
    repeats = check_range("repeats", repeats, 0, len(seams) // 2) or 0
    has_clean_edges = edges == "unique" and repeats == damage == 0
    if ambiguous and (board.area == 1 or not has_clean_edges):
        raise InputError("--ambiguous needs two tiles, and no repeated or damaged edges")

    # Keep the order of these random draws, or every seed will give a different puzzle.
    random = Random(seed)
    inner_width = width - 2  # without the border
    extent = Size(board.rows * inner_width, board.cols * inner_width)
    if ambiguous:
        sea = strewn_sea(extent, monsters, random)
        mirrored = cell_to_mirror(sea, inner_width, random)
        borders = drawn_borders(board, width, random, mirrored=mirrored)
    else:
        borders = drawn_borders(board, width, random, unique=edges == "unique")
        repeat_edges(borders, seams, repeats, random)
        damage_seams(borders, random.sample(seams, damage), random)
        sea = strewn_sea(extent, monsters, random)
    id_range = range(1000, max(10_000, 1000 + 2 * board.area))  # four digits, except on huge boards
    ids = random.sample(id_range, board.area)
    name = case_name(
        f"jigsaw-{board}",
        seed,
        tile_size=None if width == _roomy_size(board) else width,
        edges=None if edges == "unique" else edges,
        repeats=repeats or None,
        damage=damage or None,
    )
    return cut_up(name, board, sea, borders, ids, random)


def cut_up(
    name: str, board: Size, sea: PlantedSea, borders: Borders, ids: list[int], random: Random
) -> Case:
    """Cut the sea into tiles, give each a random pose, and shuffle them."""
    tiles = []
    placements = []
    for id, cell in zip(ids, board.cells(), strict=True):
        pose = random.choice(POSES)
        tile = Tile(id, posed(_rows_of_tile(sea.picture, borders, cell), pose))
        tiles.append(tile)
        placements.append(tile.placed(pose.inverse()))
    random.shuffle(tiles)
    layout = board.in_rows(placements)
    part1 = prod(corner_ids(layout))
    is_fair = _has_real_tiles(board, borders, ids) and _has_real_monsters(sea)
    return Case(name, Jigsaw(tuple(tiles)), part1, sea.roughness, layout, len(sea.places), is_fair)


def _has_real_tiles(board: Size, borders: Borders, ids: list[int]) -> bool:
    if board != (REAL_SIDE, REAL_SIDE) or not all(1000 <= id <= 9999 for id in ids):
        return False
    seams = [[borders[end] for end in seam.ends] for seam in board.seams()]
    readings = {reading for edge in borders.values() for reading in (edge, edge[::-1])}
    # Fewer readings would mean that some edge is repeated, or is a palindrome.
    are_unique = len(readings) == 2 * (len(seams) + board.perimeter)
    return are_unique and all(a == b and len(a) == USUAL_TILE_SIZE for a, b in seams)


def _has_real_monsters(sea: PlantedSea) -> bool:
    count, (tall, wide), width = len(sea.places), size_of(SEA_MONSTER), len(sea.picture)
    rows = range(MARGIN_ABOVE_AND_LEFT, width - tall - MARGIN_BELOW_AND_RIGHT + 1)
    cols = range(MARGIN_ABOVE_AND_LEFT, width - wide - MARGIN_BELOW_AND_RIGHT + 1)
    return (
        count in REAL_MONSTERS
        and all(row in rows and col in cols for row, col in sea.places)
        and len(covered(MONSTER, sea.places)) == count * len(MONSTER)
        and sum(len(each.sightings) for each in hunt(sea.picture, HEADLESS_MONSTER)) == count
    )


def _roomy_size(board: Size) -> int:
    """Give the usual tile size, or a larger one if the board needs more unique edges."""
    edges_needed = 2 * board.area + board.rows + board.cols  # the seams and the rim's sides
    # An edge uses up its reverse too, so three readings for each edge leave some to spare.
    return max(USUAL_TILE_SIZE, (3 * edges_needed).bit_length())


def _rows_of_tile(sea: Picture, borders: Borders, cell: Cell) -> list[str]:
    """A cell's square of the sea, with its border around it."""
    inner_width = len(borders[cell, NORTH]) - 2
    top, left = cell[0] * inner_width, cell[1] * inner_width
    north, east, south, west = (borders[cell, side] for side in SIDES)
    rows = [north]
    for k, line in enumerate(sea[top : top + inner_width], 1):
        rows.append(west[k] + line[left : left + inner_width] + east[k])
    rows.append(south)
    return rows


# The sea. `places` and `decoys` have the type `Cell`, but are positions of pixels.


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


# The borders.


def drawn_borders(
    board: Size, width: int, random: Random, *, unique: bool = True, mirrored: Cell | None = None
) -> Borders:
    """Draw random borders that match at every seam, for tiles that are `width` pixels wide.

    If `unique`, no edge is drawn twice, even in reverse.
    The `mirrored` cell gets a border with left-right symmetry, so its tile also fits when flipped.
    """
    pen = _EdgeDrawer(board, width, unique, random)
    if mirrored is not None:
        row, col = mirrored
        pen.require_palindrome((row, col), (row, col + 1))
        pen.require_palindrome((row + 1, col), (row + 1, col + 1))

    borders: Borders = {}
    for cell in board.cells():
        row, col = cell
        north_west, north_east = (row, col), (row, col + 1)
        south_west, south_east = (row + 1, col), (row + 1, col + 1)
        if row == 0:
            borders[cell, NORTH] = pen.draw(north_west, north_east)
        else:
            borders[cell, NORTH] = borders[(row - 1, col), SOUTH]
        if col == 0:
            borders[cell, WEST] = pen.draw(north_west, south_west)
        else:
            borders[cell, WEST] = borders[(row, col - 1), EAST]
        if cell == mirrored:
            borders[cell, EAST] = borders[cell, WEST]
        else:
            borders[cell, EAST] = pen.draw(north_east, south_east)
        borders[cell, SOUTH] = pen.draw(south_west, south_east)
    return borders


class _EdgeDrawer:
    """Draws edges between grid points (the cells' corners). Tiles share the pixel at a corner."""

    def __init__(self, board: Size, width: int, unique: bool, random: Random) -> None:
        self._board = board
        self._width = width
        self._unique = unique
        self._random = random
        points = Size(board.rows + 1, board.cols + 1).cells()
        self._pixel_at = {point: random.choice("#.") for point in points}
        self._palindromes: set[tuple[Cell, Cell]] = set()
        self._taken: set[str] = set()

    def require_palindrome(self, start: Cell, end: Cell) -> None:
        self._pixel_at[end] = self._pixel_at[start]
        self._palindromes.add((start, end))

    def draw(self, start: Cell, end: Cell) -> str:
        """Draw one edge. With `unique`, it is unused so far, and a palindrome only if required."""
        wants_palindrome = (start, end) in self._palindromes
        for _ in range(_TRIES):
            edge = self._pixel_at[start] + self._random_middle() + self._pixel_at[end]
            if wants_palindrome:
                edge = _palindrome_from(edge)
            if not self._unique:
                return edge
            is_palindrome = edge == edge[::-1]
            if is_palindrome == wants_palindrome and unoriented(edge) not in self._taken:
                self._taken.add(unoriented(edge))
                return edge
        raise InputError(
            f"tiles {self._width} wide have too few unique edges for the {self._board} board; "
            "raise --tile-size, or ask for --edges repeated"
        )

    def _random_middle(self) -> str:
        length = self._width - 2
        bits = f"{self._random.getrandbits(length):b}".zfill(length)
        return bits.translate(_BITS_AS_PIXELS)


def _palindrome_from(edge: str) -> str:
    """The edge with its first half mirrored onto its second."""
    half = len(edge) // 2
    return edge[:-half] + edge[:half][::-1]


def repeat_edges(borders: Borders, seams: list[Seam], repeats: int, random: Random) -> None:
    """Give `repeats` seams a copy of the edge of another seam that has the same end pixels."""
    if repeats == 0:
        return
    unpaired: dict[str, str] = {}  # edges that are waiting for a partner, by their end pixels
    for seam in random.sample(seams, len(seams)):
        edge = borders[seam.first, seam.side]
        end_pixels = edge[0] + edge[-1]
        if end_pixels not in unpaired:
            unpaired[end_pixels] = edge
            continue
        repeated = unpaired.pop(end_pixels)
        for cell, side in seam.ends:
            borders[cell, side] = repeated
        repeats -= 1
        if repeats == 0:
            return
    raise InputError("this board has too few seams for so many repeats")


def damage_seams(borders: Borders, seams: list[Seam], random: Random) -> None:
    """Invert one pixel on one side of each seam. If possible, the new edge matches no other."""
    uses = Counter(unoriented(edge) for edge in borders.values())
    for seam in seams:
        cell, side = random.choice(seam.ends)
        edge = borders[cell, side]
        inner_places = random.sample(range(1, len(edge) - 1), len(edge) - 2)
        spoilt = [_with_pixel_inverted(edge, place) for place in inner_places]
        rarest = min(spoilt, key=lambda candidate: uses[unoriented(candidate)])
        borders[cell, side] = rarest
        uses[unoriented(rarest)] += 1


def _with_pixel_inverted(edge: str, place: int) -> str:
    inverted = "." if edge[place] == "#" else "#"
    return edge[:place] + inverted + edge[place + 1 :]
