"""Build the error for a dot that lies on a crease (a fold's line), which the puzzle forbids.

The solvers merge dots, so they only detect that such a dot exists. This module finds which it is.
"""

from collections.abc import Sequence

from csp.base.errors import InputError
from csp.base.text import from_string
from csp.base.watch import Watch
from csp.fold.sheet import Fold, Sheet


def crease_error(sheet: Sheet, folds: Sequence[Fold], watch: Watch) -> InputError:
    """Make an error that quotes the first fold to have a dot on its crease, and that dot."""
    dot_index, fold_index = _first_dot_on_a_crease(sheet, folds, watch)
    text = sheet.text or from_string(str(sheet), name=None)  # a generated sheet has no file
    line_numbers = [number for number, _ in text.numbered()]  # the dots first, then the folds
    dot_line = line_numbers[dot_index]
    fold_line = line_numbers[len(sheet.dots) + fold_index]
    cause = (
        f"dot {text.quote(dot_line)} (line {dot_line}) lands on the line of fold {fold_index + 1}, "
        f"{text.quote(fold_line)} (line {fold_line})"
    )
    return InputError(cause, sheet.name or "<text>", dot_line)


def _first_dot_on_a_crease(sheet: Sheet, folds: Sequence[Fold], watch: Watch) -> tuple[int, int]:
    """Give (dot index, fold index). No dots are merged here, so each dot keeps its index."""
    coordinates = {"x": [x for x, _ in sheet.dots], "y": [y for _, y in sheet.dots]}
    for fold_index, (axis, crease) in enumerate(watch.ticking(folds)):
        if crease in coordinates[axis]:
            return coordinates[axis].index(crease), fold_index
        coordinates[axis] = [crease - abs(place - crease) for place in coordinates[axis]]
    raise AssertionError("a solver reported a dot on a fold line, and there is none")
