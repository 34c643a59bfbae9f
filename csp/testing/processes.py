"""Start a process in such a way that it can be killed together with all its descendants."""

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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
        """Run a command in a process group, and kill the whole group on leaving the block."""
        process = subprocess.Popen(arguments, start_new_session=True, **options)
        try:
            yield process
        finally:
            with suppress(ProcessLookupError, PermissionError):  # the group may have ended already
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()  # in case `killpg` failed, so that `wait` cannot hang
            process.wait()
