"""The report of `verify`."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from csp.base.errors import plural
from csp.base.grid import Mismatch
from csp.result.report import Report, indented


@dataclass(frozen=True, kw_only=True, repr=False)
class Verdict(Report):
    """What is wrong with a layout. As a Boolean, a verdict is true only if the layout is valid."""

    valid: bool = False
    faults: list[str] = field(default_factory=list)  # a message for everything that is wrong
    broken: list[Mismatch] | None = None  # the seams that do not match
    mismatches: int | None = None  # how many seams are broken
    unmet: list[str] | None = None  # the preferences that the layout breaks, which are not faults

    def __bool__(self) -> bool:
        return self.valid

    def _gist(self) -> str:
        if self.valid:
            return "valid"
        return plural(len(self.faults), "fault") if self.faults else self.status

    def lines(self) -> Iterator[str]:
        """The lines that the command line prints."""
        if self.valid:
            yield "The layout is valid."
            for preference in self.unmet or ():
                yield f"Unmet: {preference}"
        elif self.faults:
            yield f"The layout has {plural(len(self.faults), 'fault')}:"
            yield from indented(self.faults)
        else:  # the check did not finish
            yield from self.outcome_lines()
