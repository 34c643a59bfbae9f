"""Ctrl-C and its relatives: hold one back for a while, or see that it is not swallowed."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType

Handler = Callable[[int, FrameType | None], None]

# The signals that ask a program to stop. Windows lacks the last.
STOPPING = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


@contextmanager
def handling(numbers: Iterable[int], handler: Handler) -> Iterator[None]:
    """Handle some signals for the length of a block. Only the main thread can do so."""
    if not in_main_thread():
        yield
        return
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, usual in before.items():
            signal.signal(number, usual)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Keep Ctrl-C and the like until the block ends: an import that is cut short stays broken."""
    received: list[int] = []
    handled = [number for number in STOPPING if callable(signal.getsignal(number))]
    with handling(handled, lambda number, frame: received.append(number)):
        yield
    if received:
        signal.raise_signal(received[0])


@contextmanager
def ctrl_c_unswallowed() -> Iterator[None]:
    """If a bare `except:` in the block catches Ctrl-C, raise it again at the block's end."""
    usual = signal.getsignal(signal.SIGINT)
    if not callable(usual):
        yield
        return
    raised: list[BaseException] = []

    def note_and_raise(number: int, frame: FrameType | None) -> None:
        try:
            usual(number, frame)
        except BaseException as interrupt:
            raised.append(interrupt)
            raise

    try:
        with handling([signal.SIGINT], note_and_raise):
            yield
    finally:
        if raised:
            raise raised[0]
