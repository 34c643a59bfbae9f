"""Run a user's Python, and show its errors at the user's line."""

import linecache
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from csp.base.errors import InputError, excerpt
from csp.base.text import FilePath, from_file

_PREFIX = "csp_user_"


def run_file(path: FilePath) -> ModuleType:
    text = from_file(path)
    file, name = str(text.name), f"{_PREFIX}{len(sys.modules)}"
    # Registered, because dataclasses and the like look a class's module up by name.
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = file
    linecache.cache[file] = (0, None, text.lines, file)  # as it was read, since it may be a pipe
    with blaming(file):
        exec(compile("\n".join(text.lines), file, "exec"), vars(module))
    return module


def loaded_file(kind: type) -> str | None:
    """The file that defines a class, if we ran that file."""
    return sys.modules[kind.__module__].__file__ if kind.__module__.startswith(_PREFIX) else None


@contextmanager
def blaming(file: str, line: int = 1) -> Iterator[None]:
    """An error becomes an `InputError` at the file's deepest line in it, or else at `line`."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error, InputError) and error.file and error.line:
            raise  # it has a place of its own
        number = line_of(error, file)
        cause = error.cause if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename == file:
            number, cause = error.lineno, f"{type(error).__name__}: {error.msg}"
        raise error_at(cause[:500], file, number or line) from error


def error_at(cause: str, file: str, line: int) -> InputError:
    source = source_line(file, line)
    return InputError(f"{cause}: {excerpt(source)}" if source else cause, file, line)


def line_of(error: BaseException, file: str) -> int | None:
    frames = traceback.extract_tb(error.__traceback__)
    return next((frame.lineno for frame in reversed(frames) if frame.filename == file), None)


def source_line(file: str, line: int) -> str:
    return linecache.getline(file, line).strip()
