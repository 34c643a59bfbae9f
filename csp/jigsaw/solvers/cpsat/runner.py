"""Run CP-SAT so that it can be stopped, and hand over its solutions as they come.

CP-SAT runs on a thread of its own with its signal handler off. So Ctrl-C stays an ordinary
KeyboardInterrupt in the caller's thread, during a solve and after it.
"""

import difflib
import threading
from collections.abc import Callable, Generator, Mapping
from contextlib import suppress
from math import isclose
from queue import Empty, Full, Queue
from time import monotonic
from typing import Any, NamedTuple

from ortools.sat.python import cp_model

from csp.base.errors import InputError, StuckError, excerpt
from csp.base.watch import Watch

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 1.0  # for CP-SAT to notice that it was stopped

# These models are clauses and little else, so the LP and most simplification only cost time.
TUNED: dict[str, object] = {
    "linearization_level": 0,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "use_sat_inprocessing": False,
    "max_presolve_iterations": 1,
    # By default, either of these would swallow a small objective.
    "absolute_gap_limit": 0,
    "mip_wanted_precision": 0,
}
# With other values CP-SAT loses solutions, and still reports that it has them all.
UNFROZEN = {"fix_variables_to_their_hinted_value": False}
ENUMERATING = UNFROZEN | {
    "enumerate_all_solutions": True,
    "keep_all_feasible_solutions_in_presolve": True,
    "use_optional_variables": False,
    "num_workers": 1,
    "num_search_workers": 1,
}
# These can abort the process, write files, or report a half-made solution or a false bound.
_REFUSED = (
    "debug_",
    "output_",
    "disable_constraint_expansion",
    "instantiate_all_variables",
    "mip_compute_true_objective_bound",
)


class Solution(NamedTuple):
    values: list[int]  # of every variable, by its index
    bound: float | None = None  # on the objective


class Runner(NamedTuple):
    """How CP-SAT is to run. The user's parameters override `defaults`, but not `overrides`."""

    defaults: Mapping[str, object]
    users: Any = None  # a protobuf `SatParameters`
    overrides: Mapping[str, object] = {}
    log: Callable[[str], None] | None = None

    @classmethod
    def tuned(
        cls,
        params: Mapping[str, object] | None = None,
        log: Callable[[str], None] | None = None,
        **more: object,
    ) -> "Runner":
        return cls(TUNED | more, _parsed(params) if params else None, log=log)

    def quiet(self) -> "Runner":
        return self._replace(log=None)

    def with_defaults(self, **defaults: object) -> "Runner":
        return self._replace(defaults={**self.defaults, **defaults})

    def with_overrides(self, **overrides: object) -> "Runner":
        return self._replace(overrides={**self.overrides, **overrides})

    def overruling(self, overrides: Mapping[str, object], when: str, watch: Watch) -> "Runner":
        """Like `with_overrides`, and a user who asked for other values is told."""
        for field, value in self.users.ListFields() if self.users else ():
            if value != overrides.get(field.name, value):
                watch.warn(f"CP-SAT's {field.name} is refused {when}, where it would mislead")
        return self.with_overrides(**overrides)

    def solutions(self, cp: cp_model.CpModel, watch: Watch) -> Generator[Solution]:
        """A solution comes again with each better bound. To end is to have finished the search."""
        solver = self._solver(cp, watch)
        relay = _Relay(solver, cp)
        solver.best_bound_callback = relay.on_bound if cp.has_objective() else None
        solver.log_callback = relay.post if self.log else None
        try:
            relay.thread.start()
            while isinstance(news := relay.wait(watch), Solution | str):
                if isinstance(news, Solution):
                    yield news
                elif self.log:  # here, since an error on CP-SAT's thread would abort the process
                    self.log(news)
        finally:
            relay.stop()
            if relay.has_ended:
                _record(solver, watch)
        if news == cp_model.MODEL_INVALID:
            raise InputError(f"CP-SAT rejects the model: {solver.solution_info()[:300]}")
        if doubt := _doubt(solver, cp, news):
            watch.tick()
            raise StuckError(doubt)

    def first(self, cp: cp_model.CpModel, watch: Watch) -> Solution | None:
        """A solution of a model, or None if it is proved to have none."""
        found = list(self.with_overrides(enumerate_all_solutions=False).solutions(cp, watch))
        return found[0] if found else None

    def _solver(self, cp: cp_model.CpModel, watch: Watch) -> cp_model.CpSolver:
        watch.tick()
        solver = cp_model.CpSolver()
        if len(cp.proto.search_strategy):  # or CP-SAT would take the order as a mere hint
            solver.parameters.search_branching = cp_model.FIXED_SEARCH
        for name, value in self.defaults.items():
            setattr(solver.parameters, name, value)
        solver.parameters.merge_text_format(str(self.users or ""))
        ours = {"catch_sigint_signal": False, "log_to_stdout": False}
        overrides = dict(self.overruling(ours, "here", watch).overrides)
        if self.log:
            overrides["log_search_progress"] = True
        for name, value in overrides.items():
            setattr(solver.parameters, name, value)
        if solver.parameters.num_search_workers:  # the old name; CP-SAT refuses both at once
            solver.parameters.num_workers = 0
        return solver


class _Relay(cp_model.CpSolverSolutionCallback):
    """Carries solutions, log lines and the status from the solving thread to the caller."""

    def __init__(self, solver: cp_model.CpSolver, cp: cp_model.CpModel) -> None:
        super().__init__()
        self.solver, self.is_integral = solver, not cp.proto.has_floating_point_objective()
        self.queue: Queue[object] = Queue(maxsize=32)
        self.stopped = self.has_ended = False
        self.values: list[int] | None = None
        self.thread = threading.Thread(target=self.run, args=[cp], name="cp-sat", daemon=True)

    def run(self, cp: cp_model.CpModel) -> None:
        try:
            status = self.solver.solve(cp, self)
            self.has_ended = True
            self.post(status)
        except Exception as error:
            self.post(error)

    def on_solution_callback(self) -> None:
        self.values = list(self.response_proto.solution)
        self.on_bound(self.best_objective_bound)

    def on_bound(self, bound: float) -> None:
        if self.values is not None:  # CP-SAT's own scaling leaves noise in the last digits
            self.post(Solution(self.values, float(round(bound)) if self.is_integral else bound))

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


def _doubt(solver: cp_model.CpSolver, cp: cp_model.CpModel, status: object) -> str | None:
    """Why a solve that has ended is no proof, whatever its status says."""
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        return "CP-SAT stopped at a limit in its parameters"
    is_optimum = status == cp_model.OPTIMAL and cp.has_objective()
    allows_gap = solver.parameters.absolute_gap_limit or solver.parameters.relative_gap_limit
    if (
        is_optimum
        and allows_gap
        and not isclose(solver.objective_value, solver.best_objective_bound)
    ):
        return "CP-SAT stopped at its gap limit"
    is_frozen = solver.parameters.fix_variables_to_their_hinted_value
    if is_frozen and cp.proto.has_solution_hint() and (is_optimum or status == cp_model.INFEASIBLE):
        return "CP-SAT's variables were fixed to their hints, which proves nothing"
    return None


def _record(solver: cp_model.CpSolver, watch: Watch) -> None:
    counters = watch.figures.setdefault("search", {})
    for name, count in (("branches", solver.num_branches), ("conflicts", solver.num_conflicts)):
        counters[name] = counters.get(name, 0) + count


def _parsed(params: Mapping[str, object]) -> Any:
    """A user's parameters, checked against CP-SAT's schema and against what we must prove."""
    from google.protobuf import text_format  # only here, as it is slow to import
    from ortools.sat import sat_parameters_pb2

    message = sat_parameters_pb2.SatParameters()
    known = message.DESCRIPTOR.fields_by_name
    for name, given in params.items():
        if name not in known:
            nearest = difflib.get_close_matches(str(name), list(known), 1, cutoff=0)[0]
            cause = f"CP-SAT has no parameter {excerpt(str(name))}; did you mean '{nearest}'?"
            raise InputError(cause)
        value = getattr(given, "name", given)  # OR-Tools' enum values go by their names
        is_text = known[name].type == known[name].TYPE_STRING and str(value)[:1] not in "'\"["
        try:
            text_format.Merge(f"{name}: {repr(value) if is_text else value}", message)
        except (text_format.ParseError, ValueError):
            raise InputError(f"{excerpt(str(value))} is no value for CP-SAT's {name}") from None
    for field, value in message.ListFields():
        if field.name.startswith(_REFUSED) and value != field.default_value:
            raise InputError(f"CP-SAT's {field.name} is refused: no answer could then be trusted")
    return message
