"""Run CP-SAT so that it can be stopped, and hand over its solutions as they come.

CP-SAT runs on a thread of its own with its signal handler off. So Ctrl-C stays an ordinary
KeyboardInterrupt in the caller's thread, during a solve and after it.
"""

import threading
from collections.abc import Callable, Generator, Mapping
from contextlib import suppress
from queue import Empty, Full, Queue
from time import monotonic
from typing import NamedTuple

from ortools.sat.python import cp_model

from csp.errors import InputError, StuckError
from csp.watch import Watch

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 1.0  # for CP-SAT to notice that it was stopped


class Solution(NamedTuple):
    values: list[int]  # of every variable, by its index
    objective: float


class Runner(NamedTuple):
    """How CP-SAT is to run. The user's parameters override `defaults`, but not `demands`."""

    defaults: Mapping[str, object]
    users: str = ""  # in protobuf's text format
    demands: Mapping[str, object] = {}
    log: Callable[[str], None] | None = None

    def but(self, **demands: object) -> "Runner":
        return self._replace(demands={**self.demands, **demands})

    def solutions(self, cp: cp_model.CpModel, watch: Watch) -> Generator[Solution]:
        """To end is to have finished the search. Close the generator to stop it early."""
        solver = self._solver(cp, watch)
        relay = _Relay(solver, cp)
        try:
            relay.thread.start()
            while isinstance(news := relay.wait(watch), Solution):
                yield news
        finally:
            relay.stop()
        _record(solver, watch)
        if news == cp_model.MODEL_INVALID:
            raise InputError(f"CP-SAT rejects the model: {solver.solution_info()[:300]}")
        if news not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            watch.tick()
            raise StuckError("CP-SAT stopped at a limit in its parameters")

    def first(self, cp: cp_model.CpModel, watch: Watch) -> Solution | None:
        """A solution of a model with no objective, or None if it is proved to have none."""
        found = list(self.but(enumerate_all_solutions=False).solutions(cp, watch))
        return found[0] if found else None

    def _solver(self, cp: cp_model.CpModel, watch: Watch) -> cp_model.CpSolver:
        watch.tick()
        solver = cp_model.CpSolver()
        if len(cp.proto.search_strategy):  # or CP-SAT would take the order as a mere hint
            solver.parameters.search_branching = cp_model.FIXED_SEARCH
        for name, value in self.defaults.items():
            setattr(solver.parameters, name, value)
        solver.parameters.merge_text_format(self.users)
        demands = {**self.demands, "catch_sigint_signal": False, "log_to_stdout": False}
        if self.log:
            demands["log_search_progress"], solver.log_callback = True, self.log
        for name, value in demands.items():
            setattr(solver.parameters, name, value)
        return solver


class _Relay(cp_model.CpSolverSolutionCallback):
    """Carries solutions, and at last the status, from the solving thread to the caller."""

    def __init__(self, solver: cp_model.CpSolver, cp: cp_model.CpModel) -> None:
        super().__init__()
        self.solver = solver
        self.queue: Queue[object] = Queue(maxsize=32)
        self.stopped = False
        self.thread = threading.Thread(target=self.run, args=[cp], name="cp-sat", daemon=True)

    def run(self, cp: cp_model.CpModel) -> None:
        try:
            self.post(self.solver.solve(cp, self))
        except Exception as error:
            self.post(error)

    def on_solution_callback(self) -> None:
        self.post(Solution(list(self.response_proto.solution), self.objective_value))

    def post(self, news: object) -> None:
        while not self.stopped:
            with suppress(Full):
                return self.queue.put(news, timeout=_POLL_SECONDS)
        return None

    def wait(self, watch: Watch) -> object:
        while True:
            watch.tick()
            with suppress(Empty):
                news = self.queue.get(timeout=_POLL_SECONDS)
                if isinstance(news, Exception):
                    raise news
                return news

    def stop(self) -> None:
        self.stopped = True
        give_up = monotonic() + _GRACE_SECONDS
        while self.thread.is_alive() and monotonic() < give_up:
            self.solver.stop_search()  # again and again: one sent before the solve starts is lost
            self.thread.join(_POLL_SECONDS)


def _record(solver: cp_model.CpSolver, watch: Watch) -> None:
    counters = watch.figures.setdefault("search", {})
    for name, count in (("branches", solver.num_branches), ("conflicts", solver.num_conflicts)):
        counters[name] = counters.get(name, 0) + count
