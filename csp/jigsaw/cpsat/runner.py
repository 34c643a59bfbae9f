"""Run CP-SAT so that it can be stopped, and hand over its solutions as they come.

CP-SAT runs on a thread of its own with its signal handler off. So Ctrl-C stays an ordinary
KeyboardInterrupt in the caller's thread, during a solve and after it.
"""

import difflib
import threading
from collections.abc import Callable, Generator, Mapping
from contextlib import suppress
from queue import Empty, Full, Queue
from time import monotonic
from typing import NamedTuple

from google.protobuf import text_format
from ortools.sat import sat_parameters_pb2
from ortools.sat.python import cp_model

from csp.errors import InputError, StuckError, excerpt
from csp.watch import Watch

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 1.0  # for CP-SAT to notice that it was stopped


class Solution(NamedTuple):
    values: list[int]  # of every variable, by its index
    objective: float


class Runner(NamedTuple):
    """CP-SAT's parameters, by name, and where its log goes."""

    params: Mapping[str, object]
    log: Callable[[str], None] | None = None

    def but(self, **params: object) -> "Runner":
        return self._replace(params={**self.params, **params})

    def solutions(self, cp: cp_model.CpModel, watch: Watch) -> Generator[Solution]:
        """To end is to have finished the search. Close the generator to stop it early."""
        solver = self._solver(watch)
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

    def _solver(self, watch: Watch) -> cp_model.CpSolver:
        watch.tick()
        solver = cp_model.CpSolver()
        params = {**self.params, "catch_sigint_signal": False}
        if self.log:
            params |= {"log_search_progress": True, "log_to_stdout": False}
            solver.log_callback = self.log
        solver.parameters.merge_text_format(parameter_text(params))
        return solver


def parameter_text(params: Mapping[str, object]) -> str:
    """The parameters in protobuf's text format, each checked on the way."""
    message = sat_parameters_pb2.SatParameters()
    known = message.DESCRIPTOR.fields_by_name
    for name, value in params.items():
        if name not in known:
            nearest = difflib.get_close_matches(name, known, 1, cutoff=0)[0]
            raise InputError(f"CP-SAT has no parameter {excerpt(name)}; did you mean '{nearest}'?")
        is_text = known[name].type == known[name].TYPE_STRING and str(value)[:1] not in "'\"["
        try:
            text_format.Merge(f"{name}: {repr(value) if is_text else value}", message)
        except (text_format.ParseError, ValueError):
            raise InputError(f"{excerpt(str(value))} is no value for CP-SAT's {name}") from None
    return str(message)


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
