"""Run solvers and encodings side by side, and see whether they contradict one another."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import Unpack

from csp.api import request_for, run_solve
from csp.base.checks import check_choice
from csp.base.errors import InputError, in_file
from csp.base.watch import Watch
from csp.jigsaw.jobs.boards import choose_board
from csp.jigsaw.jobs.check import checked as with_check
from csp.jigsaw.jobs.check import relation
from csp.jigsaw.jobs.lineup import named_solver
from csp.jigsaw.solvers.table import ENCODINGS, SOLVERS
from csp.options import Keywords, Options, OwnEncoding, checked
from csp.reading import Puzzle, as_puzzle
from csp.result import DECIDED, Check, Result

SECONDS_A_RUN = 60.0  # unless there is a time limit


def compare(
    puzzle: Puzzle,
    solvers: Sequence[str] | None = None,
    encodings: Sequence[str | OwnEncoding] | None = None,
    **keywords: Unpack[Keywords],
) -> list[Result]:
    """One result a run: each solver once, and CP-SAT once for each encoding.

    A result's `check` says how it stands to the other runs that decided the puzzle. Runs that
    contradict each other have the status `disagreement`. The runs share any `time_limit`.
    """
    options = checked(keywords)
    found = runs(as_puzzle(puzzle), options, Watch(options.time_limit), solvers, encodings)
    return agreement(puzzle, list(found))


def runs(
    puzzle: Puzzle,
    options: Options,
    watch: Watch,
    solvers: Sequence[str] | None,
    encodings: Sequence[str | OwnEncoding] | None,
) -> Generator[Result]:
    plans = _plans(puzzle, solvers, encodings, replace(options, check=False))
    if puzzle.kind != "fold":
        request = request_for(puzzle, options, "compare")
        with in_file(puzzle.name):
            if request.rules:  # a faulty rule is an error of the file's, not of each run's
                request.problem_on(choose_board(request, watch).board)
        for plan in plans:  # or the first run would pay for the imports
            if plan.solver in SOLVERS:
                named_solver(plan.solver, plan, watch)
    for done, plan in enumerate(plans):
        share = watch.remaining / (len(plans) - done) if options.time_limit else SECONDS_A_RUN
        encoding = getattr(plan.encoding, "name", plan.encoding)
        try:
            yield run_solve(puzzle, plan, watch.aside(f"{plan.solver} {encoding or ''}", share))
        except InputError as error:
            row = Result(file=puzzle.name, puzzle=puzzle.kind, status="error", error=str(error))
            yield replace(row, solver=plan.solver, encoding=encoding)  # type: ignore[arg-type]


def _plans(
    puzzle: Puzzle,
    solvers: Sequence[str] | None,
    encodings: Sequence[str | OwnEncoding] | None,
    options: Options,
) -> list[Options]:
    solvers = [solvers] if isinstance(solvers, str) else solvers or _able_solvers(options)
    encodings = [encodings] if isinstance(encodings, str) else encodings
    encodings = encodings or ([options.encoding] if options.encoding else list(ENCODINGS))
    for solver in solvers:
        check_choice("solver", solver, [*SOLVERS, "direct"])
    for encoding in encodings:
        if not hasattr(checked({"encoding": encoding}).encoding, "match"):
            check_choice("encoding", encoding, ENCODINGS)
    if puzzle.kind == "fold":
        solvers = ["greedy" if solver == "greedy" else "direct" for solver in solvers]
    plans = []
    for solver in dict.fromkeys(solvers):
        if solver == "cpsat":
            plans += [replace(options, solver=solver, encoding=each) for each in encodings]
        else:
            plans += [
                replace(options, solver=solver, encoding=None, prune=True, params={}, log=None)
            ]
    return plans


def _able_solvers(options: Options) -> list[str]:
    if options.solver:
        return [options.solver]
    needs_cpsat = options.constraints is not None or options.best
    return [
        name
        for name, entry in SOLVERS.items()
        if (entry.obeys_own_constraints or not needs_cpsat)
        and (entry.obeys_rules or not options.rules)
    ]


def agreement(puzzle: Puzzle, results: list[Result]) -> list[Result]:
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
