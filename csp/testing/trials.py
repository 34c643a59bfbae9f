"""Hold a program to cases: choose the file's ending, mark what it prints, and shrink a failure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from csp.base.grid import POSES, filled
from csp.base.scenes import Dot
from csp.base.shrinking import shrinking
from csp.base.watch import Watch
from csp.fold.direct import fold_once
from csp.fold.sheet import Sheet
from csp.generate import Case, fold
from csp.generate.catalogue import with_dots
from csp.generate.lifelike import lifelike
from csp.marking import slips
from csp.marking.marker import MISSED, Answers, Marker
from csp.marking.output import numbers_in, said_for, spells, without_noise
from csp.testing.assertion import ENDINGS, marker_for
from csp.testing.programs import Program, Run


class Outcome(NamedTuple):
    case: Case
    text: str
    marker: Marker
    run: Run
    wrong: dict[int, object]  # what it gave, for each part that it has wrong

    @property
    def faults(self) -> list[str]:
        return self.run.faults or self.marker.faults(self.wrong)

    @property
    def slips(self) -> set[tuple[int, str]]:
        """Each with its part, and whatever the number of monsters that were missed."""
        found = (
            (part, x)
            for part, given in self.wrong.items()
            for x in self.marker.slips_for(part, given)
        )
        return {(part, MISSED if MISSED in slip else slip) for part, slip in found}


class Trial:
    def __init__(self, program: Program, parts: Sequence[int]) -> None:
        self.program, self.parts = program, parts
        self.ending: str | None = None
        self.note: str | None = None
        self.earlier: list[tuple[Marker, Answers]] = []

    def outcome(self, case: Case) -> Outcome:
        """The first case chooses the ending: the site's, unless another does better."""
        marker = replace(marker_for(case), earlier=tuple(self.earlier))
        if self.ending is not None:
            return self._outcome(case, marker, self.ending)
        served, tried = "\n" if case.puzzle.kind == "fold" else "\n\n", {}
        for ending in dict.fromkeys([served, *ENDINGS]):
            tried[ending] = outcome = self._outcome(case, marker, ending)
            if not (outcome.run.faults or outcome.wrong):
                break
        self.ending = min(tried, key=lambda x: (bool(tried[x].run.faults), len(tried[x].wrong)))
        if self.ending != served:
            needed, given = ENDINGS[self.ending], ENDINGS[served]
            self.note = f"it needs a file that ends in {needed}; the site's ends in {given}"
        return tried[self.ending]

    def smallest(self, failure: Outcome) -> Outcome:
        """A small input on which it is wrong by the same slip, if one is soon found."""
        watch, wanted = Watch(self.program.seconds), failure.slips
        for case in _smaller(failure.case, wanted) if wanted else ():
            if watch.remaining < 0:
                break
            if len(case.text) < len(failure.text) and wanted & (found := self.outcome(case)).slips:
                return found
        return failure

    def _outcome(self, case: Case, marker: Marker, ending: str) -> Outcome:
        text = case.text.rstrip("\n") + ending
        run = self.program.run(text)
        wrong = {} if run.faults else _wrong_answers(run.output, marker, self.parts)
        self.earlier += [] if run.faults else [(marker, wrong)]
        return Outcome(case, text, marker, run, wrong)


def _wrong_answers(printed: str, marker: Marker, parts: Sequence[int]) -> dict[int, object]:
    """A number if it is plain which one was meant for the part; or else the text."""
    output, wrong = without_noise(printed), dict[int, object]()
    expected = {1: marker.result.part1, 2: marker.result.part2}
    for part in parts:
        text, answer = said_for(part, output), expected[part]
        if part == 2 and marker.puzzle.kind == "fold":
            if not (spells(text, str(answer)) or marker.is_ours(2, printed)):
                wrong[2] = printed if marker.drawing_in(printed) else text.strip(" :=")
            continue
        numbers = numbers_in(text)
        if not any(answer in readings for readings in numbers):
            others = [readings[0] for readings in numbers if expected[3 - part] not in readings]
            if len(others) == len(numbers) == 2 and marker.puzzle.kind != "fold":
                others = [others[part - 1]]  # both are wrong, and in their order
            wrong[part] = others[0] if len(others) == 1 else text.strip(" :=")
    return wrong


def _smaller(case: Case, wanted: set[tuple[int, str]]) -> Iterator[Case]:
    """Cases that may show one of these slips, smallest first."""
    sheet = case.puzzle
    if not isinstance(sheet, Sheet):  # a 6x6 is the least with room for two monsters in a row
        yield from (lifelike(side, side, 0, pose) for side in (3, 6) for pose in POSES)
        return

    def hides_the_slip(dots: tuple[Dot, ...]) -> bool:
        right = len(fold_once(dots, sheet.folds[0]))
        given = slips.count_slips(replace(sheet, dots=dots)) if dots else ()
        return not any(count != right and (1, slip) in wanted for count, slip in given)

    is_of_part_1 = any(part == 1 for part, _ in wanted)
    if is_of_part_1 and (smaller := list(shrinking(tuple(sheet.dots), hides_the_slip))):
        yield with_dots(case, smaller[-1], sheet.folds)
    letters = len(filled(marker_for(case).result.picture or ()))
    for seed in range(4):
        yield fold(str(case.part2), folds=len(sheet.folds), dots=letters + seed, seed=seed)
