"""Make a jigsaw by drawing a sea with monsters, cutting it up, and scrambling the tiles.

A tile's *border* is its outermost ring of pixels, which is no part of the sea. An *edge* here is
the reading along one side of a border.
"""

from dataclasses import replace
from math import prod
from random import Random

from csp.base import limits
from csp.base.errors import InputError
from csp.base.grid import NORTH, POSES, SIDES, Cell, Picture, Size, corner_ids, posed
from csp.base.limits import SizeLike, check_choice, check_range, parse_size
from csp.generate.borders import Borders, damage_seams, drawn_borders, repeat_edges
from csp.generate.case import Case
from csp.generate.seas import PlantedSea, cell_to_mirror, strewn_sea
from csp.jigsaw.tiles import Jigsaw, Tile
from csp.reading.tile_file import SMALLEST_TILE

USUAL_TILE_SIZE = 10
_HEADER_BYTES = 14  # the length of a line such as "Tile 12345:", with the blank line before it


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
    case = cut_up(f"jigsaw-{board}-seed-{seed}", board, sea, borders, ids, random)

    has_one_layout = has_clean_edges and not ambiguous
    is_square = board.rows == board.cols > 1
    has_usual_tiles = width == USUAL_TILE_SIZE and max(ids) <= 9999
    has_monsters = bool(sea.places)
    is_fair = has_one_layout and is_square and has_usual_tiles and has_monsters
    return replace(case, fair=is_fair)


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
    return Case(name, Jigsaw(tuple(tiles)), part1, sea.roughness, layout, len(sea.places))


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
