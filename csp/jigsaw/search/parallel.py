"""Share a search tree among the workers of any `concurrent.futures` executor.

A task explores one subtree for a fraction of a second and hands back what is left. So no task
needs cancelling, and a subtree that proves large is split as soon as a worker is idle.
"""

import multiprocessing
import os
import signal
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

from csp.errors import StuckError
from csp.jigsaw.search.plan import Plan
from csp.jigsaw.search.tree import Progress, Stack, explore, root, split
from csp.watch import Watch, uninterrupted

TASK_EFFORT = 8_000_000


def own_pool(workers: int) -> Executor:
    return ProcessPoolExecutor(workers, initializer=_serve_parent)


def explore_shared(
    plan: Plan, executor: Executor, workers: int, enough: int, watch: Watch
) -> Generator[Progress]:
    idle: list[Stack] = [root(plan)]
    running: set[Future[Progress]] = set()
    try:
        while idle or running:
            for _ in range(workers - len(running) - len(idle)):
                idle += split(idle.pop(0)) if idle else []
            with uninterrupted():  # a new worker must not meet Ctrl-C before it can ignore it
                running |= {executor.submit(explore, plan, s, TASK_EFFORT, enough) for s in idle}
            done: set[Future[Progress]] = set()
            while not done:
                watch.tick()
                done, running = wait(running, timeout=0.05, return_when=FIRST_COMPLETED)
            progress = [future.result() for future in done]
            idle = [each.stack for each in progress if each.stack]
            yield from progress
    except BrokenExecutor as error:
        raise StuckError(f"a worker of the search died: {error}") from error
    finally:
        for future in running:
            future.cancel()


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
