"""A sheet of dots with its folds, and what folding it gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple

from csp.base.errors import plural
from csp.base.scenes import Dot
from csp.base.text import Text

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

    @property
    def name(self) -> str | None:
        return self.text.name if self.text else None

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
