"""Run any program on a case, within limits, and mark what it prints."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import sleep
from typing import IO, NamedTuple

from csp.base.errors import InputError, excerpt
from csp.base.watch import Watch
from csp.generate import Case
from csp.marking import Marker, shows_picture

MOST_OUTPUT = 2**20  # bytes, on both streams together
_POLL_SECONDS = 0.005


class Outcome(NamedTuple):
    fault: str | None  # None if the case is passed
    slip: str | None = None


def try_program(
    command: Sequence[str], case: Case, marker: Marker, parts: Sequence[int], seconds: float
) -> Outcome:
    output, fault = _run(command, case.text, seconds)
    if fault:
        return Outcome(fault)
    words = set(re.findall(r"-?\w+(?:\.[0-9]+)?", output))
    missing = [part for part in parts if str((case.part1, case.part2)[part - 1]) not in words]
    picture = marker.result.picture
    if 2 in missing and case.puzzle.kind == "fold" and picture and shows_picture(output, picture):
        missing.remove(2)
    if not missing:
        return Outcome(None)
    named = " and ".join(f"part {part}" for part in missing)
    # The 1 of "Part 1" is no answer, though a slip may give it.
    answers = set(re.findall(r"\w+", re.sub(r"(?i)part\s*[12]\b", "", output)))
    slip = marker.slip(dict.fromkeys(missing, answers))
    return Outcome(f"{named} not in the output, {excerpt(' '.join(output.split()))}", slip)


def _run(command: Sequence[str], text: str, seconds: float) -> tuple[str, str | None]:
    """The standard output, or else how the run failed. Streams are files, so none can block."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        source, out, err = (Path(folder, name) for name in ("input.txt", "out", "err"))
        source.write_bytes(text.encode())
        arguments = [argument.replace("{}", str(source)) for argument in command]
        given = source if arguments == list(command) else Path(os.devnull)
        with given.open("rb") as stdin, out.open("wb") as stdout, err.open("wb") as stderr:
            process = _start(arguments, stdin, stdout, stderr)
        try:
            fault = _wait(process, [out, err], seconds)
        finally:
            _end(process)
        if fault:
            return "", fault
        if process.returncode:
            last = (_text(err).strip().splitlines() or [""])[-1]
            return "", f"it ended with status {process.returncode}, saying {excerpt(last)}"
        return _text(out), None


def _start(arguments: list[str], *streams: IO[bytes]) -> "subprocess.Popen[bytes]":
    stdin, stdout, stderr = streams
    try:
        return subprocess.Popen(
            arguments, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
        )
    except OSError as error:
        raise InputError(f"cannot be run: {error.strerror}", arguments[0]) from None


def _wait(process: "subprocess.Popen[bytes]", outputs: list[Path], seconds: float) -> str | None:
    watch = Watch(seconds)
    while True:
        has_ended = process.poll() is not None
        if sum(path.stat().st_size for path in outputs) > MOST_OUTPUT:
            return f"it printed more than {MOST_OUTPUT:,} bytes"
        if has_ended:
            return None
        if watch.remaining < 0:
            return f"it did not end within {seconds:g} s"
        sleep(_POLL_SECONDS)


def _end(process: "subprocess.Popen[bytes]") -> None:
    """With everything that it started, which shares its process group."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _text(path: Path) -> str:
    with path.open("rb") as file:
        return file.read(MOST_OUTPUT).decode(errors="replace")
