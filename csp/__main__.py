"""`csp` and `python -m csp`. Only this file treats the process as its own."""

import gc
import io
import os
import sys
import threading

INTERRUPTED = 130  # the exit status


def entry() -> None:
    # Solving makes millions of small objects and few cycles, so collecting often only costs time.
    gc.set_threshold(1_000_000)
    # NumPy would start a thread for each core, for linear algebra that we never do.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    streams = _prepared_streams()
    try:
        from csp.cli.main import run  # here, so that Ctrl-C while it loads is no traceback

        status = run()
    except KeyboardInterrupt:
        status = INTERRUPTED
    for stream in streams:
        _flush(stream)
    if any(thread.name == "cp-sat" for thread in threading.enumerate()):
        os._exit(status)  # it was told to stop, and is slow to notice
    gc.freeze()  # or leaving would walk every object
    sys.exit(status)


def _prepared_streams() -> list[io.TextIOWrapper]:
    """Standard output and error, made to write any character somehow."""
    if sys.stdout is None:  # it was closed, so let it fail as a closed pipe does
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
    except OSError:  # Python would try again on its way out, so lead the stream to nowhere
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, stream.fileno())


if __name__ == "__main__":
    entry()
