"""Make the runs that `plans` has listed, and cross-check their results against each other.

Our solvers run first. A user's function runs afterwards, and is marked against one of our results.
A *witness* is a result that the other runs of the same problem are checked against.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache

from csp.api import requesting, run_graph, run_solve
from csp.base.errors import InputError
from csp.base.watch import OutOfTime, Watch
from csp.comparison.plans import BASE, Run
from csp.jigsaw.census import census, exact_edges
from csp.jobs.cross_check import relation, with_check
from csp.jobs.dispatch import import_solver
from csp.marking.marker import Marker
from csp.marking.own_solvers import Call, call, row_of, takes_a_solver
from csp.options import Options
from csp.reading import Puzzle
from csp.result import DECIDED, Check, Result

SECONDS_PER_RUN = 60.0  # the default limit for one run, if there is no overall time limit

_WORST_FIRST: tuple[Check, ...] = ("disagrees", "other-layout", "agrees")


def run_all(
    puzzle: Puzzle,
    plans: list[Run],
    seconds_per_run: float | None,
    watch: Watch,
    results: list[Result],
) -> None:
    """Append a result for each plan to `results`. On Ctrl-C, the finished runs are appended."""
    _warm_up(puzzle, plans, watch)
    hardness = _hardness(puzzle, plans[0].options, watch)
    done: dict[int, Result] = {}  # keyed by the index in `plans`

    try:
        for number, plan in enumerate(plans):
            if plan.function is None:
                watch.progress = f"run {len(done) + 1:,} of {len(plans):,}"
                share = watch.remaining / (len(plans) - len(done))
                limited = _watch_for(plan, share, seconds_per_run, watch)
                done[number] = _our_run(puzzle, plan.options, limited)
        base_runs = [result for number, result in done.items() if plans[number].variant == BASE]
        for number, result in _own_runs(puzzle, plans, base_runs, seconds_per_run, watch):
            done[number] = result
    finally:
        finished = [(plans[number], done[number]) for number in sorted(done)]
        results += _final_results(puzzle, finished, hardness)


def _watch_for(plan: Run, share: float, seconds_per_run: float | None, watch: Watch) -> Watch:
    """Give a run its deadline, which is at most its `share` of the overall time limit."""
    default = math.inf if watch.has_deadline else SECONDS_PER_RUN
    seconds = min(share, seconds_per_run or default, plan.options.time_limit or math.inf)
    run_name = " ".join(plan.series).removeprefix(f"{BASE} ")
    return watch.for_part(run_name, seconds)


def _own_runs(
    puzzle: Puzzle,
    plans: list[Run],
    base_runs: list[Result],
    seconds_per_run: float | None,
    watch: Watch,
) -> Iterator[tuple[int, Result]]:
    """Call the user's functions and mark them. Each result comes with its index in `plans`."""
    functions = {number: plan for number, plan in enumerate(plans) if plan.function}
    if not functions:
        return
    share = watch.remaining / len(functions)  # what a function leaves of it is for the marking

    def each_call() -> Iterator[tuple[int, Call]]:
        for count, (number, plan) in enumerate(functions.items(), len(plans) - len(functions) + 1):
            assert plan.function
            watch.progress = f"run {count:,} of {len(plans):,}"
            limited = _watch_for(plan, share, seconds_per_run, watch)
            yield number, call(plan.function, plan.name, puzzle, plan.options, limited)

    @cache
    def marker() -> Marker:
        first = next(iter(functions.values()))
        options = replace(first.options, prune=True, withheld=frozenset())
        limited = _watch_for(first, math.inf, seconds_per_run, watch)
        return Marker(puzzle, options, _reference(puzzle, options, base_runs, limited), watch)

    # Marking may need a solve of our own, which must not use up the time of a later function.
    calls: Iterable[tuple[int, Call]] = list(each_call()) if watch.has_deadline else each_call()
    size = next((run.size for run in base_runs if run.size), None)
    for number, made in calls:
        row = row_of(made, puzzle, marker)
        yield number, replace(row, size=row.size or size)


def _warm_up(puzzle: Puzzle, plans: list[Run], watch: Watch) -> None:
    """Do the one-off work in advance, so that it does not count in the first run's time."""
    if puzzle.kind == "fold":
        return
    _ = puzzle.in_each_pose  # fills the puzzle's cache
    for solver in {plan.options.solver for plan in plans if plan.function is None}:
        import_solver(str(solver), watch)
    if any(plan.function and takes_a_solver(plan.function) for plan in plans):
        import_solver("cpsat", watch)


def _hardness(puzzle: Puzzle, options: Options, watch: Watch) -> dict[str, int | None]:
    """The figures of the puzzle itself, which every run reports whatever its solver."""
    if puzzle.kind == "fold":
        return {}
    edges = None
    with suppress(InputError, OutOfTime), requesting(puzzle, options, "compare") as request:
        if request.fit.tolerance:
            edges = run_graph(puzzle, options, watch.for_part("graph")).number_of_edges()
        else:
            edges = exact_edges(puzzle, request.fit)
    return {
        "tiles": len(puzzle.tiles),
        "tile_size": puzzle.tile_width or None,
        "labels": census(puzzle)["labels"],
        "edges": edges,
    }


def _our_run(puzzle: Puzzle, options: Options, watch: Watch) -> Result:
    # A user's encoding may lose every layout, so it gets a checker even if it has no other peer.
    has_built_in_encoding = isinstance(options.encoding, str | None)
    try:
        result = run_solve(puzzle, replace(options, is_compared=has_built_in_encoding), watch)
    except InputError as error:
        result = Result(file=puzzle.name, puzzle=puzzle.kind, status="error", error=str(error))
        result = replace(result, solver=options.solver)
    return replace(result, encoding=result.encoding or options.encoding_name)


def _reference(puzzle: Puzzle, options: Options, ours: list[Result], watch: Watch) -> Result:
    """Give the result to mark a user's function against: a decided one, or else a new solve."""
    decided = [result for result in ours if result.status in DECIDED]
    if decided:  # an exact solver's result is the best, since it may know that its layout is unique
        return min(
            decided, key=lambda run: (not run.layout, run.optimal is False, run.solver == "greedy")
        )
    # A limit in the user's parameters is meant for the runs, and must not stop this solve.
    untuned = replace(options, without=(), params=None, log=None)
    return _our_run(puzzle, untuned, watch)


def _final_results(
    puzzle: Puzzle, runs: list[tuple[Run, Result]], hardness: dict[str, int | None]
) -> list[Result]:
    """Add each run's variant, seed and series to its result, and cross-check our solvers' runs."""
    peers: dict[object, list[Result]] = {}  # the runs that decided each problem
    for plan, result in runs:
        if _is_checked(plan) and result.status in DECIDED:
            peers.setdefault(_problem_key(plan, result), []).extend(_as_witness(plan, result))
    witnesses = {problem: _two_per_answer(results) for problem, results in peers.items()}

    base_has_a_layout = any(
        plan.variant == BASE and run.status in ("solved", "partial") for plan, run in runs
    )

    final = []
    for plan, result in runs:
        if plan.variant != BASE and result.status == "infeasible" and base_has_a_layout:
            result = replace(result, fault="it has no layout, and the base has one")
        if _is_checked(plan):
            result = _cross_checked(puzzle, result, witnesses.get(_problem_key(plan, result), []))
        if not isinstance(plan.options.encoding, str | None) and not plan.function:
            result = replace(result, encoding=plan.name)
        final.append(
            replace(
                result,
                variant=plan.variant,
                seed=plan.options.seed,
                series=plan.series,
                terms=plan.note,
                stats={**result.stats, "puzzle": hardness},
            )
        )
    return final


def _as_witness(plan: Run, result: Result) -> list[Result]:
    """The run's result as a witness, in a list that is empty if the result is no evidence.

    A user's own encoding may have lost layouts, so only the layout that it found is evidence. Its
    claims that there is no layout, no other or no better one are not.
    """
    has_built_in_encoding = isinstance(plan.options.encoding, str | None)
    if has_built_in_encoding:
        return [result]
    return [replace(result, unique=None, optimal=None)] if result.layout else []


def _is_checked(plan: Run) -> bool:
    return plan.function is None and plan.options.check


def _problem_key(plan: Run, result: Result) -> object:
    """Runs are compared only if they share this key: the same rules and own constraints."""
    return frozenset(result.rules), tuple(map(repr, plan.options.constraints))


def _two_per_answer(results: list[Result]) -> list[Result]:
    """Keep two results for each distinct answer, so that many seeds need few comparisons.

    Two are needed because a run is never compared with itself.
    """
    alike: dict[object, list[Result]] = {}
    for result in results:
        claims = repr(result.layout), result.part2, repr(result.dots), result.unique, result.optimal
        alike.setdefault(claims, []).append(result)
    return [result for same in alike.values() for result in same[:2]]


def _cross_checked(puzzle: Puzzle, result: Result, witnesses: list[Result]) -> Result:
    """Set a result's `check` to its worst relation to any of the other runs in `witnesses`."""
    if result.status == "unknown":
        return replace(result, check="stuck")
    if result.status not in DECIDED:
        return result
    # Skip the run itself. Its witness may be a copy, so recognise it by its `stats` object.
    others = [other for other in witnesses if other.stats is not result.stats]
    by_relation = {_relation(puzzle, result, other): other for other in others}
    for check in _WORST_FIRST:
        if check in by_relation:
            return with_check(result, check, str(by_relation[check].solver))
    return result


def _relation(puzzle: Puzzle, one: Result, other: Result) -> Check:
    if puzzle.kind != "fold":
        return relation(puzzle, one, other)
    return "agrees" if (one.dots, one.picture) == (other.dots, other.picture) else "disagrees"
