"""The reference: fold the whole set of dots, one fold at a time, as the puzzle tells it."""

from collections.abc import Iterator, Sequence

from csp.fold.sheet import CreaseError, Fold, Folded
from csp.scenes import Dot, Stage
from csp.watch import Watch


def fold_by_fold(dots: Sequence[Dot], folds: Sequence[Fold], watch: Watch) -> Folded:
    counts = []
    for fold in watch.each(folds):
        dots = fold_once(dots, fold)
        counts.append(len(dots))
    return Folded(counts, set(dots))


def fold_once(dots: Sequence[Dot], fold: Fold) -> list[Dot]:
    axis, at = fold
    if axis == "x":
        near = [dot for dot in dots if dot[0] < at]
        far = [(2 * at - x, y) for x, y in dots if x > at]
    else:
        near = [dot for dot in dots if dot[1] < at]
        far = [(x, 2 * at - y) for x, y in dots if y > at]
    if len(near) + len(far) < len(dots):
        raise CreaseError
    return list(dict.fromkeys(near + far))  # a set's order would scatter the next pass in memory


def stages(dots: Sequence[Dot], folds: Sequence[Fold]) -> Iterator[Stage]:
    dots = list(set(dots))
    for fold in folds:
        yield Stage(dots, fold)
        dots = fold_once(dots, fold)
    yield Stage(dots, None)
