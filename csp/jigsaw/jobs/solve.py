"""Solve a jigsaw: run the solver, verify and show its layout, and cross-check it."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from functools import partial

from csp.base.errors import plural
from csp.base.grid import Picture
from csp.jigsaw.formats.patterns import read_pattern
from csp.jigsaw.jobs.check import NOT_UNIQUE, cross_checked
from csp.jigsaw.jobs.job import Job
from csp.jigsaw.jobs.report import with_answer, with_turn
from csp.jigsaw.puzzle.monsters import SEA_MONSTER
from csp.jigsaw.puzzle.problem import Problem
from csp.jigsaw.solvers.interface import Answer, Turn
from csp.result import Result, warned
from csp.stopping import last_of


def solve(job: Job) -> Result:
    blank, monster = job.blank(Result), list(SEA_MONSTER)
    if job.options.pattern is not None:
        monster, warnings = read_pattern(job.options.pattern)
        blank = warned(blank, *warnings)
    return last_of(job.reports(partial(_attempt, job, monster), blank), blank, job.watch)


def _attempt(job: Job, monster: Picture, problem: Problem, blank: Result) -> Generator[Result]:
    result, verified, previous = blank, blank, None
    with closing(job.solver.solve(problem, job.watch)) as events:
        for event in events:
            if isinstance(event, Turn):
                blank = with_turn(blank, event)
                result = result if previous else blank
            else:
                if (event.layout, event.for_image, blank) != previous:  # or only claims are new
                    with job.watch.during("verify"):
                        verified = with_answer(blank, problem, event, monster)
                result = _with_claims(verified, event, job.options.best)
                previous = event.layout, event.for_image, blank
            yield result
            if result.status == "disagreement":
                return
    if previous is None:
        result = replace(result, status="infeasible")
        yield result
    if job.options.check:
        yield from cross_checked(job, problem, result)


def _with_claims(result: Result, answer: Answer, best: bool) -> Result:
    """Add what the solver says about its layout, and warn of whatever weakens the answers."""
    if result.status == "disagreement":
        return result
    warnings = [answer.caveat] if answer.caveat else []
    if answer.unique is False:
        warnings.append(NOT_UNIQUE)
    if result.mismatches:
        seams = plural(result.mismatches, "mismatched seam")
        warnings.append(f"the answers come from a layout with {seams}")
    return replace(
        warned(result, *warnings),
        status="partial" if best and result.mismatches else result.status,
        unique=answer.unique,
        bound=0 if answer.bound is None and not result.mismatches else answer.bound,
        objective=answer.objective,
    )
