"""Run solvers and encodings side by side, and see whether they contradict one another."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Unpack

from csp.api import request_for, run_solve
from csp.base.checks import check_choice
from csp.base.errors import InputError, in_file
from csp.base.lazy import load
from csp.base.watch import Watch
from csp.jigsaw.jobs.boards import choose_board
from csp.jigsaw.jobs.check import checked as with_check
from csp.jigsaw.jobs.check import relation
from csp.jigsaw.jobs.lineup import named_solver
from csp.jigsaw.solvers.table import ENCODINGS, SOLVERS
from csp.marking import Marker
from csp.options import Keywords, Options, OwnEncoding, checked, seconds
from csp.own_solvers import OwnSolver, name_of, own_run
from csp.reading import Puzzle, as_puzzle
from csp.result import DECIDED, Check, Result

SECONDS_A_RUN = 60.0  # unless there is a time limit


def compare(
    puzzle: Puzzle,
    solvers: Sequence[str | OwnSolver] | None = None,
    encodings: Sequence[str | OwnEncoding] | None = None,
    *,
    each: float | None = None,
    **keywords: Unpack[Keywords],
) -> list[Result]:
    """One result a run: each solver once, and CP-SAT once for each encoding.

    A solver may be your own function from the puzzle's text to `(part1, part2)` or to a layout.
    A result's `check` says how it stands to our runs that decided the puzzle. Each run has
    `each` seconds, and together they share any `time_limit`.
    """
    options, comparison = checked(keywords), Comparison(solvers, encodings, each)
    comparison.run(as_puzzle(puzzle), options, Watch(options.time_limit))
    return comparison.results


class Comparison:
    """The runs on one puzzle. `results` holds those that finished, even if the rest are stopped."""

    def __init__(
        self,
        solvers: Sequence[str | OwnSolver] | None,
        encodings: Sequence[str | OwnEncoding] | None,
        each: float | None,
    ) -> None:
        self.solvers, self.encodings = _listed(solvers), _listed(encodings)
        self.each = None if each is None else seconds(each)
        self.results: list[Result] = []

    def run(self, puzzle: Puzzle, options: Options, watch: Watch) -> None:
        options = replace(options, check=False)
        plans = self._plans(puzzle, options)
        ours = [plan for plan in plans if isinstance(plan, Options)]
        _prepare(puzzle, options, ours, watch)

        def aside(name: str) -> Watch:
            share = watch.remaining / max(1, len(plans) - len(self.results))
            default = math.inf if options.time_limit else SECONDS_A_RUN
            return watch.aside(name, min(share, self.each or default))

        try:
            for plan in ours:
                self.results.append(_run(puzzle, plan, aside(_label(plan))))
        finally:
            self.results = _agreement(puzzle, self.results)
        if len(ours) < len(plans):
            decided = [result for result in self.results if result.status in DECIDED]
            reference = decided[0] if decided else _run(puzzle, options, aside("reference"))
            marker = Marker(puzzle, options, reference)
            for place, solver in enumerate(plans):
                if not isinstance(solver, Options):
                    self.results.insert(place, own_run(solver, marker, aside(name_of(solver))))

    def _plans(self, puzzle: Puzzle, options: Options) -> list[Options | OwnSolver]:
        encodings = self.encodings or _listed(options.encoding) or list(ENCODINGS)
        for encoding in encodings:
            if not hasattr(checked({"encoding": encoding}).encoding, "match"):
                check_choice("encoding", encoding, ENCODINGS)
        untuned = replace(options, encoding=None, prune=True, params=None, log=None)
        plans: list[Options | OwnSolver] = []
        for solver in self.solvers or _able_solvers(options):
            if callable(solver):
                plans.append(solver)
                continue
            check_choice("solver", solver, [*SOLVERS, "direct"])
            if puzzle.kind == "fold":
                wanted = [replace(untuned, solver="greedy" if solver == "greedy" else "direct")]
            elif solver == "cpsat":
                wanted = [replace(options, solver=solver, encoding=each) for each in encodings]
            else:
                wanted = [replace(untuned, solver=solver)]
            plans += [plan for plan in wanted if plan not in plans]
        return plans


def _listed(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _prepare(puzzle: Puzzle, options: Options, plans: list[Options], watch: Watch) -> None:
    """Do what all runs share, or the first would pay for it."""
    if puzzle.kind == "fold":
        return
    request = request_for(puzzle, options, "compare")
    with in_file(puzzle.name):
        if request.rules:  # a faulty rule is an error of the file's, not of each run's
            request.problem_on(choose_board(request, watch).board)
    for plan in plans:
        if plan.solver in SOLVERS:
            named_solver(plan.solver, plan, watch)
        if plan.encoding in ENCODINGS:
            load(ENCODINGS[str(plan.encoding)])
    _ = puzzle.in_each_pose  # which the puzzle then keeps


def _label(plan: Options) -> str:
    return f"{plan.solver} {getattr(plan.encoding, 'name', plan.encoding) or ''}".strip()


def _run(puzzle: Puzzle, plan: Options, watch: Watch) -> Result:
    solver, _, encoding = _label(plan).partition(" ")
    try:
        result = run_solve(puzzle, plan, watch)
    except InputError as error:
        row = Result(file=puzzle.name, puzzle=puzzle.kind, status="error", error=str(error))
        result = replace(row, solver=solver)
    return replace(result, encoding=result.encoding or encoding or None)


def _able_solvers(options: Options) -> list[str]:
    if options.solver:
        return [options.solver]
    needs_cpsat = options.constraints is not None or options.best
    return [
        name
        for name, entry in SOLVERS.items()
        if (entry.obeys_own_constraints or not needs_cpsat)
        and (entry.obeys_rules or not (options.rules or options.pins is not None))
    ]


def _agreement(puzzle: Puzzle, results: list[Result]) -> list[Result]:
    """The results, with `check` filled in and contradictions marked."""
    decided = [result for result in results if result.status in DECIDED]
    return [_held_to(puzzle, result, decided) for result in results]


def _held_to(puzzle: Puzzle, result: Result, decided: list[Result]) -> Result:
    if result.status not in DECIDED:
        return replace(result, check="stuck") if result.status == "unknown" else result
    checks = {_relation(puzzle, result, other): other for other in decided if other is not result}
    worst_first: list[Check] = ["disagrees", "other-layout", "agrees"]
    for check in worst_first:
        if check in checks:
            return with_check(result, check, str(checks[check].solver))
    return result


def _relation(puzzle: Puzzle, one: Result, other: Result) -> Check:
    if puzzle.kind != "fold":
        return relation(puzzle, one, other)
    return "agrees" if (one.dots, one.picture) == (other.dots, other.picture) else "disagrees"
