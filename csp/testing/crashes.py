"""Parse a crashed program's error output, in any language, into a message and a stack trace."""

import re
import signal
from dataclasses import dataclass
from typing import NamedTuple

from csp.marking.output import ESCAPE_CODE

_MOST_LINES = 3  # lines of the message that are quoted
_MOST_QUOTED = 300  # characters that are quoted from each line
_MOST_READ = 3000  # characters that are parsed from each line, which may start with a long path

# A line that names an error, such as "KeyError: 7" or "thread 'main' panicked at a.rs:2:5:".
_NAMES_AN_ERROR = re.compile(r"(?!\s).*(error|exception|panic|fatal|assert|fault)", re.IGNORECASE)
# What runtimes add around an error: an indented stack, a line such as "^^^", a version or advice.
_BOILERPLATE = re.compile(r"\s|\W*$|Node\.js v|note: |stack backtrace:")
# A file name and line number, in the formats of various languages.
_PLACE = re.compile(
    r"""
    (?P<file> [\w-]{1,100} \. [a-z]{1,6} )
    (?: ",\ line\              # day20.py", line 7
      | \ (?:on\ )? line\      # day20.pl line 7
      | :line\                 # Program.cs:line 7
      | :                      # main.js:7
    )
    (?P<line> [0-9]{1,9} )
    """,
    re.VERBOSE,
)
# Matches a stack frame that is in a library, and not in the user's code.
_LIBRARY = re.compile(
    r"-packages|lib[/\\](python|ruby)|\\Lib\\|node_modules|/rustc/|\.cargo|java\.base|src/runtime"
)
_PYTHON_STACK = "Traceback (most recent call last):"


class Frame(NamedTuple):
    """A line of the user's code that was running."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


@dataclass(frozen=True)
class Crash:
    """Any abnormal end: a non-zero exit status, a signal, a timeout or too much output."""

    how: str  # such as "it ended with status 1"
    message: tuple[str, ...] = ()  # the lines of the program's error message
    stack: tuple[Frame, ...] = ()  # the outermost call first
    was_stopped: bool = False  # whether we stopped the program for passing a limit
    is_timeout: bool = False
    last_output: tuple[str, ...] = ()  # what it was doing when it ran out of time

    @property
    def lines(self) -> list[str]:
        """The report for the user."""
        headline = self.how
        if self.stack:
            headline += f" at {self.stack[-1]}"
        if self.message:
            headline += f", saying '{self.message[0]}'"
        lines = [headline, *self.message[1:]]
        if self.last_output:
            lines += ["its output ended like this:", *(f"  {line}" for line in self.last_output)]
        return lines

    @property
    def signature(self) -> str:
        """A key that is equal for repeats of one crash. A first run may say more before it."""
        message = re.sub(r"[0-9]+", "N", "".join(self.message[-1:]))
        return f"{self.how} {self.stack[-1:]} {message}"

    @property
    def lateness(self) -> tuple[bool, list[int]]:
        """A sort key that is greater for a crash that came later in the program's work.

        A message without a stack trace sorts last: the program gave up deliberately, which seldom
        happens during parsing. Otherwise higher line numbers sort later, since a program reads its
        input first.
        """
        gave_up = bool(self.message) and not self.stack
        return gave_up, [frame.line for frame in self.stack]


def crash_of(status: int, errors: str) -> Crash:
    """Build a `Crash` from a non-zero exit status (negative for a signal) and the error output."""
    if status > 0:
        how = f"it ended with status {status}"
    else:
        how = f"it was ended by a signal ({signal.strsignal(-status)})"
    _, python_heading, last_report = errors.rpartition(_PYTHON_STACK)
    lines = [line[:_MOST_READ] for line in last_report.splitlines() if line.strip()]
    from_the_error = _from_the_last_error(lines)
    if python_heading:
        stack = _frames(lines)
    else:  # other languages put the stack after the error, with the innermost call first
        stack = _frames(from_the_error)[::-1]
        if not stack:  # settle for the last file and line that the output names
            stack = _frames(lines)[-1:]

    if from_the_error:
        message = _without_boilerplate(from_the_error)[:_MOST_LINES]
    else:
        message = (_without_boilerplate(lines) or lines)[-_MOST_LINES:]
    quoted = [line.strip()[:_MOST_QUOTED] for line in message]
    return Crash(how, tuple(quoted), tuple(stack))


def last_lines(output: str) -> list[str]:
    lines = [line.strip() for line in ESCAPE_CODE.sub("", output[-_MOST_READ:]).splitlines()]
    return [line[:_MOST_QUOTED] for line in lines if line][-_MOST_LINES:]


def _from_the_last_error(lines: list[str]) -> list[str]:
    """Give the lines from the last one that names an error onwards, or [] if no line names one."""
    naming = [k for k, line in enumerate(lines) if _NAMES_AN_ERROR.match(line)]
    return lines[naming[-1] :] if naming else []


def _without_boilerplate(lines: list[str]) -> list[str]:
    return [line for line in lines if not _BOILERPLATE.match(line)]


def _frames(lines: list[str]) -> list[Frame]:
    frames = []
    for line in lines:
        place = _PLACE.search(line)
        if place and not _LIBRARY.search(line):
            frames.append(Frame(place["file"], int(place["line"])))
    return frames
