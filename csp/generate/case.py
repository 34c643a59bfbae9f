"""`Case`, which every generator returns."""

from dataclasses import dataclass, field
from typing import Any

from csp.base.grid import Layout
from csp.reading import Puzzle
from csp.result import plain


@dataclass(frozen=True)
class Case:
    """A generated puzzle with its known answers.

    A case is `fair` if it has every property that real Advent of Code inputs guarantee.
    """

    name: str
    puzzle: Puzzle = field(repr=False)
    part1: int
    part2: int | str | None  # a jigsaw's `#` outside monsters, a fold's word, or None for pieces
    layout: Layout | None = field(default=None, repr=False)  # None for a fold
    monsters: int | None = None  # how many were planted
    fair: bool = False

    @property
    def text(self) -> str:
        """The puzzle as a file."""
        return str(self.puzzle)

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {key: plain(getattr(self, key)) for key in ("text", "part1", "part2", "layout")}


def case_name(stem: str, seed: int, **unusual: object) -> str:
    """Such as "jigsaw-4x4-tile-size-6-seed-1". An argument that is None is left out.

    Released names leave out `monsters`, `ambiguous`, `folds` and `colours`, so those stay out.
    """
    words = [f"{key}-{value}" for key, value in unusual.items() if value is not None]
    return "-".join([stem, *words, f"seed-{seed}"]).replace("_", "-")
