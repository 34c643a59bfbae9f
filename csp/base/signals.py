"""Context managers that handle or defer stop signals, or keep Ctrl-C from being swallowed."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType

Handler = Callable[[int, FrameType | None], None]

# The signals that ask a program to stop. Windows has only some, and Ctrl-Break in place of Ctrl-\.
TYPED = [each for each in signal.Signals if each.name in ("SIGINT", "SIGQUIT", "SIGBREAK")]
STOPPING = TYPED + [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


def in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _has_python_handler(number: int) -> bool:
    """Whether the signal calls a function, instead of being ignored or left to the system."""
    return callable(signal.getsignal(number))


@contextmanager
def handling(numbers: Iterable[int], handler: Handler) -> Iterator[None]:
    """Install a signal handler during a block. Outside the main thread, this does nothing."""
    if not in_main_thread():
        yield
        return
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, previous_handler in before.items():
            signal.signal(number, previous_handler)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Defer stop signals until the block ends.

    It is for work that must not be left half done, such as importing a library or starting a
    process.
    """
    received: list[int] = []
    handled = [number for number in STOPPING if _has_python_handler(number)]
    with handling(handled, lambda number, frame: received.append(number)):
        yield
    if received:
        signal.raise_signal(received[0])


@contextmanager
def ctrl_c_unswallowed() -> Iterator[None]:
    """If a bare `except:` in the block catches Ctrl-C, raise it again at the block's end."""
    previous_handler = signal.getsignal(signal.SIGINT)
    if not callable(previous_handler):  # without a Python handler, Ctrl-C raises nothing
        yield
        return
    raised: list[BaseException] = []

    def note_and_raise(number: int, frame: FrameType | None) -> None:
        try:
            previous_handler(number, frame)
        except BaseException as interrupt:
            raised.append(interrupt)
            raise

    try:
        with handling([signal.SIGINT], note_and_raise):
            yield
    finally:
        if raised:
            raise raised[0]
