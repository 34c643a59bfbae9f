"""Share a search tree among the workers of any `concurrent.futures` executor.

A task explores one subtree for a fraction of a second and hands back what is left. So no task
needs cancelling, and a subtree that proves large is split as soon as a worker is idle.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from typing import NamedTuple

from csp.base.errors import StuckError
from csp.base.watch import Watch, uninterrupted
from csp.jigsaw.solvers.search.plan import Plan
from csp.jigsaw.solvers.search.tree import (
    Frame,
    Path,
    Progress,
    Stack,
    after,
    explore,
    matching_moves,
    root,
)

TASK_SECONDS = 0.6
MOST_ON_WINDOWS = 61  # processes in a pool; further tasks wait their turn


class Mark(NamedTuple):
    """Of one depth's moves, `start:stop` are being explored and `stop:end` are still to come."""

    start: int
    stop: int
    end: int


Checkpoint = list[Mark]


Task = Future[tuple[Progress, Checkpoint]]


def own_pool(workers: int) -> Executor:
    if sys.platform == "win32":
        workers = min(workers, MOST_ON_WINDOWS)
    return ProcessPoolExecutor(workers, initializer=_serve_parent)


def explore_shared(
    plan: Plan, executor: Executor, workers: int, enough: int, watch: Watch
) -> Generator[Progress]:
    idle, running = [checkpoint(root(plan))], set[Task]()
    try:
        while idle or running:
            for _ in range(workers - len(running) - len(idle)):
                idle += split(idle.pop(0)) if idle else []
            with uninterrupted():  # a new worker must not meet Ctrl-C before it can ignore it
                running |= {executor.submit(_task, plan, start, enough) for start in idle}
            done = set[Task]()
            while not done:
                watch.tick()
                done, running = wait(running, timeout=0.05, return_when=FIRST_COMPLETED)
            results = [task.result() for task in done]
            idle = [rest for _, rest in results if rest]
            yield from (progress for progress, _ in results)
    except BrokenExecutor as error:
        raise StuckError(f"a worker of the search died: {error}") from error
    finally:
        for future in running:
            future.cancel()


def _task(plan: Plan, start: Checkpoint, enough: int) -> tuple[Progress, Checkpoint]:
    watch = Watch(TASK_SECONDS)
    stack, paths, nodes = restored(plan, start), list[Path](), 0
    while True:
        found, stack, more = explore(plan, stack, enough)
        paths, nodes = paths + found, nodes + more
        if not stack or len(paths) >= enough or watch.remaining < 0:
            return Progress(paths, [], nodes), checkpoint(stack)


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()


def checkpoint(stack: Stack) -> Checkpoint:
    return [Mark(frame.start, frame.stop, frame.moves.size) for frame in stack]


def restored(plan: Plan, marks: Checkpoint) -> Stack:
    """The stack again. Making its boards anew is far quicker than sending them."""
    [(boards, moves, _, _)], stack = root(plan), list[Frame]()
    for depth, (start, stop, end) in enumerate(marks):
        stack.append(Frame(boards, moves[:end], start, stop))
        if len(stack) < len(marks):
            boards = after(plan, plan.steps[depth], boards, moves[start:stop])
            moves = matching_moves(plan, plan.steps[depth + 1], boards)
    return stack


def split(marks: Checkpoint) -> list[Checkpoint]:
    """Two parts with no work in common, cut near the root; or the whole, if it is too small."""
    for depth, (start, stop, end) in enumerate(marks):
        if end - stop > (depth == len(marks) - 1):
            middle = (stop + end) // 2
            kept, given = Mark(start, stop, middle), Mark(middle, middle, end)
            return [[*marks[:depth], kept, *marks[depth + 1 :]], [*marks[:depth], given]]
    return [marks]
