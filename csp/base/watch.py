"""`Watch`: a job's deadline, its time in each phase, its progress and its warnings."""

import math
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from inspect import currentframe
from time import monotonic
from types import FrameType
from typing import Any, TypeVar

from csp.base.signals import ctrl_c_unswallowed, handling, in_main_thread, uninterrupted

T = TypeVar("T")

LONGEST_ALARM = 1e8  # seconds; `setitimer` refuses much longer delays
SNOOZE = 0.002  # seconds until the alarm rings again, if it rang during an import
LONGEST_IMPORT = 30.0  # seconds past the deadline; no library takes so long, so the import has hung


class OutOfTime(BaseException):
    """The deadline passed. Like Ctrl-C, it gets through a user's `except Exception`."""


class Watch:
    """A job's clock, passed to all its code. Long loops call `tick`, which raises `OutOfTime`."""

    def __init__(self, seconds: float | None = None) -> None:
        self.started = monotonic()
        self.deadline = math.inf if seconds is None else self.started + seconds
        self.solver: str | None = None  # the name of the solver that is running, or that ran last
        self.phase = "prepare"
        self.progress = ""  # for the progress line, such as "120 layouts"
        self.figures: dict[str, Any] = {}  # for `--stats`
        self.warnings: list[str] = []
        self.on_warning: Callable[[str], None] = lambda warning: None
        self._phase_started = self.started
        self._seconds: dict[str, float] = {}  # spent in each phase

    @property
    def elapsed(self) -> float:
        return monotonic() - self.started

    @property
    def worked(self) -> float:
        """The elapsed seconds, not counting the time spent on imports."""
        return self.elapsed - self._seconds.get("import", 0)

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

    def ticking(self, items: Iterable[T]) -> Iterator[T]:
        """Yield the items, checking the deadline before each."""
        for item in items:
            if monotonic() > self.deadline:
                raise OutOfTime
            yield item

    def enter(self, phase: str) -> None:
        """Charge the time from now on to a phase."""
        now = monotonic()
        spent = now - self._phase_started
        self._seconds[self.phase] = self._seconds.get(self.phase, 0) + spent
        self.phase = phase
        self._phase_started = now

    @contextmanager
    def during(self, phase: str) -> Iterator[None]:
        """Charge a `with` block to a phase. Unless it raises, go back to the phase before."""
        before = self.phase
        self.enter(phase)
        yield
        self.enter(before)

    @contextmanager
    def importing(self) -> Iterator[None]:
        """Wrap a slow import: charge it to the phase "import", and defer Ctrl-C until it ends."""
        with self.during("import"), uninterrupted():
            yield

    def for_side_job(self, phase: str, seconds: float = math.inf) -> "Watch":
        """Give a separate watch for a sub-job, whose time this watch charges to one `phase`.

        The new watch has its own figures. It allows `seconds`, but never outlasts this deadline.
        """
        self.enter(phase)
        return Watch(min(seconds, self.remaining))

    def unlimited(self) -> "Watch":
        """A new watch with no deadline, which shares this one's list of warnings."""
        watch = Watch()
        watch.warnings = self.warnings
        return watch

    def stats(self) -> dict[str, Any]:
        """The figures, with the seconds of each phase."""
        self.enter(self.phase)  # which brings the current phase's time up to date
        seconds = {**self._seconds, "total": self.elapsed}
        rounded = {phase: round(spent, 4) for phase, spent in seconds.items()}
        return {"seconds": rounded, **self.figures}

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Enforce the deadline on code that never calls `tick`: a blocked read, a user's function.

        Such code may catch the exception that should stop it, and go on with a wrong value. So the
        end of the block raises again if the deadline passed, or Ctrl-C came, while the block ran.
        """
        self.tick()
        with ctrl_c_unswallowed(), self._alarm():
            yield
        self.tick()

    @contextmanager
    def _alarm(self) -> Iterator[None]:
        """Raise `OutOfTime` at the deadline, unless SIGALRM is unavailable or in use."""
        if self.remaining > LONGEST_ALARM or not _alarm_is_free():
            yield
            return

        imports_outside = _imports_under_way(currentframe())

        def ring(number: int, frame: FrameType | None) -> None:
            # An exception would leave a library half loaded for the life of the process.
            is_importing = _imports_under_way(frame) > imports_outside
            if is_importing and self.remaining > -LONGEST_IMPORT:
                signal.setitimer(signal.ITIMER_REAL, SNOOZE)
            else:
                raise OutOfTime

        with handling([signal.SIGALRM], ring):
            try:
                delay = max(self.remaining, 0.001)  # a delay of 0 would switch the alarm off
                signal.setitimer(signal.ITIMER_REAL, delay)
                yield
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)


def _imports_under_way(frame: FrameType | None) -> int:
    """Count the frames of Python's import machinery in a stack."""
    count = 0
    while frame is not None:
        count += frame.f_code.co_filename.startswith("<frozen importlib")
        frame = frame.f_back
    return count


def _alarm_is_free() -> bool:
    if not hasattr(signal, "setitimer") or not in_main_thread():
        return False
    return signal.getsignal(signal.SIGALRM) is signal.SIG_DFL
