"""Run a user's Python, and show its errors at the user's line."""

import linecache
import os
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType

from csp.base.errors import InputError, LimitError, excerpt
from csp.base.text import FilePath, from_file

LONGEST_CAUSE = 500  # characters of an exception's message
_PREFIX = "csp_user_"  # of the names of the modules that we make


def run_file(path: FilePath) -> ModuleType:
    text = from_file(path)
    file = str(text.name)
    module = ModuleType(f"{_PREFIX}{len(sys.modules)}")
    module.__file__ = file
    # Registered, because dataclasses and the like look a class's module up by name.
    sys.modules[module.__name__] = module
    # Errors quote the lines as they were read, since the file may be a pipe.
    linecache.cache[file] = (0, None, text.lines, file)
    with importing_beside([file]), blaming(file):
        exec(compile("\n".join(text.lines), file, "exec"), vars(module))
    return module


@contextmanager
def importing_beside(files: Iterable[FilePath]) -> Iterator[None]:
    """For the length of a block, let the files import the modules that lie beside them."""
    folders = [os.path.dirname(os.path.realpath(file)) for file in files]
    folders = [folder for folder in dict.fromkeys(folders) if folder not in sys.path]
    sys.path += folders  # last, so that a user's `queue.py` cannot hide one that we need
    try:
        yield
    finally:
        for folder in folders:
            if folder in sys.path:
                sys.path.remove(folder)


def loaded_file(kind: type) -> str | None:
    """The file that defines a class, if we ran that file."""
    if not kind.__module__.startswith(_PREFIX):
        return None
    return sys.modules[kind.__module__].__file__


@contextmanager
def blaming(file: str, line: int = 1) -> Iterator[None]:
    """An error becomes an `InputError` at the file's deepest line in it, or else at `line`."""
    try:
        yield
    except LimitError:  # the limit is ours, and another solver may not have it
        raise
    except InputError as error:
        if error.file and error.line:  # it has a place of its own
            raise
        raise error_at(error.cause, file, line_of(error, file) or line) from error
    except (Exception, SystemExit) as error:
        message, number = str(error), line_of(error, file)
        if isinstance(error, SyntaxError) and error.filename == file:
            message, number = error.msg, error.lineno
        cause = f"{type(error).__name__}: {message}"
        raise error_at(cause[:LONGEST_CAUSE], file, number or line) from error


def error_at(cause: str, file: str, line: int) -> InputError:
    """An error that quotes its line, if the source can be had."""
    source = source_line(file, line)
    return InputError(f"{cause}: {excerpt(source)}" if source else cause, file, line)


def line_of(error: BaseException, file: str) -> int | None:
    """The deepest line of a file that an error passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == file]
    return lines[-1] if lines else None


def source_line(file: str, line: int) -> str:
    return linecache.getline(file, line).strip()
