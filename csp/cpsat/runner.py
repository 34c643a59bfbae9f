"""Run CP-SAT with layered parameters, and raise `StuckError` unless the solve ends in a proof.

Every solve goes through a `Runner`. The parameter sets are in `parameters.py`, and `relay.py` runs
the solver's thread.
"""

import re
from collections.abc import Callable, Generator, Mapping
from math import isclose
from typing import Any, NamedTuple

from ortools.sat.python import cp_model

from csp.base.errors import InputError, LimitError, StuckError
from csp.base.watch import Watch
from csp.cpsat.parameters import EMBEDDED, TUNED, is_safe_to_presolve, parsed
from csp.cpsat.relay import Relay, Solution
from csp.cpsat.workarounds import without_known_bugs

Log = Callable[[str], None]

_PROTOBUF_FIELD = r'\b[a-z_]+: (-?\d+|".*?")'  # such as `coeffs: -1` or `name: "x"`


class Runner(NamedTuple):
    """CP-SAT's parameters in three layers: `overrides` beat `users`, which beat `defaults`."""

    defaults: Mapping[str, object]
    users: Any = None  # the user's parameters, as a protobuf `SatParameters`
    overrides: Mapping[str, object] = {}
    log: Log | None = None  # receives each line of CP-SAT's log

    @classmethod
    def tuned(
        cls, params: Mapping[str, object] | None = None, log: Log | None = None, **more: object
    ) -> "Runner":
        """A runner whose defaults are `TUNED` plus `more`. `params` are the user's parameters."""
        return cls(TUNED | more, parsed(params) if params else None, log=log)

    def quiet(self) -> "Runner":
        return self._replace(log=None)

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

        relay = Relay(solver, cp, has_log=self.log is not None)
        try:
            relay.start()
            while True:
                message = relay.next_message(watch)
                if isinstance(message, Solution):
                    yield message._replace(values=message.values[:variable_count])
                elif isinstance(message, str) and self.log:
                    # Log in this thread: an exception in CP-SAT's thread would end the process.
                    self.log(message)
                else:
                    status = message
                    break
        finally:
            relay.stop()
            if relay.has_ended:
                _record(solver, watch)

        if status == cp_model.MODEL_INVALID:
            raise _rejection(solver.solution_info())
        if reason := _why_unproved(solver, cp, status):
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


def _rejection(complaint: str) -> InputError:
    """The error for an invalid model: CP-SAT's message, without its dumps of the protobuf."""
    if re.search(r"overflow|int64|too large", complaint):
        return LimitError("the model's numbers are too large for CP-SAT's 64-bit integers")
    words = re.sub(_PROTOBUF_FIELD, " ", complaint).partition("{")[0]
    return InputError(f"CP-SAT rejects the model: {' '.join(words.split()).rstrip(':')}")


def _why_unproved(solver: cp_model.CpSolver, cp: cp_model.CpModel, status: object) -> str | None:
    """The reason why a finished solve is not a proof, or None if it is a proof."""
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        return "CP-SAT stopped at a limit in its parameters"
    parameters = solver.parameters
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


def _record(solver: cp_model.CpSolver, watch: Watch) -> None:
    """Add the solve's branches and conflicts to the figures for `--stats`."""
    counters = watch.figures.setdefault("search", {})
    counters["branches"] = counters.get("branches", 0) + solver.num_branches
    counters["conflicts"] = counters.get("conflicts", 0) + solver.num_conflicts
