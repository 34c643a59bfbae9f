"""`Watch`: a job's deadline, its work, its time in each phase, its progress and its warnings."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any, TypeVar

from csp.base.alarm import OutOfTime, alarm
from csp.base.signals import ctrl_c_unswallowed, uninterrupted

__all__ = ["OutOfTime", "Watch", "Work"]

T = TypeVar("T")


class Work:
    """What things cost in *work*: about the seconds that they took on the benchmark's machine.

    Work is counted and not timed, so a budget of it ends at the same point on any machine.
    """

    SLICE = 0.01  # of the search
    PLANNED_TILE = 1e-4  # before the search starts
    LAID_TILE = 1e-5  # in a layout that a solver hands over, or that is scored
    EDGE = 1e-5  # of the adjacency graph
    PRUNED_CANDIDATE = 2e-6
    MODEL_PART = 1e-5  # a variable or a constraint, to build it and for CP-SAT to load it
    DETERMINISTIC_SECOND = 1.0  # CP-SAT's own measure, which took from 0.7 to 2 seconds


class Watch:
    """A job's clock, passed to all its code. Long loops call `tick`, which raises `OutOfTime`."""

    def __init__(self, seconds: float | None = None) -> None:
        self.started = monotonic()
        self.deadline = math.inf if seconds is None else self.started + seconds
        self.work_done = 0.0
        self.work_left = math.inf
        self._paid_by: Watch | None = None  # the watch that this one's work is charged to as well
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

    def spend(self, work: float) -> None:
        """Count some work. If that uses up the budget, the next `tick` raises."""
        self.work_done += work
        self.work_left -= work
        if self.work_left <= 0:
            self.deadline = -math.inf
        if self._paid_by:
            self._paid_by.spend(work)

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

    def for_part(self, phase: str, seconds: float = math.inf, work: float = math.inf) -> "Watch":
        """Give a separate watch for a part of the job, whose time is charged to one `phase`.

        It has its own figures, and allows so many `seconds` and so much `work`, if this one does.
        """
        self.enter(phase)
        part = Watch(min(seconds, self.remaining))
        part.work_left = min(work, self.work_left)
        part._paid_by = self
        return part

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
        with ctrl_c_unswallowed(), alarm(self.remaining):
            yield
        self.tick()
