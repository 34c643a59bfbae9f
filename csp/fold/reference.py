"""The reference: fold the whole set of dots, one fold at a time, as the puzzle tells it."""

from collections.abc import Iterator, Sequence

from csp.fold.sheet import CreaseError, Fold, Folded
from csp.scenes import Dot, Stage
from csp.watch import Watch


def fold_by_fold(dots: Sequence[Dot], folds: Sequence[Fold], watch: Watch) -> Folded:
    sheet, counts = set(dots), []
    for fold in watch.each(folds):
        sheet = fold_once(sheet, fold)
        counts.append(len(sheet))
    return Folded(counts, sheet)


def fold_once(dots: set[Dot], fold: Fold) -> set[Dot]:
    axis, at = fold
    if axis == "x":
        near = {dot for dot in dots if dot[0] < at}
        far = [(2 * at - x, y) for x, y in dots if x > at]
    else:
        near = {dot for dot in dots if dot[1] < at}
        far = [(x, 2 * at - y) for x, y in dots if y > at]
    if len(near) + len(far) < len(dots):
        raise CreaseError
    near.update(far)
    return near


def stages(dots: Sequence[Dot], folds: Sequence[Fold]) -> Iterator[Stage]:
    sheet = set(dots)
    for fold in folds:
        yield Stage(sheet, fold)
        sheet = fold_once(sheet, fold)
    yield Stage(sheet, None)
