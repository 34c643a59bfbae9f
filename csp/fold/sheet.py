"""A sheet of dots with its folds, and what folding it gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple

from csp.base.errors import InputError, plural
from csp.base.scenes import Dot
from csp.base.text import Text, from_string
from csp.base.watch import Watch

AXES = ("x", "y")  # in the order of a dot's coordinates


class Fold(NamedTuple):
    """An instruction to fold the sheet along the line where `axis` has the value `at`."""

    axis: str
    at: int

    def __str__(self) -> str:
        return f"fold along {self.axis}={self.at}"


@dataclass(frozen=True, repr=False)
class Sheet:
    """A fold puzzle. `str(sheet)` writes it in the puzzle's file format."""

    kind: ClassVar[Literal["fold"]] = "fold"

    dots: Sequence[Dot]
    folds: Sequence[Fold]
    # The file, kept so that an error can quote the line of a dot or a fold. Blank lines aside, it
    # has one line for each dot and then one for each fold.
    text: Text | None = field(default=None, compare=False)
    warnings: tuple[str, ...] = field(default=(), compare=False)
    name: str | None = field(default=None, compare=False)  # the file's name

    def __repr__(self) -> str:
        return f"<Sheet of {plural(len(self.dots), 'dot')} and {plural(len(self.folds), 'fold')}>"

    def __str__(self) -> str:
        dots = "".join(f"{x},{y}\n" for x, y in self.dots)
        folds = "".join(f"{fold}\n" for fold in self.folds)
        return f"{dots}\n{folds}"


class Folded(NamedTuple):
    """The number of dots after each fold, and the dots after the last."""

    counts: list[int]
    dots: set[Dot]


class CreaseError(Exception):
    """A dot lies on a fold line."""


# The solvers merge dots, so they only detect that some dot lies on a crease. This finds which.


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
