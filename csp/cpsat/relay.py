"""Run CP-SAT in a background thread, and pass its messages to `runner.py` through a queue.

CP-SAT's signal handler is off. So Ctrl-C stays an ordinary KeyboardInterrupt in the caller's
thread, during a solve and after it.
"""

import threading
from contextlib import suppress
from queue import Empty, Full, Queue
from time import monotonic
from typing import NamedTuple

from ortools.sat.python import cp_model

from csp.base.watch import Watch

POLL_SECONDS = 0.05  # how often a waiting thread checks the deadline or the stop flag
GRACE_SECONDS = 1.0  # how long `stop` waits for CP-SAT's thread to end
MOST_WAITING = 32  # messages in the queue; when it is full, CP-SAT waits for the caller


class Solution(NamedTuple):
    """One solution of a model."""

    values: list[int]  # the value of every variable, by its index
    bound: float | None = None  # CP-SAT's best bound on the objective


class Relay(cp_model.CpSolverSolutionCallback):
    """Runs one solve. A message is a `Solution`, a log line, or finally the solve's status."""

    def __init__(self, solver: cp_model.CpSolver, cp: cp_model.CpModel, has_log: bool) -> None:
        super().__init__()
        self.has_ended = False
        self._solver = solver
        self._cp = cp
        self._queue: Queue[object] = Queue(MOST_WAITING)
        self._is_stopped = False
        self._values: list[int] | None = None  # of the latest solution
        self._thread = threading.Thread(target=self._solve, name="cp-sat", daemon=True)
        if cp.has_objective():
            solver.best_bound_callback = self._post_solution  # again, with the better bound
        if has_log:
            solver.log_callback = self._post

    # In the caller's thread.

    def start(self) -> None:
        self._thread.start()

    def next_message(self, watch: Watch) -> object:
        while True:
            watch.tick()
            with suppress(Empty):
                message = self._queue.get(timeout=POLL_SECONDS)
                if isinstance(message, Exception):
                    raise message
                return message

    def stop(self) -> None:
        self._is_stopped = True
        give_up = monotonic() + GRACE_SECONDS
        while self._thread.is_alive() and monotonic() < give_up:
            self._solver.stop_search()  # repeated, since a call before the solve starts is lost
            self._thread.join(POLL_SECONDS)

    # In CP-SAT's thread.

    def _solve(self) -> None:
        try:
            status = self._solver.solve(self._cp, self)
            self.has_ended = True
            self._post(status)
        except Exception as error:
            self._post(error)

    def on_solution_callback(self) -> None:
        self._values = list(self.response_proto.solution)
        self._post_solution(self.best_objective_bound)

    def _post_solution(self, bound: float) -> None:
        """Post the latest solution, if there is one, with this bound."""
        if self._values is None:
            return
        if not self._cp.proto.has_floating_point_objective():
            bound = float(round(bound))  # CP-SAT's own scaling leaves noise in the last digits
        self._post(Solution(self._values, bound))

    def _post(self, message: object) -> None:
        while not self._is_stopped:
            with suppress(Full):
                self._queue.put(message, timeout=POLL_SECONDS)
                return
