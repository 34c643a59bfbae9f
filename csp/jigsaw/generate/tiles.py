"""Make a jigsaw by drawing a sea with monsters, cutting it up, and scrambling the tiles."""

from collections import Counter
from collections.abc import Sequence
from math import prod
from random import Random
from typing import NamedTuple

from csp.base import limits
from csp.base.checks import check_choice, check_range
from csp.base.errors import InputError, plural
from csp.base.grid import (
    EAST,
    NORTH,
    POSES,
    SIDES,
    SOUTH,
    WEST,
    Cell,
    Layout,
    Seam,
    Size,
    covered,
    filled,
    posed,
)
from csp.jigsaw.formats.tiles import SMALLEST_TILE
from csp.jigsaw.puzzle.monsters import SEA_MONSTER, hunt
from csp.jigsaw.puzzle.tiles import Jigsaw, Tile, shape_of

USUAL_TILE_SIZE = 10
SEA_A_MONSTER = 330  # pixels; about what real inputs have
_TRIES = 2000
_FOAM = bytes(ord("#") if byte < 56 else ord(".") for byte in range(256))

Edges = dict[tuple[Cell, int], str]


class PlantedJigsaw(NamedTuple):
    puzzle: Jigsaw
    layout: Layout
    part1: int
    part2: int | None = None
    monsters: int | None = None


def generate_jigsaw(
    board: Size,
    tile_size: int | None = None,
    monsters: int | None = None,
    edges: str = "unique",
    repeats: int = 0,
    damage: int = 0,
    seed: int = 0,
    ambiguous: bool = False,
    places: Sequence[Cell] | None = None,
) -> PlantedJigsaw:
    """Repeated edges are drawn at random, so narrow tiles repeat more of them.

    `places` are the monsters' top left pixels; without them, monsters are strewn apart.
    """
    check_choice("kind of edges", edges, ("unique", "repeated"))
    monsters = check_range("monsters", monsters, 0)
    tile_size = check_range("tile size", tile_size, SMALLEST_TILE, limits.TILE_SIZE.most)
    size = tile_size or _roomy_size(board)
    limits.FILE_BYTES.check(board.area * (size * (size + 1) + 14))
    seams, random = list(board.seams()), Random(seed)
    damage = check_range("damage", damage, 0, len(seams)) or 0
    repeats = check_range("repeats", repeats, 0, len(seams) // 2) or 0

    extent = Size(board.rows * (size - 2), board.cols * (size - 2))
    if ambiguous:
        if edges != "unique" or repeats or damage or board.area == 1:
            raise InputError("--ambiguous needs two tiles, and no repeated or damaged edges")
        sea, places = _sea(extent, monsters, places, random)
        sides = _edges(board, size, True, random, _cell_to_mirror(sea, places, size - 2, random))
    else:  # in this order of draws, which every seed's bytes depend on
        sides = _edges(board, size, edges == "unique", random)
        _repeat(sides, seams, repeats, random)
        _damage(sides, random.sample(seams, damage), random)
        sea, places = _sea(extent, monsters, places, random)
    ids = random.sample(range(1000, max(10_000, 1000 + 2 * board.area)), board.area)
    tiles, layout = [], []
    for id, cell in zip(ids, board.cells(), strict=True):
        pose = random.choice(POSES)
        tiles.append(Tile(id, posed(_cut(sea, sides, cell, size), pose)))
        layout.append(tiles[-1].placed(pose.inverse()))
    random.shuffle(tiles)
    rows = board.in_rows(layout)
    part1 = prod(rows[row][col].tile for row, col in board.corners)
    part2 = "".join(sea).count("#") - len(covered(filled(SEA_MONSTER), places))
    return PlantedJigsaw(Jigsaw(tuple(tiles)), rows, part1, part2, len(places))


def _roomy_size(board: Size) -> int:
    """The usual size, or the least at which unique edges are easy to find."""
    needed = 2 * board.area + board.rows + board.cols
    return max(USUAL_TILE_SIZE, (3 * needed).bit_length())


def _edges(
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


def _cell_to_mirror(sea: list[str], places: Sequence[Cell], inner: int, random: Random) -> Cell:
    """A cell whose mirror image would leave fewer monsters, if there are any."""
    cells = sorted({(r // inner, c // inner) for r, c in covered(filled(SEA_MONSTER), places)})
    for row, col in random.sample(cells, len(cells)):
        top, left, right = row * inner, col * inner, (col + 1) * inner
        band = [x[:left] + x[left:right][::-1] + x[right:] for x in sea[top : top + inner]]
        hunts = hunt([*sea[:top], *band, *sea[top + inner :]], SEA_MONSTER)
        if all(len(each.sightings) < len(places) for each in hunts):
            return row, col
    if places:
        raise InputError("no tile's mirror image would hide a monster; try another --seed")
    return 0, 0


def _sea(
    size: Size, monsters: int | None, places: Sequence[Cell] | None, random: Random
) -> tuple[list[str], Sequence[Cell]]:
    """Foam with upright monsters, and no others."""
    tall, wide = len(SEA_MONSTER), len(SEA_MONSTER[0])
    berths = list(Size(size.rows // tall, size.cols // wide).cells())
    count = min(len(berths), max(1, size.area // SEA_A_MONSTER)) if monsters is None else monsters
    if count > len(berths):
        raise InputError(f"this picture has room for 0 to {plural(len(berths), 'monster')}")
    rows = [bytearray(random.randbytes(size.cols).translate(_FOAM)) for _ in range(size.rows)]
    if places is None:
        drift = [random.randint(0, size.cols % wide) for _ in range(size.rows // tall)]
        places = [(band * tall, drift[band] + k * wide) for band, k in random.sample(berths, count)]
    planted = covered(filled(SEA_MONSTER), places)
    for row, col in planted:
        rows[row][col] = ord("#")
    for each in hunt([row.decode() for row in rows], SEA_MONSTER):
        for row, col in covered(each.shape, each.sightings) - planted:  # foam that made one more
            rows[row][col] = ord(".")
    sea = [row.decode() for row in rows]
    if sum(len(each.sightings) for each in hunt(sea, SEA_MONSTER)) > len(places):
        raise InputError("so many monsters make more between them; ask for fewer")
    return sea, places


def _cut(sea: list[str], sides: Edges, cell: Cell, size: int) -> list[str]:
    inner = size - 2
    top, left = cell[0] * inner, cell[1] * inner
    north, east, south, west = (sides[cell, side] for side in SIDES)
    middle = (west[k + 1] + sea[top + k][left : left + inner] + east[k + 1] for k in range(inner))
    return [north, *middle, south]
