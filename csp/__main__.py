"""`csp` and `python -m csp`. Only `entry` treats the process as its own."""

import gc
import io
import os
import sys
import threading

INTERRUPTED = 130


def main() -> None:
    """Run the command line of `sys.argv`, and raise `SystemExit` with its status."""
    sys.exit(_status())


def entry() -> None:
    # Solving makes millions of small objects and few cycles, so collecting often only costs time.
    gc.set_threshold(1_000_000)
    # NumPy would start a thread for each core, for linear algebra that we never do.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.stdout is None:  # it was closed, so let it fail as a closed pipe does
        reader, writer = os.pipe()
        os.close(reader)
        sys.stdout = os.fdopen(writer, "w")
    streams = [each for each in (sys.stdout, sys.stderr) if isinstance(each, io.TextIOWrapper)]
    for stream in streams:
        stream.reconfigure(errors="backslashreplace")
    status = _status()
    for stream in streams:
        try:
            stream.flush()
        except OSError:  # nothing more can be written, and Python would try again on its way out
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    if any(thread.name == "cp-sat" for thread in threading.enumerate()):
        os._exit(status)  # it was told to stop, and is slow to notice
    gc.freeze()  # or leaving would walk every object
    sys.exit(status)


def _status() -> int:
    try:
        from csp.cli.main import run

        return run()
    except KeyboardInterrupt:
        return INTERRUPTED


if __name__ == "__main__":
    entry()
