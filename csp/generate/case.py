"""A puzzle with its planted answers."""

from dataclasses import dataclass, field
from typing import Any

from csp.base.grid import Layout
from csp.reading import Puzzle
from csp.result import plain


@dataclass(frozen=True)
class Case:
    """A puzzle with its planted answers. It is `fair` if it keeps what real inputs guarantee."""

    name: str
    puzzle: Puzzle = field(repr=False)
    part1: int
    part2: int | str | None
    layout: Layout | None = field(default=None, repr=False)
    monsters: int | None = None
    fair: bool = False

    @property
    def text(self) -> str:
        """The puzzle as a file."""
        return str(self.puzzle)

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {key: plain(getattr(self, key)) for key in ("text", "part1", "part2", "layout")}
