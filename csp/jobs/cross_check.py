"""The cross-check: independent code works out again what a job is about to print.

The *checker* is a second solver, named by the strategy, that is given the same problem. It is
greedy, and then the search if greedy gets stuck; under rules, CP-SAT and the search check each
other.
"""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from functools import partial
from math import prod
from typing import TypeVar

from csp.base.grid import Layout, corner_ids
from csp.base.watch import Watch
from csp.jigsaw import reference
from csp.jigsaw.answer import Solver
from csp.jigsaw.monsters import best_hunt, joined
from csp.jigsaw.problem import Problem
from csp.jigsaw.side_questions import Budget, Undecided, ask
from csp.jigsaw.symmetry import same_up_to_symmetry
from csp.jigsaw.tiles import Jigsaw
from csp.jigsaw.verifier import inspect
from csp.jobs import budgets
from csp.jobs.dispatch import import_solver, side_solver
from csp.jobs.job import Job
from csp.jobs.reporting import blame, disputed
from csp.result import DECIDED, Check, Result, warned
from csp.result.tallies import Count, Possible

NOT_UNIQUE = "another valid layout exists, so the answers may not be unique"


Listing = TypeVar("Listing", Count, Possible)


# A solve.


def cross_checked(job: Job, problem: Problem, result: Result) -> Generator[Result, None, Result]:
    """Yield the result before and after its check, and return the checked result."""
    if not job.options.runs_a_checker or result.status not in DECIDED:
        return result
    job.watch.enter("check")
    miscount = _miscount(problem, result, result.layout) if result.layout else None
    names = job.solver.strategy(problem, job.watch).checkers.get(str(result.solver), ())
    if miscount:
        result = replace(_contradicted(result, miscount), checker=names[0] if names else None)
        names = ()
    for name in names:
        result = replace(result, check="stuck", checker=name)  # until the checker finishes
        yield result
        import_solver(name, job.watch)
        question = partial(_checked_by, name, problem, result)
        checked = ask(question, _budget_of(name, job, problem, result), job.watch)
        if not isinstance(checked, Undecided):
            result = checked
            break
    yield result
    return result


def _budget_of(name: str, job: Job, problem: Problem, result: Result) -> Budget:
    first_to_run = job.solver.strategy(problem, job.watch).solvers[0]
    # If the checker ran first and yet another solver found the layout, it has failed once already.
    lost_in_portfolio = result.layout is not None and name == first_to_run
    optimises_with_spares = name == "cpsat" and problem.has_goals and problem.has_spares
    is_unlikely_to_finish = problem.fit.tolerance or lost_in_portfolio or optimises_with_spares
    budget = budgets.UNLIKELY_CHECK if is_unlikely_to_finish else budgets.CHECK
    return budget.on(problem.board.area)


def _checked_by(name: str, problem: Problem, result: Result, watch: Watch) -> Result:
    """Have another solver try the same problem."""
    layout = _layout_from(side_solver(name), problem.as_we_model_it(), watch)

    other = Result(status="solved" if layout else "infeasible", size=result.size, layout=layout)
    if layout and (faults := inspect(problem, layout).all_faults):
        return replace(disputed(result, name, faults), check="disagrees")
    if layout and problem.has_goals:
        other = replace(other, optimal=True, merit=problem.merit(layout))
    return with_check(result, relation(problem.puzzle, result, other), name)


def _miscount(problem: Problem, result: Result, layout: Layout) -> str | None:
    """Recompute the answers with independent code, and describe the first difference, if any.

    Greedy's answers come from `reference.py`, and the other solvers' from `monsters.py`, so
    each is checked by the other file.
    """
    printed = _parts(result)
    if result.solver == "greedy":
        corners = prod(corner_ids(layout))
        again = reference.Parts(corners, None, None)
        if problem.puzzle.has_pixels:
            hunt = best_hunt(joined(problem.puzzle, layout), problem.monster)
            again = reference.Parts(corners, hunt.roughness, len(hunt.sightings))
    else:
        again = reference.parts_of(problem.puzzle, layout, problem.monster)
    names = ("part 1", "part 2", "the number of monsters")
    for name, first, second in zip(names, printed, again, strict=True):
        if first != second:
            return f"for one layout, {name} was worked out as {first} and as {second}"
    return None


def _layout_from(checker: Solver, problem: Problem, watch: Watch) -> Layout | None:
    """The checker's first layout; under goals, its best."""
    layout = None
    with closing(checker.solve(problem, watch)) as answers:
        for answer in answers:
            layout = answer.layout
            if not problem.has_goals:
                break
    return layout


def relation(puzzle: Jigsaw, one: Result, other: Result) -> Check:
    """Compare two decided results, whose layouts are already verified.

    Gives "other-layout" if they differ, but neither contradicts what the other claims.
    """
    if one.layout is None and other.layout is None:
        return "agrees"
    if one.size != other.size:  # what holds on one board says nothing of another
        return "other-layout"
    if one.layout is None or other.layout is None:
        return "disagrees"
    if _is_beaten(one, other) or _is_beaten(other, one):
        return "disagrees"
    if same_up_to_symmetry(puzzle, one.layout, other.layout):
        both_have_answers = one.part1 is not None and other.part1 is not None
        return "disagrees" if both_have_answers and _parts(one) != _parts(other) else "agrees"
    return "disagrees" if one.unique or other.unique else "other-layout"


def _is_beaten(claimant: Result, other: Result) -> bool:
    """Whether `claimant` claims to be optimal, although `other` has a greater merit."""
    return bool(claimant.optimal) and claimant.merit < other.merit


def _parts(result: Result) -> reference.Parts:
    return reference.Parts(result.part1, result.part2, result.monsters)


def with_check(result: Result, check: Check, other: str) -> Result:
    """The result, with the outcome of its check by the solver named `other`."""
    result = replace(result, checker=other)
    if check == "disagrees":
        return _contradicted(result, f"{result.solver} says {_claim(result)}, and {other} differs")
    has_been_warned = result.unique is False
    if check == "other-layout" and not has_been_warned:
        result = not_unique(result)
    return replace(result, check=check)


def _claim(result: Result) -> str:
    if result.part1 is None:
        return "that no layout exists"
    if result.optimal:
        return "that its layout is the best"
    answers = f"{result.part1}" if result.part2 is None else f"{result.part1} and {result.part2}"
    return f"that the only layout gives {answers}" if result.unique else f"that {answers} is right"


def not_unique(result: Result) -> Result:
    warning = NOT_UNIQUE
    if result.puzzle == "jigsaw" and not result.merit:
        warning += '; --rule "most monsters" chooses among them'
    return warned(replace(result, unique=False), warning)


def _contradicted(result: Result, how: str) -> Result:
    reasons = [f"{how}; {blame(result)}"]
    return replace(result, status="disagreement", check="disagrees", conflict=None, reasons=reasons)


# A count, or `possible`.


def with_second_listing(
    work: Callable[[Job, Problem, Listing], Generator[Listing]],
    job: Job,
    problem: Problem,
    template: Listing,
) -> Generator[Listing]:
    """Run `work`, a count or `possible`, and repeat it with the checker if there is one.

    The verifier checks each layout that is found, but only a second enumeration can show that a
    layout was missed. The strategy names a checker for this only under a user's own rule.
    """
    report = template
    for report in work(job, problem, template):
        yield report
    # If both solvers contributed, as in "search+cpsat", the checker is that of the first.
    first_solver, _, _ = str(report.solver).partition("+")
    names = job.solver.strategy(problem, job.watch).checkers.get(first_solver)
    if not names or report.status not in DECIDED:
        return
    name = names[0]
    report = replace(report, check="stuck", checker=name)  # until the checker finishes
    yield report

    def listed_again(watch: Watch) -> Listing:
        request = replace(job.request, options=side_solver(name).options)
        other = template
        for other in work(Job(request, watch, counting=True), problem.as_we_model_it(), template):
            if report.complete and other.has_more_than(report):
                break
        return other

    import_solver(name, job.watch)
    other = ask(listed_again, budgets.RECOUNT.at_least(2 * job.watch.work_done), job.watch)
    if isinstance(other, Undecided):
        return
    if other.status == "disagreement":
        yield replace(report, status="disagreement", check="disagrees", reasons=other.reasons)
    elif other.has_more_than(report):
        yield _listing_contradicted(report, f"{name} finds a layout that {report.solver} does not")
    elif report.has_more_than(other):
        yield _listing_contradicted(report, f"{report.solver} finds a layout that {name} does not")
    else:
        yield replace(report, check="agrees")


def _listing_contradicted(report: Listing, how: str) -> Listing:
    reasons = [f"{how}; {blame(report)}"]
    return replace(
        report,
        status="disagreement",
        check="disagrees",
        complete=False,
        conflict=None,
        reasons=reasons,
    )
