"""Share a search tree among the workers of any `concurrent.futures` executor.

A task explores one subtree for a fraction of a second, and returns the unexplored rest as a
checkpoint. So no running task needs cancelling, and a large subtree is split as soon as a worker is
idle.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import contextmanager
from typing import NamedTuple

from csp.base.errors import StuckError
from csp.base.signals import uninterrupted
from csp.base.watch import Watch
from csp.search.moves import Path, after
from csp.search.plan import Plan
from csp.search.tree import Level, Progress, Stack, explore, moves_at, root

TASK_SECONDS = 0.6  # how long a task explores before it returns
POLL_SECONDS = 0.05  # how often the parent checks its deadline while it waits
MOST_ON_WINDOWS = 61  # the most processes that Python allows in a pool on Windows


class Bookmark(NamedTuple):
    """Of one depth's moves, `start:stop` are being explored and `stop:end` are still to come."""

    start: int
    stop: int
    end: int


# A stack in compact form, with a mark for each depth. It is small enough to send to a worker.
Checkpoint = list[Bookmark]
Task = Future[tuple[Progress, Checkpoint]]


def process_pool(workers: int) -> Executor:
    """A pool whose workers ignore Ctrl-C, and exit when this process does."""
    if sys.platform == "win32":
        workers = min(workers, MOST_ON_WINDOWS)
    # Without `allow_none`, merely asking would fix the start method for the whole program.
    default_method = multiprocessing.get_all_start_methods()[0]
    method = multiprocessing.get_start_method(allow_none=True) or default_method
    if method == "forkserver":
        # The whole program shares the fork server, which must not inherit our blocked SIGINT.
        method = "spawn"
    context = multiprocessing.get_context(method)
    return _SigintBlockingPool(workers, context, initializer=_initialise_worker)


class _SigintBlockingPool(ProcessPoolExecutor):
    """Starts workers with SIGINT blocked, or Ctrl-C would kill one before its initializer ran."""

    def submit(self, *arguments, **keywords):  # type: ignore[no-untyped-def]
        with uninterrupted(), _ctrl_c_blocked():  # this is where workers are started
            return super().submit(*arguments, **keywords)


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Block SIGINT. A spawned process inherits the signal mask, but not the signal handlers."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _initialise_worker() -> None:
    """Ignore Ctrl-C, and start a thread that ends this worker when its parent process ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()


def explore_shared(
    plan: Plan, executor: Executor, workers: int, enough: int, watch: Watch
) -> Generator[Progress]:
    """Explore a plan's whole tree, and yield what each task found.

    A task returns early once it has found `enough` layouts.
    """
    waiting = [checkpoint(root(plan))]
    running: set[Task] = set()
    try:
        while waiting or running:
            idle_workers = workers - len(running)
            for start in _split_among(idle_workers, waiting):
                running.add(executor.submit(_task, plan, start, enough))
            done = _wait_for_some(running, watch)
            running -= done
            waiting = []
            for task in done:
                progress, rest = task.result()
                if rest:
                    waiting.append(rest)
                yield progress
    except BrokenExecutor as error:
        raise StuckError(f"a worker of the search died: {error}") from error
    finally:
        for task in running:
            task.cancel()


def _split_among(workers: int, subtrees: list[Checkpoint]) -> list[Checkpoint]:
    """Split the subtrees until there is one for each worker, as far as they can be split."""
    if not subtrees:
        return []
    parts = list(subtrees)
    for _ in range(workers - len(subtrees)):
        parts += split(parts.pop(0))
    return parts


def _wait_for_some(running: set[Task], watch: Watch) -> set[Task]:
    while True:
        watch.tick()
        done, _ = wait(running, timeout=POLL_SECONDS, return_when=FIRST_COMPLETED)
        if done:
            return done


def _task(plan: Plan, start: Checkpoint, enough: int) -> tuple[Progress, Checkpoint]:
    """Run in a worker: explore a subtree briefly, and return the finds and the unexplored rest."""
    watch = Watch(TASK_SECONDS)
    stack = restored(plan, start)
    paths: list[Path] = []
    nodes = 0
    while True:
        progress = explore(plan, stack, enough)
        stack = progress.stack
        paths += progress.paths
        nodes += progress.nodes
        if not stack or len(paths) >= enough or watch.remaining < 0:
            return Progress(paths, stack=[], nodes=nodes), checkpoint(stack)


def checkpoint(stack: Stack) -> Checkpoint:
    return [Bookmark(level.start, level.stop, level.moves.size) for level in stack]


def restored(plan: Plan, marks: Checkpoint) -> Stack:
    """Rebuild the stack from a checkpoint. Recomputing states is far quicker than sending them."""
    [first_level] = root(plan)
    states, moves, _, _ = first_level
    stack: Stack = []
    for depth, (start, stop, end) in enumerate(marks):
        stack.append(Level(states, moves[:end], start, stop))
        if depth + 1 < len(marks):
            states = after(plan, plan.steps[depth], states, moves[start:stop])
            moves = moves_at(plan, depth + 1, states)
    return stack


def split(marks: Checkpoint) -> list[Checkpoint]:
    """Split a subtree into two disjoint parts, as near the root as possible, if it can be split."""
    for depth, (start, stop, end) in enumerate(marks):
        # Each part needs some work. `given_away` needs a pending move. `kept` has all the work at
        # greater depths, so it needs a pending move too only at the deepest mark.
        is_deepest = depth == len(marks) - 1
        moves_needed = 2 if is_deepest else 1
        if end - stop >= moves_needed:
            middle = (stop + end) // 2
            above, below = marks[:depth], marks[depth + 1 :]
            kept = [*above, Bookmark(start, stop, middle), *below]
            given_away = [*above, Bookmark(middle, middle, end)]
            return [kept, given_away]
    return [marks]
