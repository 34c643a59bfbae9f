"""Make square jigsaws that resemble real inputs, for the test cases of `csp.testing`.

The argument `side` is the board's width in tiles, and a monster's "place" is its top left pixel.
"Foam" is the random background of a sea. A "decoy" is a set of `#` that looks like part of a
monster, to trip up a faulty search.
"""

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
from csp.generate.case import Case
from csp.generate.jigsaws import (
    HEADLESS_MONSTER,
    MARGIN_ABOVE_AND_LEFT,
    MARGIN_BELOW_AND_RIGHT,
    USUAL_TILE_SIZE,
    PlantedSea,
    cut_up,
    drawn_borders,
    foam,
    with_monsters,
)
from csp.jigsaw.monsters import SEA_MONSTER
from csp.jigsaw.tiles import Jigsaw, Tile

REAL_IDS = range(1000, 4000)  # as in real inputs; a product of four ids is exact as a double

_BODY = filled(SEA_MONSTER[1:2])  # the pixels of the monster's middle row
_TALL, _WIDE = size_of(SEA_MONSTER)
_INNER_WIDTH = USUAL_TILE_SIZE - 2  # a tile without its border


def lifelike(side: int, monsters: int, seed: int, pose: Pose = AS_GIVEN) -> Case:
    """Make a jigsaw whose monsters neither overlap nor touch the rim, as in real inputs.

    `pose` turns or flips only the picture, and leaves the tiles' borders as they are. So a program
    lays the tiles the same way for all eight poses of one seed, and must find the monsters in each
    of the eight orientations.
    """
    sea = _lifelike_sea(side, monsters, Random(f"{seed} {monsters}"))
    sea = sea._replace(picture=posed(sea.picture, pose))
    return _cut_up(f"lifelike-{side}x{side}-seed-{seed}", side, sea, REAL_IDS, seed)


def planted(
    side: int, places: list[Cell], *, decoys: Iterable[Cell] = (), ids: range = REAL_IDS
) -> Case:
    """Make a jigsaw with a monster at each of `places`. `decoys` are extra pixels to set to `#`."""
    sea = with_monsters(_foam(side, Random(f"{places}")), places, decoys)
    return _cut_up(f"planted-{side}x{side}", side, sea, ids, seed=0)


def with_corners_facing(case: Case, outer_sides: Collection[int]) -> Case:
    """Turn each corner tile in the file, so that its two rim sides face `outer_sides`."""
    assert isinstance(case.puzzle, Jigsaw)
    assert case.layout is not None
    board = size_of(case.layout)
    tiles = dict(case.puzzle.by_id)
    placements = by_cell(case.layout)
    for cell in board.corners:
        placement = placements[cell]
        as_laid = posed(tiles[placement.tile].rows, placement.pose)
        on_the_rim = [direction for direction in SIDES if board.rim(cell)[direction]]
        turn = _turn_that_moves(on_the_rim, outer_sides)
        turned = Tile(placement.tile, posed(as_laid, turn))
        tiles[turned.id] = turned
        placements[cell] = turned.placed(turn.inverse())
    layout = board.in_rows(placements.values())
    return replace(case, puzzle=Jigsaw(tuple(tiles.values())), layout=layout)


def _turn_that_moves(directions: Collection[int], onto: Collection[int]) -> Pose:
    for turn in TURNS:
        if all(turn.moves(direction) in onto for direction in directions):
            return turn
    raise ValueError("a corner's outer sides are next to one another")


def _lifelike_sea(side: int, monsters: int, random: Random) -> PlantedSea:
    """Draw a sea in which, as in real inputs, every headless monster is part of a whole one."""
    while True:
        places = _monster_places(side * _INNER_WIDTH, monsters, random)
        decoys = _decoy_bodies(places, random)
        with suppress(InputError):  # retry if decoys and monsters formed an extra monster
            return with_monsters(_foam(side, random), places, decoys, telltale=HEADLESS_MONSTER)


def _monster_places(pixels: int, monsters: int, random: Random) -> list[Cell]:
    """Choose places in a sea that is `pixels` wide, so that no two monsters overlap.

    The first three are as close to the rim as real monsters come, and the first two share a row.
    """
    first_row = first_col = MARGIN_ABOVE_AND_LEFT
    last_row = pixels - _TALL - MARGIN_BELOW_AND_RIGHT
    last_col = pixels - _WIDE - MARGIN_BELOW_AND_RIGHT
    extremes = [(first_row, first_col), (first_row, last_col), (last_row, last_col)]
    places: list[Cell] = []
    while len(places) < monsters:
        if extremes:
            place = extremes.pop(0)
        else:
            place = random.randint(first_row, last_row), random.randint(first_col, last_col)
        if all(_keep_apart(place, other) for other in places):
            places.append(place)
    return places


def _keep_apart(place: Cell, other: Cell) -> bool:
    return abs(place[0] - other[0]) >= _TALL or abs(place[1] - other[1]) >= _WIDE


def _decoy_bodies(places: list[Cell], random: Random) -> set[Cell]:
    """Give the decoys' pixels. Every third monster gets a copy of its middle row, shifted left.

    A left-to-right scan matches the decoy first, and may then skip over the real monster.
    """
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
