"""Run a user's program on one input, with limits on time and output, and kill what it leaves."""

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryFile
from time import sleep
from typing import IO, Any

from csp.base.errors import InputError
from csp.base.signals import uninterrupted
from csp.base.watch import Watch
from csp.testing.crashes import Crash, crash_of, last_lines
from csp.testing.launch import Launch
from csp.testing.project import real_path

# The limit on stdout and stderr together. It is generous because the paper of a real origami puzzle
# has 1.2 million positions, and a program may print them all in colour after every fold.
MOST_OUTPUT_MIB = 64
_POLL_SECONDS = 0.005


@dataclass(frozen=True)
class Execution:
    """What a program did with one input."""

    stdout: str
    stderr: str
    crash: Crash | None
    has_read_stdin: bool


@dataclass(frozen=True)
class Program:
    """A user's program, and how many seconds it may take for one input."""

    launch: Launch
    seconds: float
    first_seconds: float  # for a run that may have to build it

    def run(self, text: str | None, may_build: bool = False) -> Execution:
        """Run the program on a text. With None there is no input file, and stdin is empty."""
        self._put_input(text)
        with ExitStack() as stack:
            # The streams are files and not pipes, so that none of them can block.
            stdin, stdout, stderr = (
                stack.enter_context(TemporaryFile(buffering=0)) for _ in range(3)
            )
            if text is not None and self.launch.reads_stdin:
                stdin.write(text.encode())
                stdin.seek(0)
            with ExitStack() as running:
                with uninterrupted():  # defer Ctrl-C until the process's cleanup is registered
                    process = self._start(running, stdin=stdin, stdout=stdout, stderr=stderr)
                seconds = self.first_seconds if may_build else self.seconds
                crash = self._wait(process, [stdout, stderr], seconds)
            has_read_stdin = stdin.tell() > 0  # the child shares this file's offset
            if _is_too_long([stdout, stderr]):  # then the output is dropped unread
                return Execution(stdout="", stderr="", crash=crash, has_read_stdin=has_read_stdin)
            output, errors = _text_of(stdout), _text_of(stderr)
            if crash and crash.is_timeout:
                crash = replace(crash, last_output=(*last_lines(output), *last_lines(errors)))
            if crash is None and process.returncode != 0:
                crash = crash_of(process.returncode, errors if errors.strip() else output)
            return Execution(output, errors, crash, has_read_stdin)

    def _put_input(self, text: str | None) -> None:
        """Write the input as a new file, since the last run may have left a link to a real file."""
        path = self.launch.input_file
        if real_path(path.parent) != path.parent:
            raise InputError("the program replaced the folder of its input with a link")
        path.unlink(missing_ok=True)
        if text is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())

    def _start(self, running: ExitStack, **streams: IO[bytes]) -> subprocess.Popen[bytes]:
        """Start the process. It and its children are killed when `running` closes."""
        launch = self.launch
        # On Windows, Python would write to a file in a code page that has no block characters.
        variables = os.environ | {"PYTHONIOENCODING": "utf-8"} | launch.variables
        tree = process_tree(launch.arguments, cwd=launch.folder, env=variables, **streams)
        try:
            return running.enter_context(tree)
        except OSError as error:
            raise InputError(f"cannot be run: {error.strerror}", launch.arguments[0]) from None

    def _wait(
        self, process: subprocess.Popen[bytes], outputs: list[IO[bytes]], seconds: float
    ) -> Crash | None:
        """Wait for the process to exit, and return None. If it passes a limit, return a `Crash`."""
        watch = Watch(seconds)
        while True:
            # Poll first, so that an ended process's output is measured in full.
            has_ended = process.poll() is not None
            if _is_too_long(outputs):
                return Crash(f"it printed more than {MOST_OUTPUT_MIB} MiB", was_stopped=True)
            if has_ended:
                return None
            if watch.remaining < 0:
                how = f"it did not end within {seconds:g} s; --time-limit allows more"
                return Crash(how, was_stopped=True, is_timeout=True)
            sleep(_POLL_SECONDS)


def _is_too_long(outputs: list[IO[bytes]]) -> bool:
    total = sum(os.fstat(output.fileno()).st_size for output in outputs)
    return total > MOST_OUTPUT_MIB * 2**20


def _text_of(output: IO[bytes]) -> str:
    output.seek(0)
    return output.read().decode(errors="replace").replace("\r\n", "\n")


# Start a process so that it can be killed together with all its descendants.


if sys.platform == "win32":
    _CREATE_SUSPENDED = 0x4
    _PROCESS_ALL_ACCESS = 0x1FFFFF

    @contextmanager
    def process_tree(arguments: list[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
        """Run a command in a Windows job object, and kill all its processes on leaving the block.

        The process starts suspended, so that it is in the job before it can start another.
        """
        # ctypes passes and returns C `int`s by default. Windows promises that a handle fits in one.
        kernel = ctypes.WinDLL("kernel32")
        process = subprocess.Popen(arguments, creationflags=_CREATE_SUSPENDED, **options)
        job = kernel.CreateJobObjectW(None, None)
        inherit_handle = False
        handle = kernel.OpenProcess(_PROCESS_ALL_ACCESS, inherit_handle, process.pid)
        try:
            kernel.AssignProcessToJobObject(job, handle)
            ctypes.WinDLL("ntdll").NtResumeProcess(handle)
            yield process
        finally:
            kernel.TerminateJobObject(job, 1)
            kernel.CloseHandle(handle)
            kernel.CloseHandle(job)
            process.kill()
            process.wait()

else:

    @contextmanager
    def process_tree(arguments: list[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
        """Run a command in a session of its own, and kill all that it starts on leaving."""
        mark = os.urandom(16).hex()
        options["env"] = {**options["env"], "CSP_TEST_RUN": mark}
        process = subprocess.Popen(arguments, start_new_session=True, **options)
        try:
            yield process
        finally:
            killed: set[int] = set()
            while survivors := _started_by(process.pid, mark) - killed:  # they may be forking
                for survivor in survivors:
                    with suppress(ProcessLookupError, PermissionError):
                        os.kill(survivor, signal.SIGKILL)
                killed |= survivors
            process.kill()  # in case it was not listed, so that `wait` cannot hang
            process.wait()

    def _started_by(session: int, mark: str) -> set[int]:
        """The processes of a session, and those that have left it but inherited its mark.

        A process group would not do, since a program such as `timeout` starts its own.
        """
        found = set()
        for pid in _all_processes():
            with suppress(OSError):  # it has ended, or is someone else's
                if os.getsid(pid) == session or mark.encode() in _environment_of(pid):
                    found.add(pid)
        return found

    def _environment_of(pid: int) -> bytes:
        return Path(f"/proc/{pid}/environ").read_bytes()

    def _all_processes() -> list[int]:
        if os.path.exists("/proc/self"):
            return [int(name) for name in os.listdir("/proc") if name.isdigit()]
        listing = subprocess.run(["ps", "-A", "-o", "pid="], capture_output=True, check=False)
        return [int(word) for word in listing.stdout.split()]
