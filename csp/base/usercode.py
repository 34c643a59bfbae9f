"""Run a user's Python, and show its errors at the user's line."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from types import ModuleType

from csp.base.errors import InputError, excerpt
from csp.base.text import Text


def run_file(text: Text) -> ModuleType:
    # Registered, because dataclasses and the like look a class's module up by name.
    name = f"csp_user_{len(sys.modules)}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = text.name
    with blaming(text):
        exec(compile("\n".join(text.lines), str(text.name), "exec"), vars(module))
    return module


@contextmanager
def blaming(text: Text, line: int = 1) -> Iterator[None]:
    """An error becomes an `InputError` at the file's deepest line in it, or else at `line`."""
    try:
        with redirect_stdout(sys.stderr):  # a stray print must not spoil the answers
            yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == text.name]
        cause = error.cause if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename == text.name:
            lines, cause = [error.lineno], f"{type(error).__name__}: {error.msg}"
        number = min((lines[-1] if lines else None) or line, len(text.lines))
        source = excerpt(text.lines[number - 1].strip())
        raise InputError(f"{cause[:500]}: {source}", text.name, number) from error
