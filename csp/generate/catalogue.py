"""The named test cases of `csp test` and `csp.testing.cases`. Each has exactly one right answer.

A "fair" case could be a real Advent of Code input. An "unfair" case breaks an assumption that holds
for real inputs.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from csp.base.grid import EAST, NORTH, POSES, SOUTH, WEST, covered, filled
from csp.base.limits import check_choice
from csp.base.scenes import Dot
from csp.fold.direct import fold_once
from csp.fold.sheet import Fold, Sheet
from csp.generate.case import Case
from csp.generate.jigsaws import HEADLESS_MONSTER, REAL_SIDE, jigsaw
from csp.generate.lifelike import lifelike, planted, with_corners_facing
from csp.generate.sheets import fold

# The name and monster count of eight jigsaws, one for each pose of the joined picture. Real inputs
# have 15 to 43 monsters. All eight have decoys, and monsters that share a row or cross a seam.
_MONSTERS_IN_EACH_POSE = {
    "one-way-round": 24,
    "the-other-way-round": 31,
    "reversed-edges": 20,
    "monster-across-seams": 36,
    "two-in-a-row": 28,
    "decoy-bodies": 33,
    "few-monsters": 15,
    "many-monsters": 43,
}
# Four jigsaws, one for each way in which a corner tile can lie in the file. All four corners lie
# that way, so it does not matter which of them a program starts from.
_OUTER_SIDES_OF_CORNERS = {
    "corners-face-north-east": (NORTH, EAST),
    "corners-face-south-east": (SOUTH, EAST),
    "corners-face-south-west": (SOUTH, WEST),
    "corners-face-north-west": (NORTH, WEST),
}


def cases(kind: str) -> list[Case]:
    """Give the cases of a `kind`, "jigsaw" or "fold". The fair ones come first."""
    check_choice("kind of case", kind, ("jigsaw", "fold"))
    if kind == "jigsaw":
        by_name = _fair_jigsaws() | _unfair_jigsaws()
    else:
        by_name = _fair_sheets() | _unfair_sheets()
    return [replace(case, name=name) for name, case in by_name.items()]


@cache
def _fair_jigsaws() -> dict[str, Case]:
    by_name = {"real-size": lifelike(REAL_SIDE, monsters=27, seed=20)}
    for (name, monsters), pose in zip(_MONSTERS_IN_EACH_POSE.items(), POSES, strict=True):
        by_name[name] = lifelike(REAL_SIDE, monsters, seed=1, pose=pose)
    for seed, (name, outer_sides) in enumerate(_OUTER_SIDES_OF_CORNERS.items(), 2):
        case = lifelike(REAL_SIDE, monsters=25, seed=seed)
        by_name[name] = with_corners_facing(case, outer_sides)
    return by_name


@cache
def _unfair_jigsaws() -> dict[str, Case]:
    headless = covered(filled(HEADLESS_MONSTER), [(50, 40)])
    return {
        "monsters-on-the-rim": planted(REAL_SIDE, [(0, 0), (93, 76)]),
        "monster-without-a-head": planted(REAL_SIDE, [(9, 3), (70, 21)], decoys=headless),
        "monsters-overlap": planted(REAL_SIDE, [(9, 3), (10, 5)]),
        "small-board": lifelike(side=3, monsters=2, seed=2),
        "rectangle": jigsaw("3x5", seed=7),
        "one-row": jigsaw("1x4", seed=8),  # it has only two corners
        "wide-tiles": jigsaw(size=3, tile_size=17, seed=9),
        "no-monster": planted(side=3, places=[]),
        "short-ids": planted(side=3, places=[(4, 2)], ids=range(1, 60)),
        # Part 1 overflows 64 bits.
        "long-ids": planted(side=3, places=[(4, 2)], ids=range(10**6, 10**7)),
        "repeated-edges": jigsaw(size=4, repeats=4, seed=12),
    }


@cache
def _fair_sheets() -> dict[str, Case]:
    """Together, these words use exactly the letters that occur in real inputs.

    The far edges of a real sheet are x = 1310 and y = 894, but its dots may stop short of them.
    """
    return {
        "real-size": _with_last_x_y(1310, 894, fold("PAPERCUE", dots=896, seed=13)),
        "several-folds": _with_last_x_y(1310, 894, fold("BACKFLAP", dots=715, seed=1)),
        "dots-coincide": _with_last_x_y(1310, 894, fold("HUGEHAZE", dots=970, seed=2)),
        "dots-stop-short": _with_last_x_y(1309, 894, fold("JACKFLAP", dots=850, seed=4)),
        "dots-stop-short-in-y": _with_last_x_y(1310, 893, fold("GRABZEAL", dots=800, seed=5)),
        "dots-stop-short-in-both": _with_last_x_y(1309, 891, fold("FREAKJUG", dots=900, seed=6)),
    }


@cache
def _unfair_sheets() -> dict[str, Case]:
    small = fold("JACKFLAP", folds=5, dots=500, seed=4)
    return {
        "first-fold-along-y": fold("ZEROHOUR", folds=2, seed=3),
        "far-from-the-middle": _with_last_x_y(110, 54, small),
        "past-zero": _past_zero(small),
        "huge-sheet": fold("HUGE", folds=70, dots=300, seed=5),  # no array can hold it
    }


def _with_last_x_y(last_x: int, last_y: int, case: Case) -> Case:
    """Change a sheet so that its greatest x and y are `last_x` and `last_y`. The word is kept."""
    assert isinstance(case.puzzle, Sheet)
    folds = case.puzzle.folds
    # The sheet's far edges, which the first fold along each axis brings to 0.
    far_x = 2 * next(at for axis, at in folds if axis == "x")
    far_y = 2 * next(at for axis, at in folds if axis == "y")

    # A dot beyond `last_x` or `last_y` is moved to where that first fold would bring it.
    dots = [(far_x - x if x > last_x else x, y) for x, y in case.puzzle.dots]
    dots = [(x, far_y - y if y > last_y else y) for x, y in dots]

    # Add a dot in the last column and a dot in the last row. Both fold onto dots of the letters.
    letters = set(case.puzzle.dots)
    for crease in folds:
        letters = fold_once(letters, crease)
    in_last_column = [(last_x, y) for x, y in sorted(letters) if x == far_x - last_x]
    in_last_row = [(x, last_y) for x, y in sorted(letters) if y == far_y - last_y]
    return with_dots(case, dots + in_last_column[:1] + in_last_row[:1], folds)


def _past_zero(case: Case) -> Case:
    """Change a sheet so that its first fold carries some dots to a negative x. The word is kept."""
    assert isinstance(case.puzzle, Sheet)
    shift = 7
    # Shift the sheet left, past x = 0. Then unfold the dots that crossed it, over a new first fold.
    first = Fold("x", max(x for x, _ in case.puzzle.dots) + 1)
    shifted = [(x - shift, y) for x, y in case.puzzle.dots]
    unfolded = [(2 * first.at - x if x < 0 else x, y) for x, y in shifted]
    later = [Fold(axis, at - shift if axis == "x" else at) for axis, at in case.puzzle.folds]
    return with_dots(case, unfolded, [first, *later])


def with_dots(case: Case, dots: Sequence[Dot], folds: Sequence[Fold]) -> Case:
    """Replace a case's sheet with these dots and folds, and recompute its part 1."""
    distinct_dots = tuple(dict.fromkeys(dots))
    sheet = Sheet(distinct_dots, tuple(folds))
    return replace(case, puzzle=sheet, part1=len(fold_once(dots, folds[0])))
