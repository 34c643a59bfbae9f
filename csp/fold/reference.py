"""The reference: cut the sheet into strips along the fold, and lay each far strip on a near one."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from csp.base.scenes import Dot
from csp.base.watch import Watch
from csp.fold.sheet import CreaseError, Fold, Folded


def strip_by_strip(dots: Collection[Dot], folds: Sequence[Fold], watch: Watch) -> Folded:
    counts = []
    for axis, line in watch.each(folds):
        dots = _fold_left(dots, line) if axis == "x" else _swap(_fold_left(_swap(dots), line))
        counts.append(len(dots))
    return Folded(counts, set(dots))


def _fold_left(dots: Collection[Dot], line: int) -> list[Dot]:
    columns = defaultdict(set)
    for x, y in dots:
        columns[x].add(y)
    if line in columns:
        raise CreaseError
    for far in [x for x in columns if x > line]:
        columns[2 * line - far] |= columns.pop(far)
    return [(x, y) for x, column in columns.items() for y in column]


def _swap(dots: Collection[Dot]) -> list[Dot]:
    return [(y, x) for x, y in dots]
