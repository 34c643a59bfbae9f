"""The cross-check of `count` and `possible`: a second exact solver, the *checker*, repeats them."""

from collections.abc import Callable, Generator
from dataclasses import replace
from typing import TypeVar

from csp.jigsaw.problem import Problem
from csp.jobs.cross_check import GIVES_UP
from csp.jobs.dispatch import import_solver
from csp.jobs.job import Job
from csp.jobs.reporting import blame
from csp.options import Options
from csp.result import DECIDED
from csp.result.tallies import Count, Possible

# The checker of a count gets as long as the count took, and at least this long.
LEAST_SECONDS_FOR_A_COUNT = 1.0

Listing = TypeVar("Listing", Count, Possible)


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
    name = job.solver.strategy(problem, job.watch).checkers.get(first_solver)
    if name is None or report.status not in DECIDED:
        return
    report = replace(report, check="stuck", checker=name)  # until the checker finishes
    yield report

    seconds = max(job.watch.worked, LEAST_SECONDS_FOR_A_COUNT)
    import_solver(name, job.watch)
    request = replace(job.request, options=Options(solver=name))
    checker = Job(request, job.watch.for_side_job("check", seconds), counting=True)
    other = template
    try:
        for other in work(checker, problem.as_we_model_it(), template):
            if report.complete and other.has_more_than(report):
                break
    except GIVES_UP:
        return
    if other.status == "disagreement":
        yield replace(report, status="disagreement", check="disagrees", reasons=other.reasons)
    elif other.has_more_than(report):
        yield _contradicted(report, f"{name} finds a layout that {report.solver} does not")
    elif report.has_more_than(other):
        yield _contradicted(report, f"{report.solver} finds a layout that {name} does not")
    else:
        yield replace(report, check="agrees")


def _contradicted(report: Listing, how: str) -> Listing:
    reasons = [f"{how}; {blame(report)}"]
    return replace(
        report,
        status="disagreement",
        check="disagrees",
        complete=False,
        conflict=None,
        reasons=reasons,
    )
