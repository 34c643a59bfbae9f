"""What the slips seen in public solutions would give for part 1 of a fold."""

from collections.abc import Iterator

from csp.fold.direct import fold_once
from csp.fold.sheet import AXES, Fold, Sheet

ALL_FOLDS = "every fold was applied, but part 1 is the count after the first"
COINCIDING = "dots that land on one another were counted twice"
SWAPPED = "x and y were swapped, so the first fold ran along the other axis"
SIZED = "the sheet was sized from its dots, which stop short of its far edge"
MIDDLE = "the fold line was taken for the middle of the dots, and it is not"


def slips(sheet: Sheet, counts: list[int]) -> Iterator[tuple[int, int, str]]:
    """A part, an answer to it, and the slip that gives it. Some of them may well be right."""
    axis, line = sheet.folds[0]
    yield 1, counts[-1], ALL_FOLDS
    yield 1, len(sheet.dots), COINCIDING
    dots = sheet.dots if axis == AXES[0] else [(y, x) for x, y in sheet.dots]  # fold along x
    yield 1, len(fold_once(dots, Fold("y", line))), SWAPPED
    last = max(x for x, _ in dots)
    yield 1, len({(x if x < line else last - x, y) for x, y in dots}), SIZED
    for middle in {last // 2, (last + 1) // 2}:
        yield 1, len(fold_once(dots, Fold("x", middle))), MIDDLE
        yield (
            1,
            len(fold_once([dot for dot in dots if dot[0] != middle], Fold("x", middle))),
            MIDDLE,
        )
    yield 1, len({(min(x, last - x), y) for x, y in dots}), MIDDLE
