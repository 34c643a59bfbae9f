"""Print for the user: answers go to stdout, and errors, warnings and progress go to stderr."""

import json
import os
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from shutil import get_terminal_size
from typing import TextIO

import click

from csp.base.errors import printable
from csp.base.watch import Watch

PROGRESS_PERIOD = 0.2  # seconds
_CLEAR_TO_END = "\x1b[K"


def say(lines: Iterable[str]) -> None:
    """Print lines on stdout. Control characters are escaped, since lines may quote user input."""
    text = "".join(f"{printable(line)}\n" for line in lines)
    if text:
        click.echo(text, nl=False)


def say_json(data: object) -> None:
    say([json.dumps(data)])


def complain(message: str) -> None:
    """Print a line on stderr."""
    with suppress(OSError):  # a broken stderr must not change the exit status
        click.echo(printable(message), err=True)


def is_terminal(stream: TextIO | None) -> bool:
    """Whether a stream is open, and leads to a terminal that obeys escape codes."""
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


@contextmanager
def progress(name: str, watch: Watch, delay: float, wanted: bool) -> Iterator[None]:
    """Show a progress line on stderr while the block runs, starting after `delay` seconds."""
    if not wanted or not is_terminal(sys.stderr):
        yield
        return
    done = threading.Event()
    thread = threading.Thread(target=_show_progress, args=(name, watch, delay, done), daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _show_progress(name: str, watch: Watch, delay: float, done: threading.Event) -> None:
    if done.wait(delay):
        return
    room = get_terminal_size().columns - 1  # a full line would wrap
    with suppress(OSError):
        while not done.is_set():
            line = f"{name}: {watch.phase}, {watch.elapsed:.0f} s"
            if watch.progress:
                line += f", {watch.progress}"
            _overwrite(printable(line)[-room:])
            done.wait(PROGRESS_PERIOD)
        _overwrite("")


def _overwrite(line: str) -> None:
    print(f"\r{line}{_CLEAR_TO_END}", end="", file=sys.stderr, flush=True)
