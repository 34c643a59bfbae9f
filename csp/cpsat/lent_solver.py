"""The `CpSolver` that a comparison lends to a user's own model, so that it runs as ours do."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

from ortools.sat.python import cp_model

from csp.base.watch import Watch
from csp.cpsat.runner import (
    EMBEDDED,
    IN_RANDOM_ORDER,
    POLL_SECONDS,
    Runner,
    record_effort,
    rejection,
    why_unproved,
)


class LentSolver(cp_model.CpSolver):
    """Has a runner's parameters, keeps to a watch's deadline, and records its figures there."""

    def __init__(self, runner: Runner, seed: int, watch: Watch) -> None:
        super().__init__()
        if seed:  # CP-SAT's seed alone seldom changes its search, but the variables' order does
            runner = runner.with_defaults(
                permute_variable_randomly=True, preferred_variable_order=IN_RANDOM_ORDER
            )
        self.parameters = (
            runner.overruling(EMBEDDED, "here", watch).configured(cp_model.CpModel()).parameters
        )
        self.parameters.max_time_in_seconds = min(
            self.parameters.max_time_in_seconds, max(watch.remaining, 0)
        )
        self.log_callback = runner.log or _print  # CP-SAT calls it if `log_search_progress` is set
        self._our_workers = self.parameters.num_workers
        self.why_stopped: str | None = None  # if the latest solve reached a limit with no solution
        self.why_invalid: str | None = None  # if CP-SAT refused the latest model
        self._watch = watch

    def solve(self, model: cp_model.CpModel, solution_callback: Any = None) -> Any:
        """Solve in another thread, so that Ctrl-C and the time limit can stop it from this one."""
        # CP-SAT refuses its two names for the workers at once, so clear the one that we set.
        if self.parameters.num_workers and self.parameters.num_search_workers:
            setattr(
                self.parameters, "num_workers" if self._our_workers else "num_search_workers", 0
            )
        size = len(model.proto.variables), len(model.proto.constraints)
        self._watch.figures["model"] = dict(zip(("variables", "constraints"), size, strict=True))
        with self._watch.during("solve"), ThreadPoolExecutor(1) as pool:
            solving = pool.submit(super().solve, model, solution_callback)
            try:
                while not wait([solving], POLL_SECONDS).done:
                    self._watch.tick()
            finally:
                while not wait([solving], 0).done:
                    self.stop_search()
                    wait([solving], POLL_SECONDS)
                status = solving.result()
                record_effort(self, self._watch)
        self.why_stopped = why_unproved(self, model, status) if status == cp_model.UNKNOWN else None
        is_invalid = status == cp_model.MODEL_INVALID
        self.why_invalid = rejection(self.solution_info()).cause if is_invalid else None
        return status


def _print(line: str) -> None:
    with suppress(OSError):  # an exception in CP-SAT's thread would end the process
        print(line)
