"""`csp test`: run a user's program on the test cases through `csp.testing`, and print the report.

A case is "fair" if it could be a real Advent of Code input. A "slip" is a well-known mistake that
would give a certain wrong answer; see `csp.marking.slips`.
"""

import os
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import click

from csp.base.errors import plural
from csp.base.signals import STOPPING, TYPED, handling, uninterrupted
from csp.cli import flags as shared
from csp.cli.console import complain, say, say_json
from csp.generate.catalogue import cases
from csp.marking.wording import pointer_to_verify
from csp.options import seconds
from csp.result.report import sentence
from csp.testing.backup import Backup
from csp.testing.expectations import UNLIKE_REAL_INPUTS, checkpoint_lines
from csp.testing.launch import launch_here, launch_in_copy
from csp.testing.programs import Program
from csp.testing.project import Project
from csp.testing.shrinking import smallest_failure
from csp.testing.trials import Outcome, Trial, choices, grouped_failures, slip_lines

_INDENT = " " * len("FAIL  ")
_MOST_FOLDERS_NAMED = 3
_SECONDS = 10
_FIRST_SECONDS = 60  # a first build of a small Rust or Go program can take over 10 s


@click.command()
@click.argument("kind", type=click.Choice(["jigsaw", "fold"]))
@click.argument("command", metavar="-- COMMAND...", nargs=-1, required=True)
@click.option(
    "--all", "with_unfair", is_flag=True, help="Also the cases that real inputs never are."
)
@click.option("--as", "fixed_file", metavar="NAME", help="The fixed file that your program opens.")
@click.option("--part", type=click.Choice(["1", "2"]), help="Ask for that part alone.")
@click.option(
    "--time-limit",
    type=float,
    metavar="SECONDS",
    help=f"Default: {_SECONDS} a case, and {_FIRST_SECONDS} for the first.",
)
@shared.as_json
def test(
    kind: str,
    command: tuple[str, ...],
    with_unfair: bool,
    fixed_file: str | None,
    part: str | None,
    time_limit: float | None,
    as_json: bool,
) -> int:
    """Run your own program on cases built to find its bug.

    In COMMAND, {} stands for the input file. Without it, the input is standard input.
    With --as, the program runs in a temporary copy of your project.

    \b
    Examples:
      csp test jigsaw -- python day20.py {}
      csp test fold --as input.txt --part 1 -- ./day13
    """
    parts = [int(part)] if part else [1, 2]
    limits = (_SECONDS, _FIRST_SECONDS) if time_limit is None else (seconds(time_limit),) * 2
    chosen = [case for case in cases(kind) if case.fair or with_unfair]
    project = Project()
    with _scratch_folder() as scratch:
        if fixed_file is None:
            launch = launch_here(command, project, scratch)
        else:
            launch = launch_in_copy(command, fixed_file, project, scratch)
        trial = Trial(Program(launch, *limits), parts, chosen)
        with _keeping_what_changes(Backup(project, launch.named), as_json):
            if as_json:
                outcomes = _report_as_json(trial)
            else:
                outcomes = _report_as_text(trial, shows_fairness=with_unfair)
                harder = len(cases(kind)) - len(chosen)
                if harder and all(outcome.passed for outcome in outcomes):
                    say([f"--all adds {harder} harder cases, which are unlike any real input."])
    return 0 if all(outcome.passed for outcome in outcomes) else 1


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """Make a temporary folder. Inside the block, a fatal signal raises an exception instead.

    The exception unwinds the stack, which kills the user's program and removes the folder.
    """

    def leave(number: int, _: object) -> None:
        if number in TYPED:
            raise KeyboardInterrupt
        raise click.exceptions.Exit(128 + number)  # the shell's exit status for a signal

    fatal = [number for number in STOPPING if signal.getsignal(number) is signal.SIG_DFL]
    with handling(fatal, leave), TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@contextmanager
def _keeping_what_changes(backup: Backup, as_json: bool) -> Iterator[None]:
    """However the block ends, the output ends with the user's files that have changed."""
    try:
        backup.fill()
        if backup.incomplete:
            complain(
                "warning: your project is too large for us to keep a copy of it all, so if your "
                f"program overwrites a file, it may be lost; we lack {_some_of(backup.incomplete)}"
            )
        yield
    finally:
        with uninterrupted():
            lines = backup.keep_what_changed()
            if not as_json:
                with suppress(OSError):  # if stdout is closed, stderr must serve
                    say(lines)
                    lines = []
            for line in lines:
                complain(line)


class _SavedInputs:
    """A folder for the failing inputs. It is created on first use, and kept after we exit."""

    @cached_property
    def _folder(self) -> Path:
        return Path(mkdtemp(prefix="csp-test-"))

    def save(self, name: str, outcome: Outcome) -> Path:
        path = self._folder / f"{name}.txt"
        path.write_bytes(outcome.text.encode())
        return path


def _report_as_json(trial: Trial) -> list[Outcome]:
    outcomes = list(trial.outcomes())
    saved = _SavedInputs()
    to_verify = _first_wrong_roughness(trial, outcomes)
    for outcome in outcomes:
        row = {
            "case": outcome.case.name,
            "fair": outcome.case.fair,
            "passed": outcome.passed,
            "hint": None,
            "note": "; ".join(_notes(trial, outcomes)) or None,
            "expected": outcome.marker.checkpoints(),
        }
        if not outcome.passed:
            causes = [] if trial.ignores_input else slip_lines(outcome, outcomes)
            path = str(saved.save(outcome.case.name, outcome))
            if outcome is to_verify:
                causes.append(pointer_to_verify(path))
            row["hint"] = "\n".join([*outcome.facts, *causes, *_advice(trial, [outcome])])
            row["input"] = path
        say_json(row)
    return outcomes


def _report_as_text(trial: Trial, shows_fairness: bool) -> list[Outcome]:
    """Print each pass and each new kind of failure as it happens, and then a summary."""
    outcomes: list[Outcome] = []
    for outcome in trial.outcomes():
        outcomes.append(outcome)
        is_new_failure = any(group[0] is outcome for group in grouped_failures(outcomes))
        if outcome.passed:
            say([f"pass  {outcome.case.name}"])
        elif trial.ignores_input:  # every other case would fail in the same way
            say(_failure_lines(outcome, context=[]))
            say(_advice(trial, outcomes))
            return outcomes
        elif is_new_failure:
            say(_failure_lines(outcome, _context_lines(outcome, shows_fairness)))

    failures = [outcome for outcome in outcomes if not outcome.passed]
    say([f"{len(outcomes) - len(failures)} of {plural(len(outcomes), 'case')} passed."])
    for group in grouped_failures(outcomes):
        say(_group_lines(group, outcomes))
    say(f"Note: {note}." for note in _notes(trial, outcomes))
    say(_advice(trial, failures))
    if failures:
        saved = _SavedInputs()
        for failure in failures:
            saved.save(failure.case.name, failure)
        smallest = smallest_failure(trial, failures, outcomes)
        say([f"The smallest failing input: {saved.save('smallest', smallest)}"])
        is_one_of_the_cases = any(smallest is failure for failure in failures)
        if not is_one_of_the_cases:  # it is a new input, so say how the program fails on it
            say(_indented(smallest.facts))
        if to_verify := _first_wrong_roughness(trial, outcomes):
            path = saved.save(to_verify.case.name, to_verify)
            say([sentence(pointer_to_verify(str(path)))])
    return outcomes


def _notes(trial: Trial, outcomes: Sequence[Outcome]) -> list[str]:
    return [trial.note, *choices(outcomes)] if trial.note else choices(outcomes)


def _first_wrong_roughness(trial: Trial, outcomes: Sequence[Outcome]) -> Outcome | None:
    """Find the first case in which the program gave a wrong part 2 of a jigsaw."""
    if trial.ignores_input or trial.cases[0].puzzle.kind != "jigsaw":
        return None
    for outcome in outcomes:
        if not outcome.crash and isinstance(outcome.wrong.get(2), int):
            return outcome
    return None


def _failure_lines(failure: Outcome, context: list[str]) -> list[str]:
    headline, *details = failure.facts
    return [f"FAIL  {failure.case.name}: {headline}", *_indented(details + context)]


def _context_lines(failure: Outcome, shows_fairness: bool) -> list[str]:
    """Give the expected intermediate values and, if asked, say whether the case is fair."""
    lines = [] if failure.crash else checkpoint_lines(failure.marker)
    if shows_fairness:
        lines.append("a real input could show this" if failure.case.fair else UNLIKE_REAL_INPUTS)
    return lines


def _group_lines(group: list[Outcome], outcomes: Sequence[Outcome]) -> list[str]:
    """Say how many cases failed like the group's first, and which slips may be the cause."""
    first, *repeats = group
    slips = _indented(slip_lines(first, outcomes))
    if not repeats:
        return [f"About {first.case.name}:", *slips] if slips else []
    count = f"{plural(len(repeats), 'more case')} failed like {first.case.name}"
    if first.case.fair:
        return [f"{count}.", *slips]
    # Each unfair case tests something different, so the names are worth listing.
    names = ", ".join(repeat.case.name for repeat in repeats)
    return [f"{count}: {names}.", *slips]


def _advice(trial: Trial, failures: Sequence[Outcome]) -> list[str]:
    """Give hints for failures that may come from how the program was launched."""
    copy = trial.program.launch.copy  # the copy of the project that `--as` makes, or None
    # A `crash` also records that we stopped the program, as at the time limit. That does not count.
    has_crashed = any(failure.crash and not failure.was_stopped for failure in failures)
    lines = []
    if trial.is_too_slow:
        lines.append("The first case ran out of time, so the other cases were not run.")
    if trial.ignores_input:
        lines.append(
            "It does the same with another input, and with none at all, "
            "so the other cases were not run."
        )
        if copy is None:
            lines.append(
                "If it opens a fixed file, give --as NAME. "
                "If it takes a path, write {} in the command."
            )
        elif not has_crashed:
            lines.append(
                "It seems to read some other file than the one that --as names, "
                "such as your real input by an absolute path, or a copy that it has saved."
            )
    if copy is not None and has_crashed:
        lacking = f", which lacks {_some_of(copy.incomplete)}" if copy.incomplete else ""
        lines.append(f"It ran in a copy of {copy.root}{lacking}.")
        if trial.ignores_input and not copy.environments:
            lines.append(
                "If it needs a virtual environment, activate that before you run csp test."
            )
    return lines


def _some_of(folders: Sequence[Path]) -> str:
    names = [os.path.relpath(folder) for folder in folders[:_MOST_FOLDERS_NAMED]]
    if len(folders) > len(names):
        names.append(f"and {plural(len(folders) - len(names), 'more folder')}")
    return f"some or all of: {', '.join(names)}"


def _indented(lines: Sequence[str]) -> list[str]:
    return [_INDENT + line for line in lines]
