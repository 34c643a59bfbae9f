"""Run any program on a text, within limits, and leave nothing of it behind."""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path, PurePath
from time import sleep
from typing import Any, NamedTuple

from csp.base.errors import InputError, excerpt
from csp.base.signals import uninterrupted
from csp.base.watch import Watch

MOST_OUTPUT = 2**20  # bytes, on both streams together
_POLL_SECONDS = 0.005
_WHY = re.compile(r"(?i)^(?!\s|traceback).*(error|exception|panic|fatal|assert|fault)")


class Run(NamedTuple):
    output: str
    faults: list[str]  # how it failed to end well, if it did
    may_be_deaf: bool = False  # whether it may not have read the text


class Program:
    def __init__(
        self, command: Sequence[str], name: str | None, seconds: float, scratch: Path
    ) -> None:
        """Given a `name`, it runs in a likeness of the current folder, and finds the text there."""
        self.seconds, self.scratch = seconds, scratch
        self.source, self.folder = scratch / "input.txt", Path.cwd()
        if name is not None:
            parts = PurePath(name).parts
            if not parts or PurePath(name).anchor or ".." in parts:
                raise InputError(
                    f"--as takes a path within the current folder, not {excerpt(name)}"
                )
            self.source = _mirror(self.folder / name, scratch / "root", command)
            self.folder = self.source.parents[len(parts) - 1]
        self.arguments = [argument.replace("{}", str(self.source)) for argument in command]
        self.reads_stdin = name is None and self.arguments == list(command)

    def run(self, text: str) -> Run:
        """Its streams are files, so none can block."""
        out, err = self.scratch / "out", self.scratch / "err"
        self.source.unlink(missing_ok=True)
        self.source.write_bytes(text.encode())
        given = self.source if self.reads_stdin else Path(os.devnull)
        with ExitStack() as stack:
            stdin = stack.enter_context(given.open("rb", buffering=0))
            with out.open("wb") as stdout, err.open("wb") as stderr, uninterrupted():
                process = self._start(stdin=stdin, stdout=stdout, stderr=stderr)
                stack.callback(_end, process)
            if fault := self._wait(process, [out, err]):
                return Run("", [fault])
            is_unread = self.reads_stdin and not stdin.tell()
        output, errors = (path.read_bytes().decode(errors="replace") for path in (out, err))
        if not process.returncode:
            return Run(output, [], may_be_deaf=True)
        lacks_a_file = re.search(r"(?i)no such file|NoSuchFile|FileNotFound", errors)
        return Run(output, _crash(process.returncode, errors), is_unread or bool(lacks_a_file))

    def _start(self, **streams: Any) -> "subprocess.Popen[bytes]":
        where: dict[str, Any] = {"cwd": self.folder, "env": os.environ | {"PWD": str(self.folder)}}
        try:
            return subprocess.Popen(self.arguments, start_new_session=True, **where, **streams)
        except OSError as error:
            raise InputError(f"cannot be run: {error.strerror}", self.arguments[0]) from None

    def _wait(self, process: "subprocess.Popen[bytes]", outputs: list[Path]) -> str | None:
        watch = Watch(self.seconds)
        while True:
            has_ended = process.poll() is not None
            if sum(path.stat().st_size for path in outputs) > MOST_OUTPUT:
                return f"it printed more than {MOST_OUTPUT:,} bytes"
            if has_ended:
                return None
            if watch.remaining < 0:
                return f"it did not end within {self.seconds:g} s; --time-limit allows more"
            sleep(_POLL_SECONDS)


def _mirror(wanted: Path, copy: Path, command: Sequence[str]) -> Path:
    """The place of a file, in new folders that link to all else that the real ones hold.

    A script in the command is copied, since some look for their input beside their real path.
    """
    scripts = {os.path.abspath(argument) for argument in command}
    for folder, own in zip(reversed(wanted.parents), wanted.parts[1:], strict=True):
        copy.mkdir()
        with suppress(PermissionError, FileNotFoundError, NotADirectoryError):
            for entry in folder.iterdir():
                if entry.name.lower() == own.lower():  # some systems take both for one name
                    continue
                if str(entry) in scripts and entry.is_file() and not entry.is_symlink():
                    shutil.copy(entry, copy)
                else:
                    (copy / entry.name).symlink_to(entry)
        copy /= own
    return copy


def _crash(status: int, errors: str) -> list[str]:
    """The last error that it names and what follows, without the stack; or else its last lines."""
    lines = [line for line in errors.splitlines() if line.strip()]
    start = max((k for k, line in enumerate(lines) if _WHY.match(line)), default=len(lines))
    named = [line for line in lines[start:] if not re.match(r"\s|\W*$|Node\.js v|note: ", line)]
    why = [line.strip()[:300] for line in named[:3] or lines[-3:]]
    how = f"ended with status {status}" if status > 0 else f"was ended: {signal.strsignal(-status)}"
    return [f"it {how}, saying '{why[0]}'", *why[1:]] if why else [f"it {how}"]


def _end(process: "subprocess.Popen[bytes]") -> None:
    """With everything that it started, which shares its process group."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
