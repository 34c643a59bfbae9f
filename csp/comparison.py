"""Run solvers and encodings side by side, and see whether they contradict one another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from csp.api import checked, run_solve
from csp.errors import InputError
from csp.options import ENCODINGS, Keywords, Options
from csp.reading import Puzzle
from csp.result import Check, Result
from csp.watch import Watch

if TYPE_CHECKING:
    from csp.jigsaw.cpsat.encodings import Encoding

SECONDS_A_RUN = 60.0  # unless there is a time limit
DECIDED = ("solved", "partial", "infeasible")


def compare(
    puzzle: Puzzle,
    solvers: Sequence[str] | None = None,
    encodings: Sequence[str | Encoding] | None = None,
    **keywords: Unpack[Keywords],
) -> list[Result]:
    """One result a run: each solver once, and CP-SAT once for each encoding.

    A result's `check` says how it stands to the other runs that decided the puzzle. Runs that
    contradict each other have the status `disagreement`. The runs share any `time_limit`.
    """
    options = Options(**keywords)
    return agreement(
        puzzle, list(runs(puzzle, solvers, encodings, options, Watch(options.time_limit)))
    )


def runs(
    puzzle: Puzzle,
    solvers: Sequence[str] | None,
    encodings: Sequence[str | Encoding] | None,
    options: Options,
    watch: Watch,
) -> Iterator[Result]:
    plans = _plans(checked(puzzle), solvers, encodings, replace(options, check=False))
    if puzzle.kind != "fold":
        from csp.jigsaw import posing

        if options.rules:  # a faulty rule is an error of the file's, not of each run's
            posing.settled_problem(puzzle, options, watch)
        for plan in plans:  # or the first run would pay for the imports
            if plan.solver in ("cpsat", "search"):
                posing.exact_solver(plan.solver, plan, watch)
    for done, plan in enumerate(plans):
        share = watch.remaining / (len(plans) - done) if options.time_limit else SECONDS_A_RUN
        name = f"cpsat {plan.encoding_name}" if plan.solver == "cpsat" else str(plan.solver)
        try:
            yield run_solve(puzzle, plan, watch.aside(name, share))
        except InputError as error:
            yield Result(
                file=puzzle.name,
                puzzle=puzzle.kind,
                status="error",
                solver=plan.solver,
                encoding=plan.encoding_name if plan.solver == "cpsat" else None,
                error=str(error),
            )


def _plans(
    puzzle: Puzzle,
    solvers: Sequence[str] | None,
    encodings: Sequence[str | Encoding] | None,
    options: Options,
) -> list[Options]:
    solvers = [solvers] if isinstance(solvers, str) else solvers or _able_solvers(options)
    encodings = [encodings] if isinstance(encodings, str) else encodings
    encodings = encodings or ([options.encoding] if options.encoding else ENCODINGS)
    plain = replace(options, encoding=None, prune=True, params={}, log=None)
    named = [replace(plain, solver=solver) for solver in dict.fromkeys(solvers)]
    if puzzle.kind == "fold":
        kinds = dict.fromkeys("greedy" if plan.solver == "greedy" else "direct" for plan in named)
        return [replace(plain, solver=solver) for solver in kinds]
    tuned = [replace(options, solver="cpsat", encoding=encoding) for encoding in encodings]
    return [each for plan in named for each in (tuned if plan.solver == "cpsat" else [plan])]


def _able_solvers(options: Options) -> list[str]:
    if options.solver:
        return [options.solver]
    if options.constraints is not None or options.best:
        return ["cpsat"]
    return ["cpsat", "search"] if options.rules else ["cpsat", "search", "greedy"]


def agreement(puzzle: Puzzle, results: list[Result]) -> list[Result]:
    """The results, with `check` filled in and contradictions marked."""
    decided = [r for r in results if r.status in DECIDED]
    judged = []
    for result in results:
        checks = {_relation(puzzle, result, other) for other in decided if other is not result}
        if result.status not in DECIDED:
            result = replace(result, check="stuck") if result.status == "unknown" else result
        elif "disagrees" in checks:
            reason = f"this run ({result.status}) and another contradict each other; this is a bug"
            result = replace(result, status="disagreement", check="disagrees", reasons=[reason])
        elif "other-layout" in checks:
            result = replace(result, check="other-layout", unique=False)
        elif checks:
            result = replace(result, check="agrees")
        judged.append(result)
    return judged


def _relation(puzzle: Puzzle, one: Result, other: Result) -> Check:
    if puzzle.kind == "fold":
        same = (one.dots, one.picture) == (other.dots, other.picture)
        return "agrees" if same else "disagrees"
    if one.layout is None or other.layout is None:
        if one.layout is other.layout:
            return "agrees"
        return "disagrees" if one.size == other.size else "other-layout"
    from csp.jigsaw.symmetry import same_up_to_symmetry

    if same_up_to_symmetry(puzzle, one.layout, other.layout):
        return "agrees"
    return (
        "disagrees" if one.size == other.size and (one.unique or other.unique) else "other-layout"
    )
