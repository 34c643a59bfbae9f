"""Make a jigsaw by drawing a sea with monsters, cutting it up, and scrambling the tiles."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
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
    covered,
    filled,
    posed,
    size_of,
)
from csp.base.limits import SizeLike, check_choice, check_range, parse_size
from csp.generate.case import Case
from csp.jigsaw.formats.tiles import SMALLEST_TILE
from csp.jigsaw.puzzle.monsters import SEA_MONSTER, hunt
from csp.jigsaw.puzzle.tiles import Jigsaw, Tile, shape_of

USUAL_TILE_SIZE = 10
SEA_A_MONSTER = 330  # pixels; about what real inputs have
MONSTER = filled(SEA_MONSTER)
_TRIES = 2000
_FOAM = bytes(ord("#") if byte < 56 else ord(".") for byte in range(256))

Edges = dict[tuple[Cell, int], str]


class Sea(NamedTuple):
    picture: Picture
    places: list[Cell]  # of its monsters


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
    repeats    give so many seams the edge of another
    damage     spoil a pixel on so many seams
    ambiguous  several layouts, of which the planted one has most monsters
    seed       the same one always gives the same puzzle
    """
    board, seed = parse_size(size), check_range("seed", seed, 0) or 0
    check_choice("kind of edges", edges, ("unique", "repeated"))
    monsters = check_range("monsters", monsters, 0)
    tile_size = check_range("tile size", tile_size, SMALLEST_TILE, limits.TILE_SIZE.most)
    width = tile_size or _roomy_size(board)
    limits.FILE_BYTES.check(board.area * (width * (width + 1) + 14))
    seams, random = list(board.seams()), Random(seed)
    damage = check_range("damage", damage, 0, len(seams)) or 0
    repeats = check_range("repeats", repeats, 0, len(seams) // 2) or 0

    extent = Size(board.rows * (width - 2), board.cols * (width - 2))
    if ambiguous:
        if edges != "unique" or repeats or damage or board.area == 1:
            raise InputError("--ambiguous needs two tiles, and no repeated or damaged edges")
        sea = _strewn(extent, monsters, random)
        sides = drawn_edges(board, width, True, random, _cell_to_mirror(sea, width - 2, random))
    else:  # in this order of draws, which every seed's bytes depend on
        sides = drawn_edges(board, width, edges == "unique", random)
        _repeat(sides, seams, repeats, random)
        _damage(sides, random.sample(seams, damage), random)
        sea = _strewn(extent, monsters, random)
    ids = random.sample(range(1000, max(10_000, 1000 + 2 * board.area)), board.area)
    case = cut_up(f"jigsaw-{board}-seed-{seed}", board, sea, sides, ids, random)
    is_clean = edges == "unique" and not (repeats or damage or ambiguous)
    is_usual = board.rows == board.cols > 1 and width == USUAL_TILE_SIZE and max(ids) <= 9999
    return replace(case, fair=is_clean and is_usual and bool(case.monsters))


def cut_up(name: str, board: Size, sea: Sea, sides: Edges, ids: list[int], random: Random) -> Case:
    tiles, layout = [], []
    for id, cell in zip(ids, board.cells(), strict=True):
        pose = random.choice(POSES)
        tiles.append(Tile(id, posed(_cut(sea.picture, sides, cell), pose)))
        layout.append(tiles[-1].placed(pose.inverse()))
    random.shuffle(tiles)
    rows = board.in_rows(layout)
    part1 = prod(rows[row][col].tile for row, col in board.corners)
    part2 = "".join(sea.picture).count("#") - len(covered(MONSTER, sea.places))
    return Case(name, Jigsaw(tuple(tiles)), part1, part2, rows, len(sea.places))


def _roomy_size(board: Size) -> int:
    """The usual size, or the least at which unique edges are easy to find."""
    needed = 2 * board.area + board.rows + board.cols
    return max(USUAL_TILE_SIZE, (3 * needed).bit_length())


def drawn_edges(
    board: Size, size: int, unique: bool, random: Random, mirrored: Cell | None = None
) -> Edges:
    """Every side of every cell. The four tiles around a grid point share its pixel.

    The border of the `mirrored` cell is the same when flipped left to right.
    """
    points = {point: random.choice("#.") for point in Size(board.rows + 1, board.cols + 1).cells()}
    used: set[str] = set()
    across = []  # the grid points from which its north and south edges start
    if mirrored:
        across = [mirrored, (mirrored[0] + 1, mirrored[1])]
        points |= {(row, col + 1): points[row, col] for row, col in across}

    def draw(start: Cell, end: Cell) -> str:
        is_palindrome = start in across and start[0] == end[0]
        for _ in range(_TRIES):
            middle = f"{random.getrandbits(size - 2):0{size - 2}b}".translate({48: ".", 49: "#"})
            edge = points[start] + middle + points[end]
            if is_palindrome:
                edge = edge[: (size + 1) // 2] + edge[: size // 2][::-1]
            if not unique or ((edge == edge[::-1]) == is_palindrome and shape_of(edge) not in used):
                used.add(shape_of(edge))
                return edge
        raise InputError(
            f"tiles {size} wide have too few unique edges for the {board} board; "
            "raise --tile-size, or ask for --edges repeated"
        )

    sides: Edges = {}
    for cell in board.cells():
        r, c = cell
        sides[cell, NORTH] = sides[(r - 1, c), SOUTH] if r else draw(cell, (r, c + 1))
        sides[cell, WEST] = sides[(r, c - 1), EAST] if c else draw(cell, (r + 1, c))
        sides[cell, EAST] = (
            sides[cell, WEST] if cell == mirrored else draw((r, c + 1), (r + 1, c + 1))
        )
        sides[cell, SOUTH] = draw((r + 1, c), (r + 1, c + 1))
    return sides


def _repeat(sides: Edges, seams: list[Seam], repeats: int, random: Random) -> None:
    """Give some seams the edge of another seam that has the same two end pixels."""
    waiting: dict[str, str] = {}
    for seam in random.sample(seams, len(seams) if repeats else 0):
        edge = sides[seam.ends[0]]
        if (twin := waiting.pop(edge[0] + edge[-1], None)) is None:
            waiting[edge[0] + edge[-1]] = edge
        elif repeats:
            sides.update(dict.fromkeys(seam.ends, twin))
            repeats -= 1
    if repeats:
        raise InputError("this board has too few seams for so many repeats")


def _damage(sides: Edges, seams: list[Seam], random: Random) -> None:
    """Spoil one pixel on one side of each seam; if possible, so that the side matches nothing."""
    used = Counter(map(shape_of, sides.values()))
    for seam in seams:
        end = random.choice(seam.ends)
        edge = sides[end]
        places = random.sample(range(1, len(edge) - 1), len(edge) - 2)
        spoilt = (edge[:k] + "#."[edge[k] == "#"] + edge[k + 1 :] for k in places)
        sides[end] = min(spoilt, key=lambda each: used[shape_of(each)])
        used[shape_of(sides[end])] += 1


def _cell_to_mirror(whole: Sea, inner: int, random: Random) -> Cell:
    """A cell whose mirror image would leave fewer monsters, if there are any."""
    sea, places = whole
    cells = sorted({(r // inner, c // inner) for r, c in covered(MONSTER, places)})
    for row, col in random.sample(cells, len(cells)):
        top, left, right = row * inner, col * inner, (col + 1) * inner
        band = [x[:left] + x[left:right][::-1] + x[right:] for x in sea[top : top + inner]]
        hunts = hunt([*sea[:top], *band, *sea[top + inner :]], SEA_MONSTER)
        if all(len(each.sightings) < len(places) for each in hunts):
            return row, col
    if places:
        raise InputError("no tile's mirror image would hide a monster; try another --seed")
    return 0, 0


def _strewn(size: Size, monsters: int | None, random: Random) -> Sea:
    tall, wide = size_of(SEA_MONSTER)
    slots = list(Size(size.rows // tall, size.cols // wide).cells())
    count = min(len(slots), max(1, size.area // SEA_A_MONSTER)) if monsters is None else monsters
    if count > len(slots):
        raise InputError(f"this picture has room for 0 to {plural(len(slots), 'monster')}")
    rows = foam(size, random)
    drift = [random.randint(0, size.cols % wide) for _ in range(size.rows // tall)]
    places = [(band * tall, drift[band] + k * wide) for band, k in random.sample(slots, count)]
    return with_monsters(rows, places)


def foam(size: Size, random: Random) -> list[bytearray]:
    return [bytearray(random.randbytes(size.cols).translate(_FOAM)) for _ in range(size.rows)]


def with_monsters(rows: list[bytearray], places: list[Cell], decoys: Iterable[Cell] = ()) -> Sea:
    """Upright monsters, and no others. The `decoys` are more pixels to set."""
    planted = covered(MONSTER, places).union(decoys)
    for row, col in planted:
        rows[row][col] = ord("#")
    for each in hunt([row.decode() for row in rows], SEA_MONSTER):
        for row, col in covered(each.shape, each.sightings) - planted:  # foam that made one more
            rows[row][col] = ord(".")
    picture = [row.decode() for row in rows]
    if sum(len(each.sightings) for each in hunt(picture, SEA_MONSTER)) > len(places):
        raise InputError("so many monsters make more between them; ask for fewer")
    return Sea(picture, places)


def _cut(sea: Picture, sides: Edges, cell: Cell) -> list[str]:
    inner = len(sides[cell, NORTH]) - 2
    top, left = cell[0] * inner, cell[1] * inner
    north, east, south, west = (sides[cell, side] for side in SIDES)
    middle = (west[k + 1] + sea[top + k][left : left + inner] + east[k + 1] for k in range(inner))
    return [north, *middle, south]
