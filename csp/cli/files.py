"""Output files: checked before the work starts, then written whole or not at all."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from csp.base.errors import InputError
from csp.base.text import STDIN

_ANYONE_MAY_WRITE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def check_output(name: str, inputs: Iterable[str] = ()) -> None:
    """Raise now whatever error writing the file would raise later."""
    if not name or os.path.isdir(name) or name.endswith(os.sep):
        raise InputError("is a folder; name a file to write", name)
    if any(_is_same_file(name, source) for source in inputs):
        raise InputError("is one of the inputs, and will not be overwritten", name)
    with _blaming(name):
        if _is_read_only(name):
            raise InputError("cannot be written: it is read-only", name)
        if not _is_device(name):
            _draft_for(name).unlink()  # which shows that the folder can be written to


def _is_read_only(name: str) -> bool:
    try:
        has_write_bit = os.stat(name).st_mode & _ANYONE_MAY_WRITE
    except FileNotFoundError:
        return False
    return not has_write_bit or not os.access(name, os.W_OK)  # root has access to anything


def check_image(name: str, endings: tuple[str, ...], inputs: Iterable[str]) -> None:
    check_output(name, inputs)
    if not name.lower().endswith(endings):
        raise InputError(f"the picture's name must end in {' or '.join(endings)}", name)


def write_whole(name: str, data: bytes) -> None:
    with _blaming(name):
        if _is_device(name):  # such as /dev/stdout, which must not be replaced
            Path(name).write_bytes(data)
            return
        draft = _draft_for(name)
        target = os.path.realpath(name)  # so that a link stays a link
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _is_same_file(name: str, source: str) -> bool:
    try:
        of_source = os.fstat(0) if source == STDIN else os.stat(source)
        return os.path.samestat(os.stat(name), of_source)
    except OSError:
        return False


def _draft_for(name: str) -> Path:
    """A new file beside the target, since only there is renaming atomic."""
    draft = Path(os.path.realpath(name)).with_name(f".csp-{os.urandom(8).hex()}.tmp")
    draft.touch(exist_ok=False)
    return draft


def _is_device(name: str) -> bool:
    if name in ("/dev/stdout", "/dev/stderr"):  # even if it has been led to a file
        return True
    return os.path.exists(name) and not os.path.isfile(name)


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    """An error of the system's becomes one that names the file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", name) from None
