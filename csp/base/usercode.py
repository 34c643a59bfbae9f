"""Run a user's Python, and show its errors at the user's line."""

import linecache
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from types import ModuleType

from csp.base.errors import InputError, excerpt
from csp.base.text import FilePath, from_file


def run_file(path: FilePath) -> ModuleType:
    text = from_file(path)
    file, name = str(text.name), f"csp_user_{len(sys.modules)}"
    # Registered, because dataclasses and the like look a class's module up by name.
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = file
    linecache.cache[file] = (0, None, text.lines, file)  # as it was read, since it may be a pipe
    with blaming(file):
        exec(compile("\n".join(text.lines), file, "exec"), vars(module))
    return module


@contextmanager
def blaming(file: str, line: int = 1, advice: Mapping[type, str] = {}) -> Iterator[None]:
    """An error becomes an `InputError` at the file's deepest line in it, or else at `line`."""
    try:
        with redirect_stdout(sys.stderr):  # a stray print must not spoil the answers
            yield
    except (Exception, SystemExit) as error:
        if isinstance(error, InputError) and error.file and error.line:
            raise  # it has a place of its own
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == file]
        cause = error.cause if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename == file:
            lines, cause = [error.lineno], f"{type(error).__name__}: {error.msg}"
        number = (lines[-1] if lines else None) or line
        source = excerpt(linecache.getline(file, number).strip())
        raise InputError(
            f"{advice.get(type(error), cause[:500])}: {source}", file, number
        ) from error
