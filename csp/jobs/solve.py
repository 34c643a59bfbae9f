"""Solve a jigsaw: run the solver, verify and show its layout, and cross-check it."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from functools import partial

from csp.base.errors import InputError, plural
from csp.base.watch import Watch
from csp.jigsaw.answer import Answer
from csp.jigsaw.greedy import DeadEndError
from csp.jigsaw.problem import Problem
from csp.jobs.ambiguity import needs_a_choice, while_unsettled, with_most_monsters, with_uniqueness
from csp.jobs.completion import completed, misfits
from csp.jobs.cross_check import cross_checked, not_unique
from csp.jobs.dead_end import with_dead_end
from csp.jobs.job import Job
from csp.jobs.reporting import with_answer
from csp.jobs.request import Request
from csp.result import Result, warned


def solve(request: Request, watch: Watch) -> Result:
    job = Job(request, watch)
    return job.run(partial(_attempt, job), Result)


def _attempt(job: Job, problem: Problem, template: Result) -> Generator[Result]:
    """Yield ever more complete results. Each fills in `template`, which is a blank result."""
    problem = _with_start(job, problem)
    result = None
    try:
        with closing(_verified_results(job, problem, template)) as results:
            for result in results:
                yield while_unsettled(job, problem, result)
                if result.status == "disagreement":
                    return
    except DeadEndError as stuck:
        yield from with_dead_end(template, problem, stuck, job.watch, job.options.check)
        return
    if result is None:
        result = replace(job.with_last_solver(problem, template), status="infeasible")

    result = with_uniqueness(job, problem, result)
    yield result

    # If there are several layouts to choose from, the cross-check waits for the chosen one.
    if not needs_a_choice(job, problem, result):
        result = yield from cross_checked(job, problem, result)
    # This is no `else`, because that cross-check may have found a second layout.
    if needs_a_choice(job, problem, result):
        result = yield from with_most_monsters(job, problem, result, template)
        yield from cross_checked(job, problem, result)


def _verified_results(job: Job, problem: Problem, template: Result) -> Generator[Result]:
    """A result for each of the solver's answers."""
    verified = template
    last_verified = None
    with closing(job.solver.solve(problem, job.watch)) as answers:
        for answer in answers:
            # A solver often repeats a layout with new claims, such as a bound. Verify it only once.
            without_claims = answer.layout, answer.solver, answer.evaluate, answer.for_image
            if without_claims != last_verified:
                with job.watch.during("verify"):
                    verified = with_answer(template, problem, answer, job.request.motifs)
                last_verified = without_claims
            yield _with_claims(verified, answer, job)


def _with_start(job: Job, problem: Problem) -> Problem:
    """The problem with the user's starting layout as a hint, if there is one."""
    given = job.request.start
    if given is None:
        return problem
    if faults := misfits(given, problem):
        raise InputError(f"the start does not suit the puzzle: {faults[0]}")
    looks = problem.puzzle.arranged(completed(given, problem, job.watch))
    if job.options.best:  # `--best` needs a tile in every cell
        return replace(problem, start=looks)
    return replace(problem, start={cell: looks[cell] for cell in given.tiles})


def _with_claims(result: Result, answer: Answer, job: Job) -> Result:
    """Add what the solver says about its layout, and warn of whatever weakens the answers."""
    if result.status == "disagreement":
        return result
    result = replace(
        result,
        unique=answer.unique,
        bound=answer.bound if result.mismatches else 0,  # a lower bound on the mismatches
        optimal=answer.optimal,
        objective_bound=result.objective if answer.optimal else answer.objective_bound,
    )
    if answer.unique is False:
        result = not_unique(result)
    if answer.optimal is False:
        what = "layout" if result.objective is None else "objective"
        result = warned(result, f"the {what} is not proved optimal")
    if result.objective is not None:
        job.watch.progress = f"objective {result.objective:g}"
    if result.mismatches:
        seams = plural(result.mismatches, "mismatched seam")
        result = warned(result, f"the answers come from a layout with {seams}")
        if job.options.best:
            result = replace(result, status="partial")
    if result.mismatches == result.bound and not answer.is_best:
        warning = "another layout with as few mismatched seams may have fewer differing pixels"
        result = warned(result, warning)
    return result
