"""Stop code that never looks at the clock, by raising `OutOfTime` in the middle of it.

SIGALRM does that where we have it, and it interrupts a wait too. On Windows, and outside the main
thread, a second thread raises the exception, which then arrives once Python code is running.
"""

import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import currentframe
from math import inf
from time import monotonic
from types import FrameType
from typing import Any

from csp.base import signals

LONGEST_ALARM = 1e8  # seconds; `setitimer` refuses much longer delays
SOONEST = 0.001  # seconds; a delay of 0 would switch a timer off
SNOOZE = 0.002  # seconds until the alarm rings again, if it rang at a bad moment
AGAIN = 0.5  # seconds until it rings again if the code is still running, perhaps to tidy up
LONGEST_IMPORT = 30.0  # seconds past the deadline; no library takes so long, so the import has hung

_PLUMBING = (__file__, signals.__file__, contextlib.__file__)  # which must not be left half done


class OutOfTime(BaseException):
    """The deadline passed. Like Ctrl-C, it gets through a user's `except Exception`."""


@contextmanager
def alarm(seconds: float) -> Iterator[None]:
    """Raise `OutOfTime` in the block after so long, and again for as long as it is swallowed."""
    if seconds > LONGEST_ALARM:
        yield
        return
    block = _Block(monotonic() + seconds)
    try:
        with _by_signal(block) if _has_signal() else _by_thread(block):
            yield
    finally:
        block.close()


def _has_signal() -> bool:
    if not hasattr(signal, "setitimer") or not signals.in_main_thread():
        return False
    return signal.getsignal(signal.SIGALRM) is not None  # a handler in C could not be put back


class _Block:
    """The code under an alarm."""

    def __init__(self, deadline: float) -> None:
        self.due = self._deadline = deadline  # when the alarm is to ring next
        self._outside = set(_stack(currentframe()))
        self._tracer = sys.gettrace()  # a debugger's, say
        self._thread = threading.get_ident()
        self._has_rung = self._is_closed = False

    def ring(self, frame: FrameType | None) -> type[OutOfTime] | None:
        """The exception to raise in this frame, or None at a bad moment. Sets the next ring."""
        inside = self._inside(frame)
        # An exception would leave a library half loaded for the life of the process.
        is_importing = any(
            each.f_code.co_filename.startswith("<frozen importlib") for each in inside
        )
        is_plumbing = frame is not None and frame.f_code.co_filename in _PLUMBING
        if is_plumbing or (is_importing and monotonic() < self._deadline + LONGEST_IMPORT):
            self.due = monotonic() + SNOOZE
            return None
        self.due = monotonic() + AGAIN
        block, has_rung = self, self._has_rung
        self._has_rung = True

        class Insistent(OutOfTime):
            def __init__(self) -> None:
                if has_rung:  # the first was caught and kept
                    block.stop_at_the_next_line(type(self))

            def __del__(self) -> None:  # it was caught and dropped
                block.stop_at_the_next_line(type(self))

        return Insistent

    def stop_at_the_next_line(self, error: type[OutOfTime]) -> None:
        """A loop round a bare `except:` swallows any alarm, but not one between its tries."""
        if self._is_closed or threading.get_ident() != self._thread:
            return

        def trace(frame: FrameType, event: str, argument: object) -> Any:
            if event == "line" and not self._is_closed:
                raise error
            return trace

        for frame in self._inside(currentframe()):
            if frame.f_code.co_filename not in _PLUMBING:
                frame.f_trace = trace
        sys.settrace(lambda frame, event, argument: None)  # or Python would ignore `f_trace`

    def close(self) -> None:
        self._is_closed = True
        self._outside.clear()
        if self._has_rung:
            sys.settrace(self._tracer)

    def _inside(self, frame: FrameType | None) -> list[FrameType]:
        return [each for each in _stack(frame) if each not in self._outside]


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


@contextmanager
def _by_signal(block: _Block) -> Iterator[None]:
    """A process has one timer, so we also ring for whoever had set it, such as pytest-timeout."""
    their_handler = signal.getsignal(signal.SIGALRM)
    delay, interval = signal.setitimer(signal.ITIMER_REAL, 0)
    their_due = monotonic() + delay if delay else inf

    def set_timer() -> None:
        due = min(block.due, their_due) if callable(their_handler) else block.due
        signal.setitimer(signal.ITIMER_REAL, max(due - monotonic(), SOONEST))

    def ring(number: int, frame: FrameType | None) -> None:
        nonlocal their_due
        if callable(their_handler) and their_due <= monotonic():
            their_due = their_due + interval if interval else inf
            set_timer()
            their_handler(number, frame)
            return
        error = block.ring(frame) if block.due <= monotonic() else None
        set_timer()
        if error:
            raise error

    try:
        with signals.handling([signal.SIGALRM], ring):
            try:
                set_timer()
                yield
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
    finally:
        if their_due < inf:
            signal.setitimer(signal.ITIMER_REAL, max(their_due - monotonic(), SOONEST), interval)


@contextmanager
def _by_thread(block: _Block) -> Iterator[None]:
    with signals.uninterrupted():
        import ctypes  # only here, so that a fold starts quickly

    raise_in: Callable[[object, object], int] = ctypes.pythonapi.PyThreadState_SetAsyncExc
    ours = threading.get_ident()
    has_ended = threading.Event()

    def ring() -> None:
        while not has_ended.wait(block.due - monotonic()):
            if error := block.ring(sys._current_frames()[ours]):  # noqa: SLF001
                raise_in(ctypes.c_ulong(ours), ctypes.py_object(error))

    ringer = threading.Thread(target=ring, name="alarm", daemon=True)
    ringer.start()
    try:
        yield
    finally:
        has_ended.set()
        ringer.join()
