"""Run a user's program on a list of cases for `csp test`, and see what the outcomes show together.

Two things are detected on the way. One is the *ending* (the trailing newlines) that the program's
parser needs, which may differ from the ending that the Advent of Code site serves. The other is
whether the program ignores the input that we give it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from csp.generate import Case
from csp.marking.marker import Answers, Marker
from csp.marking.output import without_asides
from csp.marking.slips import FIGURES, SCANS
from csp.marking.wording import quoted_line, ways_to_get
from csp.testing.answers import Finding, findings, wrong_answers
from csp.testing.crashes import Crash
from csp.testing.expectations import ENDINGS, marker_for, served_ending, with_ending
from csp.testing.programs import Execution, Program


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
    found: dict[int, Finding]  # how we read each part

    @property
    def wrong(self) -> Answers:
        """What the program printed for each wrong part, even if it then crashed."""
        return wrong_answers(self.found)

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
            if choice := self.choice(part):
                lines.append(choice)
        return lines

    def choice(self, part: int) -> str | None:
        """Say which line we took for a part's answer, if we may have taken the wrong one."""
        finding = self.found.get(part)
        if finding is None or finding.chosen_line is None:
            return None
        line = quoted_line(finding.chosen_line, finding.given)
        return f"to find part {part} among its numbers, we took {finding.given} from {line}"

    @property
    def timed_out(self) -> bool:
        return self.crash is not None and self.crash.is_timeout

    @property
    def may_have_been_building(self) -> bool:
        """Whether it timed out, other than by reading its input and hanging in silence."""
        if self.crash is None or not self.crash.is_timeout:
            return False
        return bool(self.crash.last_output) or not self.execution.has_read_stdin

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


class Trial:
    """One program's run through the cases, and what we have learnt about the program so far."""

    def __init__(self, program: Program, parts: Sequence[int], cases: Sequence[Case]) -> None:
        self.program = program
        self.parts = parts
        self.cases = cases
        self.ignores_input = False
        self.is_too_slow = False  # whether the first case timed out
        self.note: str | None = None  # set if the program needs an ending other than the site's
        self._site_ending = served_ending(cases[0])
        self._other_endings = [ending for ending in ENDINGS if ending != self._site_ending]
        self._ending = self._site_ending
        self._is_ending_settled = False
        self._may_build = True  # a program may refuse one ending before it starts on a slow build

    def outcomes(self) -> Iterator[Outcome]:
        """Yield each case's outcome. Stop early if the program is too slow or ignores its input."""
        may_ignore_input = True
        for case in self.cases:
            is_first = case is self.cases[0]
            outcome = self._run(case, marker_for(case), self._ending)
            if is_first and outcome.may_have_been_building:  # another run would only build again
                self.is_too_slow = True
                yield outcome
                return
            if may_ignore_input and outcome.says_how_it_failed:
                if self._does_the_same_on_any_input(outcome):
                    self.ignores_input = True
                    yield outcome
                    return
                may_ignore_input = False
            if not self._is_ending_settled:
                outcome = self._with_best_ending(outcome)
            self.is_too_slow = is_first and outcome.timed_out
            self._may_build = False
            yield outcome
            if self.is_too_slow:
                return

    def outcome(self, case: Case) -> Outcome:
        """Run one case, with the ending that has done best so far."""
        return self._run(case, marker_for(case), self._ending)

    def _run(self, case: Case, marker: Marker, ending: str) -> Outcome:
        text = with_ending(case, ending)
        execution = self._execute(text)
        return Outcome(case, text, marker, execution, self._findings(execution, marker))

    def _execute(self, text: str | None) -> Execution:
        execution = self.program.run(text, self._may_build)
        if execution.crash and execution.crash.is_timeout:  # one long wait is enough
            self._may_build = False
        return execution

    def _findings(self, execution: Execution, marker: Marker) -> dict[int, Finding]:
        stderr = "" if execution.crash else execution.stderr  # a stack trace holds no answers
        return findings(execution.stdout, stderr, marker, self.parts)

    def _with_best_ending(self, first_try: Outcome) -> Outcome:
        """If the first try failed, try the other endings. Keep the ending that gets furthest."""
        case, marker = first_try.case, first_try.marker
        tried = {self._ending: first_try}
        for ending in ENDINGS:
            if ending not in tried and not any(each.passed for each in tried.values()):
                tried[ending] = self._run(case, marker, ending)

        self._ending = max(tried, key=lambda ending: tried[ending].progress)
        best = tried[self._ending]
        self.note = self._note_on_ending(best)
        # If the crashes differ, our choice of ending is a guess, so the next case tries again. The
        # exception is a program that we had to stop, since every further try could be as slow.
        crashes = {each.crash.signature for each in tried.values() if each.crash}
        is_a_guess = best.crash is not None and len(crashes) > 1
        self._is_ending_settled = best.was_stopped or not is_a_guess
        return best

    def _note_on_ending(self, best: Outcome) -> str | None:
        if self._ending == self._site_ending:
            return None
        verb = "gets furthest with" if best.crash else "needs"
        chosen, served = ENDINGS[self._ending], ENDINGS[self._site_ending]
        return f"it {verb} a file that ends in {chosen}; the site's ends in {served}"

    def _does_the_same_on_any_input(self, failure: Outcome) -> bool:
        """Whether the program fails identically on another case, and with no input at all."""
        if failure.execution.has_read_stdin:
            return False
        other_case = next(case for case in self.cases if case is not failure.case)
        # Change the ending too, since a parser may fail on the site's ending in every case.
        texts = [with_ending(other_case, ending) for ending in self._other_endings]
        original = self._behaviour(failure.execution, failure.marker)
        for text in [*texts, None]:
            if self._behaviour(self._execute(text), failure.marker) != original:
                return False
        return True

    def _behaviour(self, execution: Execution, marker: Marker) -> tuple[str, str | None]:
        """Give the wrong answers and the crash, without timings, so that runs can be compared."""
        answers = without_asides(str(wrong_answers(self._findings(execution, marker))))
        return answers, execution.crash.signature if execution.crash else None


# What several outcomes show together.


def choices(outcomes: Sequence[Outcome]) -> list[str]:
    """For each part, show the first time that it passed on one of several numbers."""
    first: dict[int, str] = {}
    for outcome in outcomes:
        for part, finding in outcome.found.items():
            if finding.is_right and not outcome.crash and (choice := outcome.choice(part)):
                first.setdefault(part, f"in {outcome.case.name}, {choice}")
    return list(first.values())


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
            if cases > 1 and slip not in FIGURES:
                likely.append(f"{slip} ({cases} cases bear this out)")
            elif slip not in SCANS:
                merely_possible.append(slip)
        if likely:
            lines.append(f"part {part}, likely slip: {likely[0]}")
            lines += [f"part {part}, or else: {slip}" for slip in likely[1:]]
        else:
            lines += [f"part {part}, {way}" for way in ways_to_get(merely_possible)]
    return lines
