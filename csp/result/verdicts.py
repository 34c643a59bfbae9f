"""The report of `verify`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from csp.base.errors import plural
from csp.base.grid import Cell, Mismatch
from csp.result.report import INNER, Report, indented, sentence


@dataclass(frozen=True, kw_only=True, repr=False)
class Verdict(Report):
    """What is wrong with a layout or a picture. A verdict is true only if that is valid."""

    valid: bool = False
    faults: list[str] = field(default_factory=list)  # a message for everything that is wrong
    broken: list[Mismatch] | None = None  # the seams that do not match
    mismatches: int | None = None  # how many seams are broken
    unmet: list[str] | None = None  # the preferences that the layout breaks, which are not faults
    # These are for a picture.
    hint: str | None = None  # which half of the player's program to look at
    monsters: int | None = None
    sightings: list[Cell] | None = None  # the top left of each monster, in the player's picture
    about_monsters: tuple[str, ...] = field(default=(), metadata=INNER)
    subject: Literal["layout", "picture"] = field(default="layout", metadata=INNER)

    def __bool__(self) -> bool:
        return self.valid

    def _gist(self) -> str:
        if self.valid:
            return "valid"
        return plural(len(self.faults), "fault") if self.faults else self.status

    def lines(self) -> Iterator[str]:
        """The lines that the command line prints."""
        if self.valid:
            yield "The layout is valid." if self.subject == "layout" else "The picture is right."
        elif self.faults:
            yield f"The {self.subject} has {plural(len(self.faults), 'fault')}:"
            yield from indented(self.faults)
        else:  # the check did not finish
            yield from self.outcome_lines()
        if self.hint:
            yield sentence(self.hint)
        yield from self.about_monsters
        for preference in self.unmet if self.valid and self.unmet else ():
            yield f"Unmet: {preference}"
