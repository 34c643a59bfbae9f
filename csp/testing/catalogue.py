"""Named cases. Each has one right answer, and is built to expose one slip."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from math import prod
from typing import Any

from csp.base.checks import check_choice
from csp.base.grid import POSES, Size, posed, size_of
from csp.fold import slips as fold_slips
from csp.fold.direct import fold_once
from csp.fold.generator import PlantedSheet, generate_sheet
from csp.fold.sheet import Fold, Sheet
from csp.generate import Case, fold_case, jigsaw_case
from csp.jigsaw.generate.tiles import PlantedJigsaw, generate_jigsaw
from csp.jigsaw.puzzle import slips
from csp.jigsaw.puzzle.symmetry import image
from csp.jigsaw.puzzle.tiles import Jigsaw, Tile

MIRROR = POSES[4]


def cases(kind: str) -> list[Case]:
    """Give the cases of a `kind`, "jigsaw" or "fold". The fair ones come first."""
    check_choice("kind of case", kind, _KINDS)
    return list(_made(kind))


@cache
def _made(kind: str) -> tuple[Case, ...]:
    return tuple(_KINDS[kind]())


def _jigsaws() -> Iterator[Case]:
    def case(name: str, purpose: str, planted: PlantedJigsaw, is_clean: bool = True) -> Case:
        return replace(jigsaw_case(name, planted, is_clean), purpose=purpose)

    def sea(rows: int, cols: int, **choices: Any) -> PlantedJigsaw:
        return generate_jigsaw(Size(rows, cols), **choices)

    yield case("real-size", "the board is as large as a real one", sea(12, 12, seed=20))
    small = sea(3, 3, places=[(4, 2), (12, 1)], seed=1)
    # A program that never flips the picture sees the monsters in just one of these two.
    yield case("one-way-round", slips.UNFLIPPED, small)
    yield case("the-other-way-round", slips.UNFLIPPED, _mirrored(small))
    yield case("reversed-edges", slips.REVERSED, sea(3, 3, places=[(9, 2)], seed=2))
    yield case("monster-across-seams", slips.BORDERS, sea(3, 3, places=[(7, 1)], seed=3))
    yield case("monsters-on-the-rim", slips.LAST_LINE, sea(3, 3, places=[(0, 0), (21, 4)], seed=4))
    yield case("two-in-a-row", slips.ONE_A_ROW, sea(6, 6, places=[(20, 2), (20, 25)], seed=5))
    yield case("monsters-overlap", slips.OVERLAP, sea(4, 4, places=[(9, 3), (10, 5)], seed=6))

    yield case("rectangle", "the board need not be square", sea(3, 5, seed=7))
    yield case("one-row", "one row has two corners, each with three lone sides", sea(1, 4, seed=8))
    yield case("wide-tiles", "tiles need not be 10 wide", sea(3, 3, tile_size=17, seed=9))
    yield case("no-monster", "with no monster, part 2 is every #", sea(3, 3, monsters=0, seed=10))
    yield case("short-ids", "ids need not have four digits", _renumbered(small, 1))
    yield case("long-ids", "part 1 need not fit in 64 bits", _renumbered(small, 10**6))
    repeated = sea(4, 4, repeats=4, seed=12)
    yield case("repeated-edges", "an edge may match in more than one place", repeated, False)


def _mirrored(planted: PlantedJigsaw) -> PlantedJigsaw:
    """Every tile is mirrored. Posing a mirrored tile alike mirrors it, but turns it backwards."""
    tiles = tuple(Tile(tile.id, posed(tile.rows, MIRROR)) for tile in planted.puzzle.tiles)
    layout = [
        [each._replace(turns=-each.turns % 4) for each in reversed(row)] for row in planted.layout
    ]
    return planted._replace(puzzle=Jigsaw(tiles), layout=image(Jigsaw(tiles), layout, MIRROR))


def _renumbered(planted: PlantedJigsaw, first: int) -> PlantedJigsaw:
    ids = {tile.id: first + 7 * k for k, tile in enumerate(planted.puzzle.tiles)}
    tiles = tuple(Tile(ids[tile.id], tile.rows) for tile in planted.puzzle.tiles)
    layout = [[each._replace(tile=ids[each.tile]) for each in row] for row in planted.layout]
    part1 = prod(layout[row][col].tile for row, col in size_of(layout).corners)
    return planted._replace(puzzle=Jigsaw(tiles), layout=layout, part1=part1)


def _sheets() -> Iterator[Case]:
    def case(name: str, purpose: str, planted: PlantedSheet, fair: bool = True) -> Case:
        return replace(fold_case(name, planted, fair), purpose=purpose)

    yield case(
        "real-size", "the sheet is as large as a real one", generate_sheet("PAPERCUE", seed=13)
    )
    yield case("several-folds", fold_slips.ALL_FOLDS, generate_sheet("BACKFLAP", 4, 400, seed=1))
    yield case("dots-coincide", fold_slips.COINCIDING, generate_sheet("EGGSHELL", 3, 600, seed=2))
    yield case("first-fold-along-y", fold_slips.SWAPPED, generate_sheet("ZEROHOUR", 2, 250, seed=3))
    whole = generate_sheet("JACKFLAP", 5, 500, seed=4)
    yield case("dots-stop-short", fold_slips.SIZED, _unfolded_in_part(whole, 0.9))
    yield case("far-from-the-middle", fold_slips.MIDDLE, _unfolded_in_part(whole, 0.3))

    yield case("past-zero", "a fold may carry dots past zero", _past_zero(whole), False)
    huge = generate_sheet("HUGE", 70, 300, seed=5)
    yield case("huge-sheet", "the sheet may be too large for an array", huge, False)


def _unfolded_in_part(planted: PlantedSheet, share: float) -> PlantedSheet:
    """One more fold, before the others. Only the dots nearest to it show on its far side too."""
    dots, folds = planted.puzzle.dots, planted.puzzle.folds
    line = 2 * next(fold.at for fold in folds if fold.axis == "x") + 1
    far = [(2 * line - x, y) for x, y in dots if line - x < share * line]
    return PlantedSheet(Sheet((*dots, *far), (Fold("x", line), *folds)), len(dots), planted.part2)


def _past_zero(planted: PlantedSheet) -> PlantedSheet:
    """The sheet is moved left of zero, and one more fold brings it there from the right."""
    dots, folds = planted.puzzle.dots, planted.puzzle.folds
    shift, first = 7, Fold("x", max(x for x, _ in dots) + 1)
    dots = [(x - shift if x >= shift else 2 * first.at - (x - shift), y) for x, y in dots]
    moved = [Fold(axis, at - shift if axis == "x" else at) for axis, at in folds]
    return PlantedSheet(
        Sheet(tuple(dots), (first, *moved)), len(fold_once(dots, first)), planted.part2
    )


_KINDS: dict[str, Callable[[], Iterator[Case]]] = {"jigsaw": _jigsaws, "fold": _sheets}
