"""A job's deadline, where its time went, and how far it has come."""

import math
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any, TypeVar

T = TypeVar("T")

STOPPING = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class OutOfTime(BaseException):
    """The deadline passed. Like Ctrl-C, it gets through a user's `except Exception`."""


class Watch:
    """Long loops call `tick`; a progress display reads `phase` and `news`."""

    def __init__(self, seconds: float | None = None) -> None:
        self.started = self._entered = monotonic()
        self.deadline = math.inf if seconds is None else self.started + seconds
        self.phase = "prepare"
        self.news = ""
        self.figures: dict[str, Any] = {}
        self.warnings: list[str] = []
        self.on_warning: Callable[[str], None] = lambda warning: None
        self._seconds: dict[str, float] = {}

    @property
    def elapsed(self) -> float:
        return monotonic() - self.started

    @property
    def remaining(self) -> float:
        return self.deadline - monotonic()

    @property
    def has_deadline(self) -> bool:
        return self.deadline < math.inf

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)
            self.on_warning(warning)

    def tick(self) -> None:
        if monotonic() > self.deadline:
            raise OutOfTime

    def each(self, items: Iterable[T]) -> Iterator[T]:
        """The items, for as long as there is time."""
        for item in items:
            if monotonic() > self.deadline:
                raise OutOfTime
            yield item

    def enter(self, phase: str) -> None:
        now, ended = monotonic(), self.phase
        self._seconds[ended] = self._seconds.get(ended, 0) + now - self._entered
        self.phase, self._entered = phase, now

    @contextmanager
    def during(self, phase: str) -> Iterator[None]:
        before = self.phase
        self.enter(phase)
        yield
        self.enter(before)

    def aside(self, phase: str, seconds: float = math.inf) -> "Watch":
        """A watch for a side job, which counts here as one phase and keeps its own figures."""
        self.enter(phase)
        return Watch(min(seconds, self.remaining))

    def unlimited(self) -> "Watch":
        """A watch with no deadline, whose warnings go to this one."""
        watch = Watch()
        watch.warnings = self.warnings
        return watch

    def stats(self) -> dict[str, Any]:
        self.enter(self.phase)
        seconds = {**self._seconds, "total": self.elapsed}
        return {"seconds": {k: round(v, 4) for k, v in seconds.items()}, **self.figures}

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Hold code that cannot tick (a blocked read, a user's function) to the deadline.

        This needs the alarm signal, so it does nothing where that is missing or in use.
        """
        self.tick()
        if self.remaining > 1e8 or not _alarm_is_free():
            yield
            return

        def ring(*_: object) -> None:
            raise OutOfTime

        with handling([signal.SIGALRM], ring):
            try:
                signal.setitimer(signal.ITIMER_REAL, max(self.remaining, 1e-3))
                yield
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Keep Ctrl-C and the like until the block ends: an import that is cut short stays broken."""
    received: list[int] = []
    handled = [number for number in STOPPING if callable(signal.getsignal(number))]
    with handling(handled, lambda number, _: received.append(number)):
        yield
    if received:
        signal.raise_signal(received[0])


@contextmanager
def handling(numbers: Iterable[int], handler: Callable[[int, object], None]) -> Iterator[None]:
    """Only the main thread can handle signals, so elsewhere this does nothing."""
    before = {number: signal.signal(number, handler) for number in numbers if _in_main_thread()}
    try:
        yield
    finally:
        for number, usual in before.items():
            signal.signal(number, usual)


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _alarm_is_free() -> bool:
    return (
        hasattr(signal, "setitimer")
        and _in_main_thread()
        and signal.getsignal(signal.SIGALRM) is signal.SIG_DFL
    )
