"""Solve a jigsaw: run the solver, verify and show its layout, and cross-check it."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from functools import partial

from csp.base.errors import InputError, plural
from csp.base.watch import Watch
from csp.jigsaw.jobs.check import cross_checked, not_unique
from csp.jigsaw.jobs.job import Job
from csp.jigsaw.jobs.prepare import Request
from csp.jigsaw.jobs.report import with_answer, with_run
from csp.jigsaw.problem import Problem
from csp.jigsaw.solvers.interface import Answer, Run
from csp.result import Result, warned


def solve(request: Request, watch: Watch) -> Result:
    job = Job(request, watch)
    return job.run(partial(_attempt, job), Result)


def _attempt(job: Job, problem: Problem, blank: Result) -> Generator[Result]:
    problem, result, verified, previous = _with_start(job, problem), blank, blank, None
    with closing(job.solver.solve(problem, job.watch)) as events:
        for event in events:
            if isinstance(event, Run):
                blank = with_run(blank, event)
                result = result if previous else blank
            else:
                evidence = event.layout, event.value, event.for_image, blank
                if evidence != previous:  # or only the claims are new
                    with job.watch.during("verify"):
                        verified = with_answer(blank, problem, event, job.request.motifs)
                result, previous = _with_claims(verified, event, job), evidence
            yield result
            if result.status == "disagreement":
                return
    if previous is None:
        result = replace(result, status="infeasible")
        yield result
    yield from cross_checked(job, problem, result)


def _with_start(job: Job, problem: Problem) -> Problem:
    given = job.request.given_layouts.get("start")
    if given is None:
        return problem
    from csp.jigsaw.jobs.completion import completed, misfits

    if faults := misfits(given, problem):
        raise InputError(f"the start does not suit the puzzle: {faults[0]}")
    looks = problem.puzzle.arranged(completed(given, problem, job.watch))
    wanted = looks if job.options.best else given.tiles  # `--best` needs a tile in every cell
    return replace(problem, start={cell: looks[cell] for cell in wanted})


def _with_claims(result: Result, answer: Answer, job: Job) -> Result:
    """Add what the solver says about its layout, and warn of whatever weakens the answers."""
    if result.status == "disagreement":
        return result
    if answer.unique is False:
        result = not_unique(result)
    if answer.optimal is False:
        what = "layout" if answer.objective is None else "objective"
        result = warned(result, f"the {what} is not proved optimal")
        job.watch.news = "" if answer.objective is None else f"objective {answer.objective:g}"
    if result.mismatches:
        seams = plural(result.mismatches, "mismatched seam")
        result = warned(result, f"the answers come from a layout with {seams}")
    return replace(
        result,
        status="partial" if job.options.best and result.mismatches else result.status,
        unique=answer.unique,
        bound=0 if answer.bound is None and not result.mismatches else answer.bound,
        optimal=answer.optimal,
        objective=answer.objective,
        objective_bound=answer.objective_bound,
    )
