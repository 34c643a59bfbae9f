"""Make a comparison's runs, and hold each to the others."""

import math
from dataclasses import replace

from csp.api import run_solve
from csp.base.errors import InputError
from csp.base.watch import Watch
from csp.comparison.plans import BASE, Plan
from csp.jigsaw.jobs.check import checked, relation
from csp.jigsaw.jobs.dispatch import import_solver
from csp.marking.marker import Marker
from csp.marking.solvers import own_run
from csp.options import Options
from csp.reading import Puzzle
from csp.result import DECIDED, Check, Result

SECONDS_A_RUN = 60.0  # unless there is a time limit

_WORST_FIRST: tuple[Check, ...] = ("disagrees", "other-layout", "agrees")


def run_all(
    puzzle: Puzzle, plans: list[Plan], each: float | None, watch: Watch, results: list[Result]
) -> None:
    """Add a result for each plan. If Ctrl-C comes, `results` still gets those that finished."""
    _warm_up(puzzle, plans, watch)
    done: dict[int, Result] = {}  # by the number of the plan

    def watch_for(plan: Plan) -> Watch:
        watch.news = f"run {len(done) + 1:,} of {len(plans):,}"
        share = watch.remaining / (len(plans) - len(done))
        usual = math.inf if watch.has_deadline else SECONDS_A_RUN
        seconds = min(share, each or usual, plan.options.time_limit or math.inf)
        return watch.for_side_job(" ".join(plan.series).removeprefix(f"{BASE} "), seconds)

    try:
        for number, plan in enumerate(plans):
            if plan.function is None:
                done[number] = _our_run(puzzle, plan.options, watch_for(plan))
        marker = None
        for number, plan in enumerate(plans):
            if plan.function is not None:
                if marker is None:
                    ours = [result for k, result in done.items() if plans[k].variant == BASE]
                    reference = _reference(puzzle, plan.options, ours, watch_for(plan))
                    marker = Marker(puzzle, plan.options, reference, watch)
                done[number] = own_run(plan.function, marker, watch_for(plan))
    finally:
        finished = [(plans[number], done[number]) for number in sorted(done)]
        results += _labelled(puzzle, finished)


def _warm_up(puzzle: Puzzle, plans: list[Plan], watch: Watch) -> None:
    """Do the work that only the first run would otherwise pay for."""
    if puzzle.kind == "fold":
        return
    _ = puzzle.in_each_pose  # which the puzzle then keeps
    for solver in {plan.options.solver for plan in plans if plan.function is None}:
        import_solver(str(solver), watch)


def _our_run(puzzle: Puzzle, options: Options, watch: Watch) -> Result:
    try:
        result = run_solve(puzzle, replace(options, check=False), watch)
    except InputError as error:
        result = Result(file=puzzle.name, puzzle=puzzle.kind, status="error", error=str(error))
        result = replace(result, solver=options.solver)
    return replace(result, encoding=result.encoding or options.encoding_name)


def _reference(puzzle: Puzzle, options: Options, ours: list[Result], watch: Watch) -> Result:
    """The result by which a user's function is marked."""
    for result in ours:
        if result.status in DECIDED:
            return result
    return _our_run(puzzle, replace(options, without=()), watch)


def _labelled(puzzle: Puzzle, runs: list[tuple[Plan, Result]]) -> list[Result]:
    """The results with their labels, and each of ours with its `check`."""
    peers: dict[object, list[Result]] = {}  # the runs that decided each problem
    for plan, result in runs:
        if _is_checked(plan) and result.status in DECIDED:
            peers.setdefault(_problem_of(plan, result), []).append(result)
    witnesses = {problem: _two_of_each(results) for problem, results in peers.items()}

    labelled = []
    for plan, result in runs:
        if _is_checked(plan):
            result = _held_to(puzzle, result, witnesses.get(_problem_of(plan, result), []))
        seed, series = plan.options.seed, plan.series
        labelled.append(replace(result, variant=plan.variant, seed=seed, series=series))
    return labelled


def _is_checked(plan: Plan) -> bool:
    return plan.function is None and plan.options.check


def _problem_of(plan: Plan, result: Result) -> object:
    """Runs under other rules or constraints are of another problem, and may well differ."""
    return frozenset(result.rules), tuple(map(repr, plan.options.constraints))


def _two_of_each(results: list[Result]) -> list[Result]:
    """Many seeds give few different results. Two of each leave every run another to meet."""
    alike: dict[object, list[Result]] = {}
    for result in results:
        claims = repr(result.layout), result.part2, repr(result.dots), result.unique, result.optimal
        alike.setdefault(claims, []).append(result)
    return [result for same in alike.values() for result in same[:2]]


def _held_to(puzzle: Puzzle, result: Result, witnesses: list[Result]) -> Result:
    if result.status == "unknown":
        return replace(result, check="stuck")
    if result.status not in DECIDED:
        return result
    others = {_relation(puzzle, result, each): each for each in witnesses if each is not result}
    for check in _WORST_FIRST:
        if check in others:
            return checked(result, check, str(others[check].solver))
    return result


def _relation(puzzle: Puzzle, one: Result, other: Result) -> Check:
    if puzzle.kind != "fold":
        return relation(puzzle, one, other)
    return "agrees" if (one.dots, one.picture) == (other.dots, other.picture) else "disagrees"
