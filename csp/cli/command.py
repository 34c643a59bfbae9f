"""What the puzzle commands share: run one file's job, print its report, and give an exit status.

A command calls `Command.attempt`, which turns bad input, a timeout or Ctrl-C into a report, and
then passes that report to `Command.deliver`.
"""

import re
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from dataclasses import replace
from functools import cached_property, partial
from types import ModuleType
from typing import TypeVar, cast

from csp.base.errors import InputError
from csp.base.usercode import importing_beside, run_file
from csp.base.watch import OutOfTime, Watch
from csp.cli.console import complain, progress, say, say_json
from csp.cli.flags import Flags, keywords_from
from csp.cli.stats import stats_lines
from csp.options import Options, checked
from csp.reading import Puzzle, from_file_or_link, read_puzzle
from csp.result import AnyReport, Report
from csp.result.interruption import OUT_OF_TIME, Interrupted

T = TypeVar("T")

# The exit status for each `Report.status`.
EXIT_STATUS = {
    "solved": 0,
    "partial": 0,
    "infeasible": 1,
    "error": 2,
    "unknown": 3,
    "disagreement": 4,
    "interrupted": 130,
}

PROGRESS_DELAY = 1.0  # seconds before the progress line appears, so a quick command has none
_FILE_AND_LINE_PREFIX = r".*?:\d+: "  # such as "rules.py:4: "


class Command:
    """One run of a command, over one file or several."""

    def __init__(self, flags: Flags) -> None:
        self.flags = flags
        self._watch = Watch()  # times the whole command; each file gets a watch of its own
        self._warned: set[tuple[str | None, str]] = set()  # the (file, warning) pairs printed

    @cached_property
    def loaded(self) -> list[ModuleType]:
        """The modules of the user's `--load` files, each of which is run once."""
        return [run_file(name) for name in self.flags["load"]]

    @cached_property
    def options(self) -> Options:
        """The checked options, cached for all the puzzles, since a rules file may be a pipe."""
        return checked(keywords_from(self.flags, self.loaded))

    def attempt(
        self,
        report_type: type[AnyReport],
        file: str,
        work: Callable[[Puzzle, Options, Watch], T],
        puzzle: Puzzle | None = None,
    ) -> AnyReport | T:
        """Return what `work` returns for the puzzle in `file`. Pass `puzzle` if it is already read.

        If bad input, lack of memory, the time limit or Ctrl-C stops the work, return a report of
        `report_type` that says so.
        """
        flags = self.flags
        failed = report_type(file=file, status="error")
        try:
            # The limit covers reading `self.options` too, so the flags that set it come first.
            timing = checked({"time_limit": flags.get("time_limit"), "best": flags.get("best")})
            watch = Watch(timing.seconds)
            watch.on_warning = partial(self._warn, file)
            progress_delay = PROGRESS_DELAY - self._watch.elapsed
            with (
                redirect_stdout(sys.stderr),  # keeps prints in a user's Python out of our stdout
                importing_beside(flags["load"]),
                progress(file, watch, progress_delay, wanted=not flags.get("log")),
            ):
                with watch.during("read"), watch.enforced():
                    options = self.options
                    puzzle = puzzle or read_puzzle(from_file_or_link(file), flags["sides"])
                failed = replace(failed, puzzle=puzzle.kind, warnings=list(puzzle.warnings))
                return work(puzzle, options, watch)
        except InputError as error:
            return replace(failed, error=str(error))
        except MemoryError:
            return replace(failed, error=str(InputError("ran out of memory", file)))
        except OutOfTime:
            return replace(failed, status="unknown", reasons=[OUT_OF_TIME])
        except Interrupted as stop:
            return cast(AnyReport, stop.report)
        except KeyboardInterrupt:
            return replace(failed, status="interrupted")

    def deliver(self, report: Report, lines: Iterable[str] = ()) -> int:
        """Print a report's warnings, any error, and its JSON or `lines`. Return its exit status."""
        for warning in report.warnings:
            is_quoted_in_error = warning in (report.error or "")
            if not is_quoted_in_error:
                self._warn(report.file, warning)
        if report.error is not None:
            complain(report.error)
        if self.flags.get("as_json"):
            say_json(report.to_dict())
        elif report.error is None:
            say(lines)
        return EXIT_STATUS[report.status]

    def with_stats(self, report: Report) -> list[str]:
        """Give a report's lines, followed by its statistics if `--stats` was given."""
        if self.flags["stats"]:
            return [*report.lines(), *stats_lines(report)]
        return list(report.lines())

    def _warn(self, file: str | None, warning: str) -> None:
        if (file, warning) in self._warned:
            return
        self._warned.add((file, warning))
        names_its_file = re.match(_FILE_AND_LINE_PREFIX, warning)
        if names_its_file:
            complain(f"warning: {warning}")
        else:
            complain(f"warning: {file}: {warning}")
