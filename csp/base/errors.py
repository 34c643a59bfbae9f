"""The package's exceptions, and helpers that make a message safe to print on a terminal."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

EXCERPT_LENGTH = 60
MOST_NAMED = 8  # a message lists this many ids or colours, and then writes "..."


class InputError(ValueError):
    """A file, rule or option that cannot be used. Its message is `FILE:LINE: cause`."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        self.cause = cause
        self.file = file
        self.line = line
        if file is None:
            message = cause
        elif line is None:
            message = f"{file}: {cause}"
        else:
            message = f"{file}:{line}: {cause}"
        super().__init__(printable(message))


class LimitError(InputError):
    """Input that is well formed, but past one of the stated limits."""


OUT_OF_CONFLICTS = "CP-SAT stopped at the limit on conflicts in its parameters"


class StuckError(Exception):
    """A solver gave up, so a layout may or may not exist."""


@contextmanager
def in_file(file: str | None) -> Iterator[None]:
    """Add this file's name to any `InputError` from the block that names no file."""
    try:
        yield
    except InputError as error:
        if error.file is None and file is not None:
            raise type(error)(error.cause, file) from None
        raise


def printable(text: str) -> str:
    """Escape control characters, so that a terminal shows them and does not obey them."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else _escaped(char) for char in text)


def _escaped(char: str) -> str:
    return char.encode("unicode_escape").decode()


def excerpt(text: str) -> str:
    """Quote the start of a user's text."""
    return f"'{text}'" if len(text) <= EXCERPT_LENGTH else f"'{text[:EXCERPT_LENGTH]}...'"


def plural(count: int, noun: str) -> str:
    """Put a count before its noun, as in `1 tile` and `1,200 tiles`."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def abridged(items: Iterable[object]) -> str:
    words = [str(item) for item in items]
    if len(words) > MOST_NAMED:
        words = [*words[:MOST_NAMED], "..."]
    return ", ".join(words)


def message_of(error: BaseException) -> str:
    """What a user's exception says. Writing it may fail, as it does for a huge number."""
    try:
        return str(error)
    except Exception:
        return "(its message cannot be written)"
