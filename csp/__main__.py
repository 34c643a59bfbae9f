"""The entry point of `csp` and `python -m csp`.

Process-wide settings (garbage collection, the standard streams, the exit) belong in this file, so
that importing the library does not change them.
"""

import gc
import io
import os
import sys
import threading

# Exit statuses.
BUG = 4
INTERRUPTED = 130


def entry() -> None:
    # Solving makes millions of small objects and few cycles, so collecting often only costs time.
    gc.set_threshold(1_000_000)
    # NumPy would start a thread for each core, for linear algebra that we never do.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    streams = _prepared_streams()
    try:
        from csp.cli.main import run  # inside the `try`, to catch Ctrl-C during the import

        status = run()
    except KeyboardInterrupt:
        status = INTERRUPTED
    except Exception as error:  # Python's own status would be 1, which says that no layout exists
        sys.excepthook(type(error), error, error.__traceback__)
        status = BUG
    for stream in streams:
        _flush(stream)
    if any(thread.name == "cp-sat" for thread in threading.enumerate()):
        os._exit(status)  # CP-SAT was told to stop, but is slow to notice, so do not wait
    gc.freeze()  # skips the garbage collection of every object at exit
    sys.exit(status)


def _prepared_streams() -> list[io.TextIOWrapper]:
    """Give stdout and stderr, set to escape any character that they cannot encode."""
    if sys.stdout is None:  # stdout was closed, so make writes fail as they do on a broken pipe
        reader, writer = os.pipe()
        os.close(reader)
        sys.stdout = os.fdopen(writer, "w")
    streams = [each for each in (sys.stdout, sys.stderr) if isinstance(each, io.TextIOWrapper)]
    for stream in streams:
        stream.reconfigure(errors="backslashreplace")
    return streams


def _flush(stream: io.TextIOWrapper) -> None:
    try:
        stream.flush()
    except OSError:  # Python would flush and fail again at exit, so redirect to /dev/null
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, stream.fileno())


if __name__ == "__main__":
    entry()
