"""Square jigsaws with monsters in chosen places, and with the traits of real inputs."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from random import Random

from csp.base.errors import InputError
from csp.base.grid import (
    AS_GIVEN,
    SIDES,
    TURNS,
    Cell,
    Pose,
    Size,
    by_cell,
    covered,
    filled,
    posed,
    size_of,
)
from csp.generate.borders import drawn_borders
from csp.generate.case import Case
from csp.generate.seas import PlantedSea, foam, with_monsters
from csp.generate.tiles import USUAL_TILE_SIZE, cut_up
from csp.jigsaw.puzzle.monsters import SEA_MONSTER
from csp.jigsaw.puzzle.tiles import Jigsaw, Tile

REAL_SIDE = 12
REAL_IDS = range(1000, 4000)  # so that, as in real inputs, part 1 is exact as a double
HEADLESS_MONSTER = SEA_MONSTER[1:]

_BODY = filled(SEA_MONSTER[1:2])
_TALL, _WIDE = size_of(SEA_MONSTER)
_INNER_WIDTH = USUAL_TILE_SIZE - 2
# In 38 real inputs, every upright monster had at least so many pixels between it and the rim.
_MARGIN_ABOVE_AND_LEFT = 1
_MARGIN_BELOW_AND_RIGHT = 2


def lifelike(side: int, monsters: int, seed: int, pose: Pose = AS_GIVEN) -> Case:
    """A jigsaw whose monsters keep apart and off the rim, as real ones do.

    The pose turns only the sea inside the tiles. So on the eight poses of one seed, a program
    meets the monsters in each of their orientations, wherever it starts laying.
    """
    sea = _lifelike_sea(side, monsters, Random(f"{seed} {monsters}"))
    sea = sea._replace(picture=posed(sea.picture, pose))
    case = _cut_up(f"lifelike-{side}x{side}-seed-{seed}", side, sea, REAL_IDS, seed)
    return replace(case, fair=True)


def planted(
    side: int, places: list[Cell], *, decoys: Iterable[Cell] = (), ids: range = REAL_IDS
) -> Case:
    """A jigsaw with a monster at each of some places. The `decoys` are more `#` to draw."""
    sea = with_monsters(_foam(side, Random(f"{places}")), places, decoys)
    return _cut_up(f"planted-{side}x{side}", side, sea, ids, seed=0)


def with_corners_facing(case: Case, outer_sides: Collection[int]) -> Case:
    """The same jigsaw, with each corner tile turned in the file to have these outer sides."""
    assert isinstance(case.puzzle, Jigsaw)
    assert case.layout is not None
    board = size_of(case.layout)
    tiles = dict(case.puzzle.by_id)
    placements = by_cell(case.layout)
    for cell in board.corners:
        placement = placements[cell]
        as_laid = posed(tiles[placement.tile].rows, placement.pose)
        on_the_rim = [side for side in SIDES if board.rim(cell)[side]]
        turn = _turn_that_moves(on_the_rim, outer_sides)
        turned = Tile(placement.tile, posed(as_laid, turn))
        tiles[turned.id] = turned
        placements[cell] = turned.placed(turn.inverse())
    layout = board.in_rows(placements.values())
    return replace(case, puzzle=Jigsaw(tuple(tiles.values())), layout=layout)


def _turn_that_moves(sides: Collection[int], onto: Collection[int]) -> Pose:
    for turn in TURNS:
        if all(turn.moves(side) in onto for side in sides):
            return turn
    raise ValueError("a corner's outer sides are next to one another")


def _lifelike_sea(side: int, monsters: int, random: Random) -> PlantedSea:
    """As in real inputs, nothing in it is a monster but for the head."""
    while True:
        places = _monster_places(side * _INNER_WIDTH, monsters, random)
        decoys = _decoy_bodies(places, random)
        with suppress(InputError):  # if the decoys and the monsters made one more, draw again
            return with_monsters(_foam(side, random), places, decoys, telltale=HEADLESS_MONSTER)


def _monster_places(pixels: int, monsters: int, random: Random) -> list[Cell]:
    """The first three are as near the rim as real ones come, and two of those share a row."""
    first = _MARGIN_ABOVE_AND_LEFT
    last_row = pixels - _TALL - _MARGIN_BELOW_AND_RIGHT
    last_col = pixels - _WIDE - _MARGIN_BELOW_AND_RIGHT
    extremes = [(first, first), (first, last_col), (last_row, last_col)]
    places: list[Cell] = []
    while len(places) < monsters:
        if extremes:
            place = extremes.pop(0)
        else:
            place = random.randint(first, last_row), random.randint(first, last_col)
        if all(_keep_apart(place, other) for other in places):
            places.append(place)
    return places


def _keep_apart(place: Cell, other: Cell) -> bool:
    return abs(place[0] - other[0]) >= _TALL or abs(place[1] - other[1]) >= _WIDE


def _decoy_bodies(places: list[Cell], random: Random) -> set[Cell]:
    """A mere body across that of every third monster, which a scan from the left meets first."""
    starts = []
    for row, col in places[::3]:
        lead = random.randint(1, min(col, _WIDE - 1))
        starts.append((row + 1, col - lead))
    return covered(_BODY, starts)


def _foam(side: int, random: Random) -> list[bytearray]:
    pixels = side * _INNER_WIDTH
    return foam(Size(pixels, pixels), random)


def _cut_up(name: str, side: int, sea: PlantedSea, ids: range, seed: int) -> Case:
    """The borders, ids, poses and order of the tiles depend on the seed, and not on the sea."""
    board = Size(side, side)
    random = Random(seed)
    borders = drawn_borders(board, USUAL_TILE_SIZE, random)
    return cut_up(name, board, sea, borders, random.sample(ids, board.area), random)
