"""How a program did on a case, and what several such outcomes show together.

A "slip" is a known mistake that gives a certain wrong answer; see `csp.marking.slips`. A "fair"
case could be a real Advent of Code input.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from csp.generate import Case
from csp.marking.marker import Answers, Marker
from csp.marking.wording import ways_to_get
from csp.testing.crashes import Crash
from csp.testing.programs import Execution


class _Progress(NamedTuple):
    """A sort key for how far an execution got. `Trial` uses it to choose the file's ending."""

    passed: bool
    answered: bool  # the program did not crash, and printed something
    was_stopped: bool  # we killed it, so it had presumably got past parsing its input
    minus_wrong_parts: int  # negated, so that fewer wrong parts sort higher
    lines_before_crash: int
    lateness_of_crash: tuple[bool, list[int]]  # see `Crash.lateness`


@dataclass(frozen=True)
class Outcome:
    """One execution of a program on a case, with its answers checked."""

    case: Case
    text: str  # the input that the program was given
    marker: Marker
    execution: Execution
    wrong: Answers  # what the program printed for each wrong part, even if it then crashed

    @property
    def crash(self) -> Crash | None:
        return self.execution.crash

    @property
    def passed(self) -> bool:
        return self.crash is None and not self.wrong

    @property
    def facts(self) -> list[str]:
        """What went wrong, with no guess at the cause."""
        if self.crash:
            return self.crash.lines
        lines = []
        for part, answer in self.wrong.items():
            lines += self.marker.facts(part, answer)
        return lines

    @property
    def was_stopped(self) -> bool:
        return self.crash is not None and self.crash.was_stopped

    @property
    def says_how_it_failed(self) -> bool:
        """Whether there is a wrong answer or an error message, unlike in a silent timeout."""
        return bool(self.crash.message) if self.crash else bool(self.wrong)

    @property
    def progress(self) -> _Progress:
        stderr = "" if self.crash else self.execution.stderr  # a stack trace is no progress
        printed = self.execution.stdout + stderr
        return _Progress(
            passed=self.passed,
            answered=self.crash is None and bool(printed.strip()),
            was_stopped=self.was_stopped,
            minus_wrong_parts=-len(self.wrong),
            lines_before_crash=printed.count("\n") if self.crash else 0,
            lateness_of_crash=self.crash.lateness if self.crash else (False, []),
        )

    def slips(self, part: int) -> list[str]:
        """List the slips that give the program's wrong answer to a part."""
        if self.crash or part not in self.wrong:
            return []
        return self.marker.slips_for(part, self.wrong[part])

    def repeats(self, earlier: "Outcome") -> bool:
        """Whether this failure adds nothing to an earlier one.

        A crash repeats the same crash. Wrong answers repeat a fair case that had those parts wrong.
        The earlier case must be fair, since each unfair case tests something different.
        """
        if self.crash and earlier.crash:
            return self.crash.signature == earlier.crash.signature
        if self.crash or earlier.crash:
            return False
        return earlier.case.fair and self.wrong.keys() <= earlier.wrong.keys()


def grouped_failures(outcomes: Sequence[Outcome]) -> list[list[Outcome]]:
    """Group the failures. Each group is a new failure, followed by the failures that repeat it."""
    groups: list[list[Outcome]] = []
    for outcome in outcomes:
        if outcome.passed:
            continue
        repeated = [group for group in groups if outcome.repeats(group[0])]
        if repeated:
            repeated[0].append(outcome)
        else:
            groups.append([outcome])
    return groups


def standing_slips(failure: Outcome, part: int, outcomes: Sequence[Outcome]) -> list[str]:
    """List the slips that give a failure's wrong answer, and that no fair case rules out."""
    witnesses = [outcome for outcome in outcomes if outcome.case.fair and outcome.crash is None]

    def is_ruled_out(slip: str) -> bool:
        return any(outcome.marker.rules_out(slip, part, outcome.wrong) for outcome in witnesses)

    return [slip for slip in failure.slips(part) if not is_ruled_out(slip)]


def slip_lines(failure: Outcome, outcomes: Sequence[Outcome]) -> list[str]:
    """Describe a failure's possible slips. A slip is "likely" if it explains several fair cases."""
    fair = [outcome for outcome in outcomes if outcome.case.fair]
    lines = []
    for part in failure.wrong:
        likely = []
        merely_possible = []
        for slip in standing_slips(failure, part, outcomes):
            cases = sum(slip in outcome.slips(part) for outcome in fair)
            if cases > 1:
                likely.append(f"{slip} ({cases} cases bear this out)")
            else:
                merely_possible.append(slip)
        if likely:
            lines.append(f"part {part}, likely slip: {likely[0]}")
            lines += [f"part {part}, or else: {slip}" for slip in likely[1:]]
        else:
            lines += [f"part {part}, {way}" for way in ways_to_get(merely_possible)]
    return lines
