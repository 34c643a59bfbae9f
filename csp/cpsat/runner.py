"""Run CP-SAT on a model, and raise `StuckError` unless the solve ends in a proof.

Every solve goes through a `Runner`, which layers our tuned parameters, a user's, and those that we
must enforce because other values make CP-SAT report false results.
"""

import difflib
import re
import threading
from collections.abc import Callable, Generator, Mapping
from contextlib import suppress
from math import isclose
from queue import Empty, Full, Queue
from time import monotonic
from typing import Any, NamedTuple

from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import CpModel
from ortools.sat.python.cp_model_helper import SatParameters

from csp.base.errors import OUT_OF_CONFLICTS, InputError, LimitError, StuckError, excerpt
from csp.base.signals import uninterrupted
from csp.base.watch import Watch, Work
from csp.cpsat.workarounds import without_known_bugs

IN_RANDOM_ORDER = SatParameters.IN_RANDOM_ORDER  # a value for `preferred_variable_order`

# These models are clauses and little else, so the LP and most simplification only cost time.
# Redundant constraints that count each label were tried too, and were no faster.
TUNED: dict[str, object] = {
    "linearization_level": 0,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "use_sat_inprocessing": False,
    "max_presolve_iterations": 1,
    # With the default of either, CP-SAT would ignore very small differences in the objective.
    "absolute_gap_limit": 0,
    "mip_wanted_precision": 0,
}
# We handle Ctrl-C and the log ourselves.
EMBEDDED = {"catch_sigint_signal": False, "log_to_stdout": False}
# `UNFROZEN` keeps a hint from fixing variables, and `ENUMERATING` is for listing every solution.
# With other values for these parameters, CP-SAT loses solutions but still reports a full search.
UNFROZEN = {"fix_variables_to_their_hinted_value": False}
ENUMERATING = UNFROZEN | {
    "enumerate_all_solutions": True,
    "keep_all_feasible_solutions_in_presolve": True,
    "use_optional_variables": False,
    "num_workers": 1,
    "num_search_workers": 1,
}
# A parameter whose name has one of these prefixes can abort the process, write files, or report an
# incomplete solution or a false bound.
_REFUSED = (
    "debug_",
    "output_",
    "disable_constraint_expansion",
    "instantiate_all_variables",
    "mip_compute_true_objective_bound",
)

# Presolve loses solutions, and still reports success, if a variable in a product can be 2**26, or
# if a coefficient is near 2**32. It also makes new coefficients by multiplying, so the product of a
# coefficient and a bound is limited too. Each limit is a quarter of the number that fails.
SAFE_NUMBER = 2**24
SAFE_PRODUCT = 2**30
_INFINITE = 2**62  # CP-SAT writes "no bound" as a number above this

Log = Callable[[str], None]

_PROTOBUF_FIELD = r'\b[a-z_]+: (-?\d+|".*?")'  # such as `coeffs: -1` or `name: "x"`

POLL_SECONDS = 0.05  # how often a waiting thread checks the deadline or the stop flag
GRACE_SECONDS = 1.0  # how long `stop` waits for CP-SAT's thread to end
MOST_WAITING = 32  # messages in the queue; when it is full, CP-SAT waits for the caller


class Solution(NamedTuple):
    """One solution of a model."""

    values: list[int]  # the value of every variable, by its index
    bound: float | None = None  # CP-SAT's best bound on the objective


class Runner(NamedTuple):
    """CP-SAT's parameters in three layers: `overrides` beat `users`, which beat `defaults`."""

    defaults: Mapping[str, object]
    users: Any = None  # the user's parameters, as a protobuf `SatParameters`
    overrides: Mapping[str, object] = {}
    log: Log | None = None  # receives each line of CP-SAT's log
    is_counted: bool = True  # whether its branches and conflicts go into the job's figures

    @classmethod
    def tuned(
        cls, params: Mapping[str, object] | None = None, log: Log | None = None, **more: object
    ) -> "Runner":
        """A runner whose defaults are `TUNED` plus `more`. `params` are the user's parameters."""
        return cls(TUNED | more, parsed(params) if params else None, log=log)

    def on_the_side(self) -> "Runner":
        """A runner for a further question about a layout, which is neither logged nor counted."""
        return self._replace(log=None, is_counted=False)

    def with_defaults(self, **defaults: object) -> "Runner":
        return self._replace(defaults={**self.defaults, **defaults})

    def with_overrides(self, **overrides: object) -> "Runner":
        return self._replace(overrides={**self.overrides, **overrides})

    def overruling(self, overrides: Mapping[str, object], when: str, watch: Watch) -> "Runner":
        """Like `with_overrides`, but warn if that overrides a user's value.

        `when` goes into the warning, as in "... is refused in a count".
        """
        if self.users is not None:
            for field, value in self.users.ListFields():
                if field.name in overrides and value != overrides[field.name]:
                    watch.warn(f"CP-SAT's {field.name} is refused {when}, where it would mislead")
        return self.with_overrides(**overrides)

    def solutions(self, cp: cp_model.CpModel, watch: Watch) -> Generator[Solution]:
        """Yield each solution, and yield the latest one again whenever the bound improves.

        The generator ends normally only if CP-SAT has completed its search. If CP-SAT stops at a
        limit, `StuckError` is raised.
        """
        watch.tick()
        variable_count = len(cp.proto.variables)
        cp = without_known_bugs(cp)
        solver = self.overruling(EMBEDDED, "here", watch).configured(cp)
        if solver.parameters.cp_model_presolve and not is_safe_to_presolve(cp):
            safer = self.overruling({"cp_model_presolve": False}, "on such large numbers", watch)
            solver = safer.with_overrides(**EMBEDDED).configured(cp)
        allowed = watch.work_left / Work.DETERMINISTIC_SECOND
        solver.parameters.max_deterministic_time = min(
            solver.parameters.max_deterministic_time, allowed
        )

        thread = _SolverThread(solver, cp, has_log=self.log is not None)
        try:
            thread.start()
            while True:
                message = thread.next_message(watch)
                if isinstance(message, Solution):
                    yield message._replace(values=message.values[:variable_count])
                elif isinstance(message, str) and self.log:
                    # Log in this thread: an exception in CP-SAT's thread would end the process.
                    self.log(message)
                else:
                    status = message
                    break
        finally:
            thread.stop()
            if thread.has_ended and self.is_counted:
                record_effort(solver, watch)

        watch.spend(Work.DETERMINISTIC_SECOND * solver.deterministic_time)
        if status == cp_model.MODEL_INVALID:
            raise rejection(solver.solution_info())
        if reason := why_unproved(solver, cp, status):
            watch.tick()  # if our own deadline has passed too, report that instead
            raise StuckError(reason)

    def first(self, cp: cp_model.CpModel, watch: Watch) -> Solution | None:
        """A solution of a model, or None if it is proved to have none."""
        # `list` runs the generator to its end, where it checks the solve's status.
        found = list(self.with_overrides(enumerate_all_solutions=False).solutions(cp, watch))
        return found[0] if found else None

    def configured(self, cp: cp_model.CpModel) -> cp_model.CpSolver:
        """A solver with all the parameters set."""
        solver = cp_model.CpSolver()
        if len(cp.proto.search_strategy) > 0:  # by default CP-SAT may ignore a decision strategy
            solver.parameters.search_branching = cp_model.FIXED_SEARCH
        for name, value in self.defaults.items():
            setattr(solver.parameters, name, value)
        if self.users is not None:
            solver.parameters.merge_text_format(str(self.users))
        for name, value in self.overrides.items():
            setattr(solver.parameters, name, value)
        if self.log:
            solver.parameters.log_search_progress = True
        # `num_search_workers` is the old name of `num_workers`, and CP-SAT refuses both at once.
        if solver.parameters.num_search_workers:
            solver.parameters.num_workers = 0
        return solver


def rejection(complaint: str) -> InputError:
    """The error for an invalid model: CP-SAT's message, without its dumps of the protobuf."""
    if re.search(r"overflow|int64|too large", complaint):
        return LimitError("the model's numbers are too large for CP-SAT's 64-bit integers")
    words = re.sub(_PROTOBUF_FIELD, " ", complaint).partition("{")[0]
    return InputError(f"CP-SAT rejects the model: {' '.join(words.split()).rstrip(':')}")


def why_unproved(solver: cp_model.CpSolver, cp: cp_model.CpModel, status: object) -> str | None:
    """The reason why a finished solve is not a proof, or None if it is a proof."""
    parameters = solver.parameters
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        if solver.num_conflicts >= parameters.max_number_of_conflicts:
            return OUT_OF_CONFLICTS
        return "CP-SAT stopped at a limit in its parameters"
    claims_optimum = status == cp_model.OPTIMAL and cp.has_objective()
    allows_gap = parameters.absolute_gap_limit or parameters.relative_gap_limit
    if claims_optimum and allows_gap:
        has_gap = not isclose(solver.objective_value, solver.best_objective_bound)
        if has_gap:
            return "CP-SAT stopped at its gap limit"
    claims_a_proof = claims_optimum or status == cp_model.INFEASIBLE
    is_frozen = parameters.fix_variables_to_their_hinted_value and cp.proto.has_solution_hint()
    if claims_a_proof and is_frozen:
        return "CP-SAT's variables were fixed to their hints, which proves nothing"
    return None


def record_effort(solver: cp_model.CpSolver, watch: Watch) -> None:
    """Add the solve's branches and conflicts to the figures for `--stats`."""
    counters = watch.figures.setdefault("search", {})
    counters["branches"] = counters.get("branches", 0) + solver.num_branches
    counters["conflicts"] = counters.get("conflicts", 0) + solver.num_conflicts
    so_far = watch.figures.get("deterministic_s", 0)
    watch.figures["deterministic_s"] = so_far + solver.deterministic_time


# Parameters.


def is_safe_to_presolve(cp: CpModel) -> bool:
    """Whether the model's numbers are small enough for presolve to be trusted.

    The numbers are read from the model's text format, which covers every kind of constraint.
    """
    if cp.proto.has_floating_point_objective():  # CP-SAT scales it up to large integers
        return False
    text = str(cp.proto)
    coefficient = _largest("coeffs", text)
    bound = max(_largest("domain", text), _largest("offset", text))
    return max(coefficient, bound) < SAFE_NUMBER and coefficient * bound < SAFE_PRODUCT


def _largest(field: str, text: str) -> int:
    """The largest finite absolute value of a protobuf field in a model's text."""
    sizes = map(int, set(re.findall(rf"{field}: -?(\d+)", text)))
    return max((size for size in sizes if size < _INFINITE), default=1)


def parsed(params: Mapping[str, object]) -> Any:
    """A user's parameters as a protobuf message. Raises `InputError` for a bad or refused one."""
    # These are imported late, because they are slow to import and OR-Tools does not load them.
    with uninterrupted():
        from google.protobuf import text_format
        from ortools.sat import sat_parameters_pb2

    message = sat_parameters_pb2.SatParameters()
    known = message.DESCRIPTOR.fields_by_name
    for name, given in params.items():
        if name not in known:
            [nearest] = difflib.get_close_matches(str(name), list(known), n=1, cutoff=0)
            cause = f"CP-SAT has no parameter {excerpt(str(name))}; did you mean '{nearest}'?"
            raise InputError(cause)
        value = str(getattr(given, "name", given))  # an OR-Tools enum value is written as its name
        is_text = known[name].type == known[name].TYPE_STRING
        needs_quotes = is_text and not value.startswith(("'", '"', "["))
        try:
            text_format.Merge(f"{name}: {repr(value) if needs_quotes else value}", message)
        except (text_format.ParseError, ValueError):
            raise InputError(f"{excerpt(value)} is no value for CP-SAT's {name}") from None
    for field, value in message.ListFields():
        if field.name.startswith(_REFUSED) and value != field.default_value:
            raise InputError(f"CP-SAT's {field.name} is refused: no answer could then be trusted")
    return message


# CP-SAT's thread. Its own signal handler is off, so Ctrl-C stays an ordinary KeyboardInterrupt.


class _SolverThread(cp_model.CpSolverSolutionCallback):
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
