"""Output files are checked before the work starts, and then written atomically."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from csp.base.errors import InputError
from csp.base.text import STDIN

_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def check_output(name: str, inputs: Iterable[str] = ()) -> None:
    """Refuse now a file that could not be written later, or that is one of the `inputs`."""
    if not name:
        raise InputError("the name of the file to write is empty")
    if os.path.isdir(name) or name.endswith(os.sep):
        raise InputError("is a folder; name a file to write", name)
    if any(_is_same_file(name, source) for source in inputs):
        raise InputError("is one of the inputs, and will not be overwritten", name)
    with _reporting_os_errors(name):
        if _is_read_only(name):
            raise InputError("cannot be written: it is read-only", name)
        if not _is_stream(name):
            os.remove(_temporary_beside(name))  # this fails if the folder is not writable


def _is_read_only(name: str) -> bool:
    try:
        has_write_bit = os.stat(name).st_mode & _WRITE_BITS
    except FileNotFoundError:
        return False
    # `os.access` alone is not enough, since it lets root write to any file.
    is_writable = has_write_bit and os.access(name, os.W_OK)
    return not is_writable


def check_image(name: str, endings: tuple[str, ...], inputs: Iterable[str]) -> None:
    check_output(name, inputs)
    if not name.lower().endswith(endings):
        raise InputError(f"the picture's name must end in {' or '.join(endings)}", name)


def write_whole(name: str, data: bytes) -> None:
    """Write atomically: fill a temporary file, and then rename it over the target."""
    with _reporting_os_errors(name):
        if _is_stream(name):
            with open(name, "wb") as stream:
                stream.write(data)
            return
        temporary = _temporary_beside(name)
        target = os.path.realpath(name)  # so that a symlink is followed and not replaced
        try:
            with open(temporary, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                shutil.copymode(target, temporary)
            os.replace(temporary, target)
        finally:
            with suppress(FileNotFoundError):
                os.remove(temporary)


def _is_same_file(name: str, source: str) -> bool:
    try:
        source_stat = os.fstat(0) if source == STDIN else os.stat(source)
        return os.path.samestat(os.stat(name), source_stat)
    except OSError:
        return False


def _temporary_beside(name: str) -> str:
    """Create an empty file in the target's folder, since a rename within a folder is atomic."""
    folder = os.path.dirname(os.path.realpath(name))
    temporary = os.path.join(folder, f".csp-{os.urandom(8).hex()}.tmp")
    with open(temporary, "xb"):
        return temporary


def _is_stream(name: str) -> bool:
    """Whether the name is a device or a pipe, which must be written to and never replaced."""
    if name in ("/dev/stdout", "/dev/stderr"):  # even when redirected to a regular file
        return True
    return os.path.exists(name) and not os.path.isfile(name)


@contextmanager
def _reporting_os_errors(name: str) -> Iterator[None]:
    """Turn an `OSError`, other than a broken pipe, into an `InputError` that names the file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", name) from None
