"""What can be wrong with a user's input, said so that it is safe to print."""

from collections.abc import Iterator
from contextlib import contextmanager

EXCERPT_LENGTH = 60


class InputError(ValueError):
    """A file, rule or option that cannot be used. It reads `FILE:LINE: cause`."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        self.cause, self.file, self.line = cause, file, line
        place = "" if file is None else f"{file}: " if line is None else f"{file}:{line}: "
        super().__init__(printable(place + cause))


class LimitError(InputError):
    """Input that is well formed, but past one of the stated limits."""


class StuckError(Exception):
    """A solver gave up, which proves nothing."""


@contextmanager
def in_file(file: str | None) -> Iterator[None]:
    """An error that names no file is about this one."""
    try:
        yield
    except InputError as error:
        if error.file is None and file is not None:
            raise type(error)(error.cause, file) from None
        raise


def printable(text: str) -> str:
    """Spell out control characters, so that a terminal shows them and does not obey them."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def excerpt(text: str) -> str:
    """Quote the start of a user's text."""
    return f"'{text}'" if len(text) <= EXCERPT_LENGTH else f"'{text[:EXCERPT_LENGTH]}...'"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
