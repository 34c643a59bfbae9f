"""The default fold solver: each fold reflects the dots beyond its line onto the near side."""

from collections.abc import Collection, Sequence

from csp.base.scenes import Dot
from csp.base.watch import Watch
from csp.fold.sheet import AXES, CreaseError, Fold, Folded


def fold_once(dots: Collection[Dot], fold: Fold) -> set[Dot]:
    """Give the dots after one fold. Dots that land on the same place merge."""
    axis, line = fold
    if axis == "x":
        return {(line - abs(x - line), y) for x, y in dots}
    return {(x, line - abs(y - line)) for x, y in dots}


def transform(dots: Collection[Dot], folds: Sequence[Fold], watch: Watch) -> Folded:
    """Apply the folds in order. Raises `CreaseError` if a dot lies on a fold's line."""
    dot_counts = []
    for fold in watch.ticking(folds):
        axis_index = AXES.index(fold.axis)
        coordinates = (dot[axis_index] for dot in dots)
        if fold.at in coordinates:
            raise CreaseError
        dots = fold_once(dots, fold)
        dot_counts.append(len(dots))
    return Folded(dot_counts, set(dots))
