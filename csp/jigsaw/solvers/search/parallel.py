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

from csp.base.errors import StuckError
from csp.base.watch import Watch, uninterrupted
from csp.jigsaw.solvers.search.bookmarks import Bookmark, bookmark, reopened, split
from csp.jigsaw.solvers.search.plan import Plan
from csp.jigsaw.solvers.search.tree import Path, Progress, explore, root

TASK_SECONDS = 0.6
MOST_ON_WINDOWS = 61  # processes in a pool; further tasks wait their turn

Task = Future[tuple[Progress, Bookmark]]


def own_pool(workers: int) -> Executor:
    if sys.platform == "win32":
        workers = min(workers, MOST_ON_WINDOWS)
    return ProcessPoolExecutor(workers, initializer=_serve_parent)


def explore_shared(
    plan: Plan, executor: Executor, workers: int, enough: int, watch: Watch
) -> Generator[Progress]:
    idle, running = [bookmark(root(plan))], set[Task]()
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


def _task(plan: Plan, start: Bookmark, enough: int) -> tuple[Progress, Bookmark]:
    watch = Watch(TASK_SECONDS)
    stack, paths, nodes = reopened(plan, start), list[Path](), 0
    while True:
        found, stack, more = explore(plan, stack, enough)
        paths, nodes = paths + found, nodes + more
        if not stack or len(paths) >= enough or watch.remaining < 0:
            return Progress(paths, [], nodes), bookmark(stack)


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
