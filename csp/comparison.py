"""Run solvers and encodings side by side, and see whether they contradict one another."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Unpack

from csp.api import requesting, run_solve
from csp.base.errors import InputError
from csp.base.grid import Size
from csp.base.limits import check_choice
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.jobs.abilities import able_solvers
from csp.jigsaw.jobs.boards import choose_board
from csp.jigsaw.jobs.check import checked as with_check
from csp.jigsaw.jobs.check import relation
from csp.jigsaw.jobs.dispatch import import_solver
from csp.jigsaw.problem import Problem
from csp.marking.marker import Marker
from csp.marking.solvers import OwnSolver, name_of, own_run
from csp.options import (
    ENCODINGS,
    SOLVERS,
    Keywords,
    Options,
    OwnEncoding,
    checked,
    keywords_but,
    seconds,
    with_help_on,
)
from csp.reading import Puzzle, as_puzzle
from csp.result import DECIDED, Check, Result

SECONDS_A_RUN = 60.0  # unless there is a time limit


@with_help_on(*keywords_but("check"))
def compare(
    puzzle: Puzzle,
    solvers: Sequence[str | OwnSolver] | None = None,
    encodings: Sequence[str | OwnEncoding] | None = None,
    *,
    each: float | None = None,
    **keywords: Unpack[Keywords],
) -> list[Result]:
    """Give a `Result` on a `puzzle` for each of the `solvers`, and of CP-SAT's `encodings`.

    A solver may be your own function from the puzzle's text to `(part1, part2)` or to a layout.
    A result's `check` says how it stands to our runs that decided the puzzle. Each run has
    `each` seconds, and together they share any `time_limit`.
    """
    options, comparison = checked(keywords), Comparison(each)
    comparison.run(as_puzzle(puzzle), options, Watch(options.time_limit), solvers, encodings)
    return comparison.results


class Comparison:
    """The runs on one puzzle. `results` holds those that finished, even if the rest are stopped."""

    def __init__(self, each: float | None) -> None:
        self.each = None if each is None else seconds(each)
        self.results: list[Result] = []

    def run(
        self, puzzle: Puzzle, options: Options, watch: Watch, solvers: object, encodings: object
    ) -> None:
        options = replace(options, check=False)
        able = _able_solvers(puzzle, options, watch)
        solvers, encodings = solvers or options.solver, encodings or options.encoding
        plans = _plans(puzzle, options, _listed(solvers or able), _listed(encodings or ENCODINGS))
        ours = [plan for plan in plans if isinstance(plan, Options)]
        for plan in ours if puzzle.kind != "fold" else ():
            import_solver(str(plan.solver), watch)  # or the first run would pay for it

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
            marker = Marker(puzzle, options, reference, watch)
            for place, solver in enumerate(plans):
                if not isinstance(solver, Options):
                    self.results.insert(place, own_run(solver, marker, aside(name_of(solver))))


def _plans(
    puzzle: Puzzle, options: Options, solvers: list[Any], encodings: list[Any]
) -> list[Options | OwnSolver]:
    encodings = [checked({"encoding": each}).encoding for each in encodings]
    untuned = replace(options, encoding=None, prune=True, params=None, log=None)
    plans: list[Options | OwnSolver] = []
    for solver in solvers:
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
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _able_solvers(puzzle: Puzzle, options: Options, watch: Watch) -> list[str]:
    """A faulty rule shows here, as an error of the file's and not of each run's."""
    if puzzle.kind == "fold":
        return list(SOLVERS)
    _ = puzzle.in_each_pose  # which the puzzle then keeps, so that the first run is not charged
    with requesting(puzzle, options, "compare") as request, suppress(OutOfTime):
        board = choose_board(request, watch).board if request.rules else Size(1, 1)
        problem = request.problem_on(board) if request.rules else Problem(puzzle, board)
        with watch.enforced():
            return able_solvers(problem, options)
    return list(SOLVERS[:2])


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
