"""The test kit's named cases, each with one right answer. A fair one could be a real input."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, reduce
from random import Random

from csp.base.grid import AS_GIVEN, POSES, Cell, Pose, Size, covered, filled, posed
from csp.base.limits import check_choice
from csp.base.scenes import Dot
from csp.fold.direct import fold_once
from csp.fold.sheet import Fold, Sheet
from csp.generate import tiles
from csp.generate.case import Case
from csp.generate.sheets import fold
from csp.jigsaw.puzzle.monsters import SEA_MONSTER

REAL_SIDE = 12
REAL_IDS = range(1000, 4000)  # so that, as in real inputs, part 1 is exact as a double
_BODY = filled(SEA_MONSTER[1:2])
# Each has its sea in another pose, with so many monsters. Real inputs have from 15 to 43.
_POSED = {
    "one-way-round": 24,
    "the-other-way-round": 31,
    "reversed-edges": 20,
    "monster-across-seams": 36,
    "two-in-a-row": 28,
    "decoy-bodies": 33,
    "few-monsters": 15,
    "many-monsters": 43,
}


def cases(kind: str) -> list[Case]:
    """Give the cases of a `kind`, "jigsaw" or "fold". The fair ones come first."""
    return list(_made(check_choice("kind of case", kind, ("jigsaw", "fold"))))


@cache
def _made(kind: str) -> tuple[Case, ...]:
    return tuple(_jigsaws() if kind == "jigsaw" else _sheets())


def lifelike(side: int, monsters: int, seed: int, pose: Pose = AS_GIVEN) -> Case:
    """A square jigsaw whose monsters keep apart and off the rim, as real ones do.

    Two share a row if there is room, and a mere body lies across every third, starting to its left.
    The pose turns only the sea inside the tiles. So wherever a program starts laying, it meets the
    monsters in each of its orientations.
    """
    random, pixels = Random(f"{seed} {monsters}"), 8 * side
    places = [(1, 2), (1, pixels - 21)][: min(monsters, 1 + (pixels > 42))]
    while len(places) < monsters:
        row, col = random.randint(1, pixels - 4), random.randint(1, pixels - 21)
        if all(abs(row - top) >= 3 or abs(col - left) >= 20 for top, left in places):
            places.append((row, col))
    bodies = [(row + 1, col - random.randint(1, min(col, 19))) for row, col in places[::3]]
    case = _planted(f"lifelike-{side}x{side}-seed-{seed}", side, places, seed, bodies, pose)
    return replace(case, fair=True)


def _planted(
    name: str,
    side: int,
    places: list[Cell],
    seed: int = 0,
    bodies: Sequence[Cell] = (),
    pose: Pose = AS_GIVEN,
    ids: range = REAL_IDS,
) -> Case:
    board, random = Size(side, side), Random(seed)
    foam = tiles.foam(Size(8 * side, 8 * side), Random(f"{seed} {places}"))
    sea = tiles.with_monsters(foam, places, covered(_BODY, bodies))
    sea = sea._replace(picture=posed(sea.picture, pose))
    sides = tiles.drawn_edges(board, tiles.USUAL_TILE_SIZE, True, random)
    return tiles.cut_up(name, board, sea, sides, random.sample(ids, board.area), random)


def _named(name: str, purpose: str, case: Case, fair: bool = False) -> Case:
    return replace(case, name=name, purpose=purpose, fair=fair)


def _jigsaws() -> Iterator[Case]:
    yield _named("real-size", "it is like a real input", lifelike(REAL_SIDE, 27, 20), True)
    for (name, monsters), pose in zip(_POSED.items(), POSES, strict=True):
        case = lifelike(REAL_SIDE, monsters, 1, pose)
        yield _named(name, "the monsters may stand in any orientation", case, True)
    for name, purpose, case in (
        (
            "monsters-on-the-rim",
            "a monster may touch the rim",
            _planted("", 12, [(0, 0), (93, 76)]),
        ),
        ("monsters-overlap", "monsters may share pixels", _planted("", 12, [(9, 3), (10, 5)])),
        ("small-board", "the board need not be 12x12", lifelike(3, 2, 2)),
        ("rectangle", "the board need not be square", tiles.jigsaw("3x5", seed=7)),
        ("one-row", "one row has two corners", tiles.jigsaw("1x4", seed=8)),
        ("wide-tiles", "tiles need not be 10 wide", tiles.jigsaw(3, tile_size=17, seed=9)),
        ("no-monster", "with no monster, part 2 is every #", _planted("", 3, [])),
        ("short-ids", "ids may have few digits", _planted("", 3, [(4, 2)], ids=range(1, 60))),
        ("long-ids", "part 1 may pass 64 bits", _planted("", 3, [(4, 2)], ids=range(10**6, 10**7))),
        ("repeated-edges", "an edge may match twice", tiles.jigsaw(4, repeats=4, seed=12)),
    ):
        yield _named(name, purpose, case)


def _sheets() -> Iterator[Case]:
    # Between them the words have every letter that real inputs do, and no other.
    for name, word, dots, last, seed in (
        ("real-size", "PAPERCUE", 896, (1310, 894), 13),
        ("several-folds", "BACKFLAP", 715, (1310, 894), 1),
        ("dots-coincide", "HUGEHAZE", 970, (1310, 894), 2),
        ("dots-stop-short", "JACKFLAP", 850, (1309, 894), 4),
        ("dots-stop-short-in-y", "GRABZEAL", 800, (1310, 893), 5),
        ("dots-stop-short-in-both", "FREAKJUG", 900, (1309, 891), 6),
    ):
        case = _reaching(fold(word, dots=dots, seed=seed), last)
        yield _named(name, f"the greatest x and y are {last}", case, True)
    whole = fold("JACKFLAP", folds=5, dots=500, seed=4)
    for name, purpose, case in (
        ("first-fold-along-y", "the first fold may be along y", fold("ZEROHOUR", folds=2, seed=3)),
        ("far-from-the-middle", "a fold need not be in the middle", _reaching(whole, (110, 54))),
        ("past-zero", "a fold may carry dots past zero", _past_zero(whole)),
        ("huge-sheet", "no array may hold the sheet", fold("HUGE", folds=70, dots=300, seed=5)),
    ):
        yield _named(name, purpose, case)


def _reaching(case: Case, last: Dot) -> Case:
    """The same letters, from a sheet whose greatest x and y are just these."""
    assert isinstance(case.puzzle, Sheet)
    dots, folds = list(case.puzzle.dots), case.puzzle.folds
    letters = sorted(reduce(fold_once, folds, set(dots)))
    far_x, far_y = (2 * next(at for axis, at in folds if axis == each) for each in "xy")
    dots = [(far_x - x if x > last[0] else x, far_y - y if y > last[1] else y) for x, y in dots]
    dots += [(last[0], y) for x, y in letters if x == far_x - last[0]][:1]
    dots += [(x, last[1]) for x, y in letters if y == far_y - last[1]][:1]
    return with_dots(case, dots, folds)


def _past_zero(case: Case) -> Case:
    """The sheet is moved left of zero, and one more fold brings it there from the right."""
    assert isinstance(case.puzzle, Sheet)
    dots, shift = case.puzzle.dots, 7
    first = Fold("x", max(x for x, _ in dots) + 1)
    dots = [(x - shift if x >= shift else 2 * first.at - (x - shift), y) for x, y in dots]
    moved = [Fold(axis, at - shift if axis == "x" else at) for axis, at in case.puzzle.folds]
    return with_dots(case, dots, [first, *moved])


def with_dots(case: Case, dots: Sequence[Dot], folds: Sequence[Fold]) -> Case:
    sheet = Sheet(tuple(dict.fromkeys(dots)), tuple(folds))
    return replace(case, puzzle=sheet, part1=len(fold_once(dots, folds[0])))
