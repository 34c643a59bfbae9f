"""Run a user's Python files, and report their exceptions as `InputError`s at the user's line."""

import linecache
import os
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType

from csp.base.errors import InputError, LimitError, excerpt, message_of
from csp.base.text import FilePath, from_file

LONGEST_CAUSE = 500  # characters of an exception's message
_MODULE_PREFIX = "csp_user_"  # starts the name of each module that `run_file` makes


def run_file(path: FilePath) -> ModuleType:
    text = from_file(path)
    file = str(text.name)
    module = ModuleType(f"{_MODULE_PREFIX}{len(sys.modules)}")
    module.__file__ = file
    # Registered, because dataclasses and the like look a class's module up by name.
    sys.modules[module.__name__] = module
    # Cache the lines for errors to quote, since the file may be a pipe that cannot be read again.
    linecache.cache[file] = (0, None, text.lines, file)  # (size, mtime, lines, full name)
    with importing_beside([file]), blaming(file):
        exec(compile("\n".join(text.lines), file, "exec"), vars(module))
    return module


@contextmanager
def importing_beside(files: Iterable[FilePath]) -> Iterator[None]:
    """For the length of a block, add the folders of these files to `sys.path`."""
    folders = [os.path.dirname(os.path.realpath(file)) for file in files]
    folders = [folder for folder in dict.fromkeys(folders) if folder not in sys.path]
    sys.path += folders  # last, so that a user's `queue.py` cannot shadow a library module
    try:
        yield
    finally:
        for folder in folders:
            if folder in sys.path:
                sys.path.remove(folder)


def loaded_file(cls: type) -> str | None:
    """Give the file that defines a class, or None unless `run_file` ran that file."""
    if not cls.__module__.startswith(_MODULE_PREFIX):
        return None
    return sys.modules[cls.__module__].__file__


@contextmanager
def blaming(file: str, line: int = 1) -> Iterator[None]:
    """Turn an exception from the block into an `InputError` that points into the user's `file`.

    The error names the innermost line of that file in the traceback, or `line` if there is none.
    """
    try:
        yield
    except LimitError:  # not the user's fault, and another solver may not have this limit
        raise
    except InputError as error:
        if error.file and error.line:  # the error already has a location
            raise
        raise error_at(error.cause, file, line_of(error, file) or line) from error
    except (Exception, SystemExit) as error:
        message, faulty_line = message_of(error), line_of(error, file)
        if isinstance(error, SyntaxError) and error.filename == file:
            message, faulty_line = error.msg, error.lineno  # the line never ran, so has no frame
        cause = f"{type(error).__name__}: {message}"
        raise error_at(cause[:LONGEST_CAUSE], file, faulty_line or line) from error


def error_at(cause: str, file: str, line: int) -> InputError:
    """Make an error that quotes its line, if the source is available."""
    source = source_line(file, line)
    return InputError(f"{cause}: {excerpt(source)}" if source else cause, file, line)


def line_of(error: BaseException, file: str) -> int | None:
    """Give the number of the innermost line of `file` in an error's traceback, if any."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == file]
    return lines[-1] if lines else None


def source_line(file: str, line: int) -> str:
    return linecache.getline(file, line).strip()
