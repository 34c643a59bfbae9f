"""The reference fold solver, an independent method against which `direct.py` is cross-checked.

It groups the dots into strips (columns or rows) parallel to the fold. Each strip beyond the line is
then merged into its mirror strip on the near side.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

from csp.base.grid import Picture
from csp.base.scenes import Dot
from csp.base.watch import Watch
from csp.fold.letters import GLYPHS
from csp.fold.sheet import CreaseError, Fold, Folded


def strip_by_strip(dots: Collection[Dot], folds: Sequence[Fold], watch: Watch) -> Folded:
    """Apply the folds in order. Raises `CreaseError` if a dot lies on a fold's line."""
    counts = []
    for axis, line in watch.ticking(folds):
        dots = _fold_left(dots, line) if axis == "x" else _fold_up(dots, line)
        counts.append(len(dots))
    return Folded(counts, set(dots))


def _fold_left(dots: Collection[Dot], line: int) -> list[Dot]:
    columns = defaultdict(set)
    for x, y in dots:
        columns[x].add(y)
    if line in columns:
        raise CreaseError
    beyond_line = [x for x in columns if x > line]
    for far in beyond_line:
        near = 2 * line - far
        columns[near] |= columns.pop(far)
    return [(x, y) for x, column in columns.items() for y in column]


def _fold_up(dots: Collection[Dot], line: int) -> list[Dot]:
    """Folding up is folding left, with x and y exchanged before and after."""
    return _transposed(_fold_left(_transposed(dots), line))


def _transposed(dots: Collection[Dot]) -> list[Dot]:
    return [(y, x) for x, y in dots]


def shows(dots: Collection[Dot], picture: Picture | None, word: str | None) -> bool:
    """Whether the picture and the word, where given, each draw exactly `dots`, up to a shift."""
    drawings = [picture] if picture else []
    if word:
        glyphs = [GLYPHS[letter] for letter in word]
        drawings.append(["".join(rows) for rows in zip(*glyphs, strict=True)])
    return all(_at_origin(_dots_of(drawing)) == _at_origin(dots) for drawing in drawings)


def _dots_of(picture: Picture) -> list[Dot]:
    return [(x, y) for y, row in enumerate(picture) for x, ink in enumerate(row) if ink == "#"]


def _at_origin(dots: Collection[Dot]) -> set[Dot]:
    left = min(x for x, _ in dots)
    top = min(y for _, y in dots)
    return {(x - left, y - top) for x, y in dots}
