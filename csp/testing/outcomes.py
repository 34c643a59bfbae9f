"""How a program did on a case, and what several such outcomes show together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from csp.generate import Case
from csp.marking.marker import Answers, Marker
from csp.marking.wording import ways_to_get
from csp.testing.crashes import Crash
from csp.testing.programs import Execution


class _Reach(NamedTuple):
    """How far an execution got. Greater is further, and an earlier field counts for more."""

    passed: bool
    answered: bool  # it ended well, and printed something
    was_stopped: bool  # it was still at work, and so had got past reading its input
    minus_wrong_parts: int
    lines_before_crash: int
    lateness_of_crash: tuple[bool, list[int]]


@dataclass(frozen=True)
class Outcome:
    """One execution of a program on a case, marked."""

    case: Case
    text: str  # of the file that it was given
    marker: Marker
    execution: Execution
    wrong: Answers  # what it printed for each part that is not right, even if it then crashed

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
        """Two time-outs look alike whatever their causes, and so do two silent crashes."""
        return bool(self.crash.message) if self.crash else bool(self.wrong)

    @property
    def progress(self) -> _Reach:
        printed = self.execution.stdout + ("" if self.crash else self.execution.stderr)
        return _Reach(
            passed=self.passed,
            answered=self.crash is None and bool(printed.strip()),
            was_stopped=self.was_stopped,
            minus_wrong_parts=-len(self.wrong),
            lines_before_crash=printed.count("\n") if self.crash else 0,
            lateness_of_crash=self.crash.lateness if self.crash else (False, []),
        )

    def slips(self, part: int) -> list[str]:
        """The slips that give its wrong answer to a part."""
        if self.crash or part not in self.wrong:
            return []
        return self.marker.slips_for(part, self.wrong[part])

    def repeats(self, earlier: "Outcome") -> bool:
        """Whether this failure adds nothing to an earlier one.

        Each unfair case tries a different thing, so a wrong answer there covers no later one.
        """
        if self.crash and earlier.crash:
            return self.crash.gist == earlier.crash.gist
        if self.crash or earlier.crash:
            return False
        return earlier.case.fair and self.wrong.keys() <= earlier.wrong.keys()


def grouped_failures(outcomes: Sequence[Outcome]) -> list[list[Outcome]]:
    """Each failure that is new, followed by those that repeat it."""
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
    """The slips that give a failure's wrong answer, and that no fair case speaks against."""
    witnesses = [each for each in outcomes if each.case.fair and each.crash is None]

    def is_ruled_out(slip: str) -> bool:
        return any(each.marker.rules_out(slip, part, each.wrong) for each in witnesses)

    return [slip for slip in failure.slips(part) if not is_ruled_out(slip)]


def slip_lines(failure: Outcome, outcomes: Sequence[Outcome]) -> list[str]:
    """A slip is called likely only if it gives the wrong answer in several fair cases."""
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
