"""`csp` and `python -m csp`."""

import gc
import os
import sys

INTERRUPTED = 130


def main() -> None:
    # Solving makes millions of small objects and few cycles, so collecting often only costs time.
    gc.set_threshold(1_000_000)
    # NumPy would start a thread for each core, for linear algebra that we never do.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        from csp.cli.main import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    gc.freeze()  # or leaving would walk every one of them
    sys.exit(status)


if __name__ == "__main__":
    main()
