"""Writing to the user: answers on standard output, everything else on standard error."""

import json
import os
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

import click

from csp.base.errors import printable
from csp.base.watch import Watch

USUAL_WIDTH = 80
PROGRESS_DELAY, PROGRESS_PERIOD = 1.0, 0.2


def say(lines: Iterable[str]) -> None:
    """File names and rules end up in these lines, so control characters are spelt out."""
    if text := "".join(f"{printable(line)}\n" for line in lines):
        click.echo(text, nl=False)


def say_json(data: object) -> None:
    say([json.dumps(data)])


def complain(message: str) -> None:
    with suppress(OSError):  # the exit status must still tell what happened
        click.echo(printable(message), err=True)


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def screen_width() -> int:
    with suppress(KeyError, ValueError):
        return int(os.environ["COLUMNS"]) or USUAL_WIDTH
    with suppress(OSError):
        return os.get_terminal_size().columns or USUAL_WIDTH
    return USUAL_WIDTH


def is_terminal(stream: object) -> bool:
    return bool(getattr(stream, "isatty", bool)()) and os.environ.get("TERM") != "dumb"


@contextmanager
def progress(name: str, watch: Watch, wanted: bool = True) -> Iterator[None]:
    """After a second, keep one line on a terminal's standard error up to date."""
    if not wanted or not is_terminal(sys.stderr):
        yield
        return
    done = threading.Event()

    def update() -> None:
        if done.wait(PROGRESS_DELAY):
            return
        with suppress(OSError):
            width = (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1
            while not done.is_set():
                facts = filter(None, [watch.phase, f"{watch.elapsed:.0f} s", watch.news])
                line = printable(f"{name}: {', '.join(facts)}")
                print(f"\r{line[-width:]}\x1b[K", end="", file=sys.stderr, flush=True)
                done.wait(PROGRESS_PERIOD)
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=update, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
