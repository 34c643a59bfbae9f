"""The reports of `count` and `possible`, the jobs that ask about all of a puzzle's layouts."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass

from csp.base.columns import table
from csp.base.errors import plural
from csp.base.grid import Cell, Layout, by_cell
from csp.draw import terminal
from csp.result.report import Check, Report

_CHECKS = {
    "agrees": "{checker} agrees",
    "stuck": "each layout is verified; {checker} could not finish",
    "disagrees": "FAILED",
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Tally(Report):
    """The base of `Count` and `Possible`. Unless `complete`, some layouts may have been missed."""

    complete: bool = False
    check: Check = "skipped"
    checker: str | None = None

    def _closing_lines(self) -> Iterator[str]:
        yield from self.outcome_lines()
        if self.solver:
            yield from self._setting_lines()
        if self.check in _CHECKS:
            yield f"Check: {_CHECKS[self.check].format(checker=self.checker)}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Count(Tally):
    """How many layouts obey the rules. Unless `complete`, there may be more."""

    total: int = 0  # all the layouts
    distinct: int = 0  # layouts that differ by more than turning or flipping the board
    essential: int = 0  # distinct layouts that also differ by more than swapping twins
    layouts: list[Layout] | None = None  # the layouts themselves, if a list was asked for

    def has_more_than(self, other: "Count") -> bool:
        """Whether this report counts more layouts than `other`."""
        return self.total > other.total

    def _gist(self) -> str:
        if self.status in ("disagreement", "error"):
            return self.status
        return f"{self._at_least}{plural(self.total, 'layout')}"

    @property
    def _at_least(self) -> str:
        return "" if self.complete else "at least "

    def lines(self) -> Iterator[str]:
        """The lines that the command line prints."""
        has_count = bool(self.solver) and self.status != "disagreement"
        # A `cause` says how the file seems miscopied. A count of 0 would only distract from it.
        if has_count and not self.cause:
            yield f"Total: {self._at_least}{self.total}"
            yield f"Distinct: {self._at_least}{self.distinct}"
            if self.essential != self.distinct:
                essential = f"{self._at_least}{self.essential}"
                yield f"Essential: {essential}, if identical tiles are not told apart"
            yield f"Complete: {'yes' if self.complete else 'no, the count is incomplete'}"
        yield from self._closing_lines()
        unlimited = terminal.Console(width=sys.maxsize, colour=False, blocks=False)
        for number, layout in enumerate(self.layouts or (), 1):
            yield from ["", f"Layout {number}:", *terminal.layout_grid(layout, unlimited)]


@dataclass(frozen=True, kw_only=True, repr=False)
class Possible(Tally):
    """The tiles that can lie in each cell. Unless `complete`, there may be more."""

    tiles: list[list[list[int]]] | None = None  # `tiles[row][col]` holds the sorted ids
    hint: str | None = None  # suggests a pin that would leave one tile in each cell

    def has_more_than(self, other: "Possible") -> bool:
        """Whether this report has some tile in a cell where `other` lacks it."""
        theirs = by_cell(other.tiles or [])
        return any(set(tiles) - set(theirs.get(cell, ())) for cell, tiles in self._by_cell.items())

    @property
    def _by_cell(self) -> dict[Cell, list[int]]:
        return by_cell(self.tiles or [])

    def _gist(self) -> str:
        return f"{self._forced} forced" if self.status == "solved" else self.status

    @property
    def _forced(self) -> str:
        """How many cells have only one possible tile, in the form "3 of 9 cells"."""
        forced = sum(len(tiles) == 1 for tiles in self._by_cell.values())
        return f"{forced:,} of {plural(len(self._by_cell), 'cell')}"

    def lines(self) -> Iterator[str]:
        """The lines that the command line prints."""
        if self.tiles and self.status not in ("infeasible", "disagreement"):
            yield from table([[self._in_brief(tiles) for tiles in row] for row in self.tiles])
            if self.complete:
                yield f"Forced: {self._forced}"
            for (row, col), tiles in self._by_cell.items():
                listed = " ".join(map(str, tiles))
                if not self.complete:
                    yield f"  {row},{col}: {listed} ..."
                elif len(tiles) > 1:
                    yield f"  {row},{col}: {listed}"
        if self.hint:
            yield f"Hint: {self.hint}"
        yield from self._closing_lines()

    def _in_brief(self, tiles: list[int]) -> str:
        """The tile that is forced in a cell, or how many can lie there."""
        if not self.complete:
            return f"({len(tiles)}+)"
        return str(tiles[0]) if len(tiles) == 1 else f"({len(tiles)})"
