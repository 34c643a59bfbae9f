"""Start a process in such a way that it can be killed together with all its descendants."""

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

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
