"""`Result`, the report of a solve, for jigsaws and for folds, and the text that it prints."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from shutil import get_terminal_size
from typing import Any, TypedDict

from csp.base.errors import InputError, plural
from csp.base.grid import Cell, Mismatch, Placement
from csp.base.scenes import Mosaic
from csp.base.signals import uninterrupted
from csp.draw import terminal
from csp.result.report import INNER, Check, Report, indented

_CHECKS = {
    "agrees": "{checker} agrees",
    "other-layout": "{checker} finds another valid layout",
    "stuck": "the layout is verified; {checker} could not finish",
    "skipped": "skipped",
    "disagrees": "FAILED",
}


class DeadEnd(TypedDict):
    """Where the greedy solver got stuck, and why."""

    laid: list[list[Placement | None]]  # the partial layout, with None in each empty cell
    cell: Cell  # the cell that greedy could not fill
    mistake: Cell | None  # the first cell whose placement leads to no layout
    instead: Placement | None  # what a valid layout has in the cell `mistake`


@dataclass(frozen=True, kw_only=True, repr=False)
class Result(Report):
    """A puzzle's answers with their evidence. Jupyter shows its text and its picture."""

    check: Check = "skipped"
    checker: str | None = None  # the solver that made the cross-check
    part1: int | None = None
    part2: int | str | None = None
    picture: list[str] | None = None  # the joined tiles, or the folded sheet
    unique: bool | None = None  # whether it is the only layout up to symmetry; None if unknown
    monsters: int | None = None
    corners: list[int] | None = None  # the corner tiles' ids
    sightings: list[Cell] | None = None
    filled: int | None = None  # how many `#` the picture has
    dots: list[int] | None = None  # how many dots are left after each fold
    mismatches: int | None = None  # how many seams are broken
    bound: int | None = None  # a proved lower bound on `mismatches`
    broken: list[Mismatch] | None = None
    unmet: list[str] | None = None  # the preferences that the layout breaks
    optimal: bool | None = None  # under goals, whether the layout is proved best
    objective: float | None = None
    objective_bound: float | None = None
    link: str | None = None  # a URL that shows a layout of pieces in a web viewer
    mine: dict[str, Any] | None = None  # the verdict on the user's answers, given by `--mine`
    dead_end: DeadEnd | None = None
    variant: str | None = None  # in a comparison, the label of this run's options
    seed: int | None = None  # in a comparison, this run's seed

    series: tuple[str, str] | None = field(default=None, metadata=INNER)  # see `comparison.Run`
    terms: str | None = field(default=None, metadata=INNER)  # what made a comparison's terms equal
    fault: str | None = field(default=None, metadata=INNER)  # how a compared run fails, in brief
    remarks: Sequence[str] = field(default=(), metadata=INNER)  # `mine`, as sentences
    is_partly_folded: bool = field(default=False, metadata=INNER)  # whether `--folds` was given
    seeks_monsters: bool = field(default=False, metadata=INNER)  # whether monsters were maximised
    merit: tuple[float, ...] = field(default=(), compare=False, metadata=INNER)  # `Problem.merit`
    # Gives the value of a CP-SAT expression in the solution.
    evaluate: Callable[[Any], Any] | None = field(default=None, compare=False, metadata=INNER)

    def value(self, expression: Any) -> Any:
        """The value of an `expression` of the model, in the layout that this result gives."""
        if not self.has_answers:
            raise InputError(f"the status is {self.status}, so there is no layout to give a value")
        if self.evaluate is None:
            raise InputError("only a csp.Model or own constraints, without best, have expressions")
        return self.evaluate(expression)

    @property
    def has_answers(self) -> bool:
        """Whether there are answers, and no check has contradicted them."""
        return self.part1 is not None and self.status != "disagreement"

    def _repr_png_(self) -> bytes | None:
        if self.scene is None:
            return None
        with uninterrupted():
            from csp.draw.images import png  # imported late, since it loads Pillow

        return png(self.scene)

    def _repr_html_(self) -> str:
        """Jupyter shows only one form of an object, so this one has both text and picture."""
        with uninterrupted():
            from csp.draw.images import web_page  # imported late, since it loads Pillow

        return web_page(self._notebook_text(), self.scene)

    def _gist(self) -> str:
        if not self.has_answers:
            return self.status
        if self.part2 is None:
            return f"{self.status}, part 1 is {self.part1}"
        return f"{self.status}, part 1 is {self.part1}, part 2 is {self.part2}"

    def lines(self) -> Iterator[str]:
        """The lines that the command line prints."""
        yield from self.answer_lines()
        yield from self.pieces_lines()

    def answer_lines(self) -> Iterator[str]:
        """All of `lines` except the drawing of the board of coloured pieces."""
        if self.has_answers:
            yield from self._fold_lines() if self.puzzle == "fold" else self._layout_lines()
        yield from self.outcome_lines()
        if self.solver:
            yield from self._setting_lines()
            yield from self._check_lines()
        yield from self.mine_lines()

    def _check_lines(self) -> Iterator[str]:
        if self.model_is_too_weak or self.dead_end is not None:
            return
        if self.check == "stuck" and not self.has_answers:  # that line says a layout is verified
            return
        # The run of a user's function has no `checker`: its answers are compared with ours.
        checker = self.checker or "our own solve"
        yield f"Check: {_CHECKS[self.check].format(checker=checker)}"

    def pieces_lines(self) -> Iterator[str]:
        """The board of coloured pieces, if it fits the screen."""
        if not self.has_answers or not isinstance(self.scene, Mosaic):
            return
        unlimited = terminal.Console(width=sys.maxsize, colour=False, blocks=False)
        lines = terminal.show(self.scene, unlimited)
        if max(map(len, lines)) <= get_terminal_size().columns:
            yield from ["", *lines]
        else:
            yield "The board is wider than the screen; --show draws it."

    def mine_lines(self) -> Iterator[str]:
        """The verdict on the answers that the user gave with `--mine`."""
        return (f"Your answer: {remark}." for remark in self.remarks)

    def _fold_lines(self) -> Iterator[str]:
        yield f"Part 1: {self.part1}"
        picture = self.picture or []
        # If the last fold spells no word, the picture is part 2, and is printed however wide it is.
        picture_is_the_answer = self.part2 is None and not self.is_partly_folded
        if not picture:
            yield f"Part 2: {'; '.join(self.reasons)}"
        elif len(picture[0]) > get_terminal_size().columns and not picture_is_the_answer:
            described = f"a picture {len(picture[0]):,} wide, which --part 2 prints"
            yield f"Part 2: {self.part2 or described}"
        else:
            yield f"Part 2: {self.part2 or 'the picture below'}"
            yield from picture
        yield f"Dots after each fold: {' '.join(map(str, self.dots or ()))}"

    def _layout_lines(self) -> Iterator[str]:
        yield f"Part 1: {self.part1}"
        if self.part2 is not None:
            yield f"Part 2: {self.part2}"
        yield f"Corners: {' '.join(map(str, self.corners or ()))}"
        if self.sightings is not None:
            yield f"Monsters: {self.monsters}, in a picture with {self.filled} #"
        yield from self._goal_lines()
        if isinstance(self.scene, Mosaic):
            matched = self.scene.seams - (self.mismatches or 0)
            yield f"Score: {matched:,} of {plural(self.scene.seams, 'seam')} matched"
        if self.mismatches:
            proof = f"not proved fewest (lower bound {self.bound or 0})"
            if self.bound == self.mismatches:
                proof = "the fewest possible"
            yield f"Mismatched seams: {self.mismatches}, {proof}"
            yield from indented(self.broken or ())
        if self.link:
            yield f"Link: {self.link}"

    def _goal_lines(self) -> Iterator[str]:
        proof = "proved best" if self.optimal else "not proved best"
        if self.unmet:
            yield f"Unmet preferences, {proof}:"
            yield from indented(self.unmet)
        elif self.unmet is not None:
            yield "Every preference is kept."
        if self.seeks_monsters:
            yield f"Most monsters: {proof}"
        if self.objective is None:
            return
        line = f"Objective: {_number(self.objective)}, {proof}"
        if self.objective_bound is not None and not self.optimal:
            gap = abs(self.objective_bound - self.objective)
            line += f" (bound {_number(self.objective_bound)}, gap {_number(gap)})"
        yield line


def _number(value: float) -> str:
    """Format an integer in full, and a float to 15 digits, which hides rounding error."""
    return str(value) if isinstance(value, int) else f"{value:.15g}"
