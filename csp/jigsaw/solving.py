"""Solve a jigsaw: run the solver, verify and show its layout, and cross-check it."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

from csp.errors import plural
from csp.grid import Picture
from csp.jigsaw.answer import Answer, Solver
from csp.jigsaw.checking import NOT_UNIQUE, cross_checked
from csp.jigsaw.formats.patterns import read_pattern
from csp.jigsaw.greedy import Greedy
from csp.jigsaw.job import Job
from csp.jigsaw.monsters import SEA_MONSTER
from csp.jigsaw.problem import Problem
from csp.jigsaw.reporting import with_answer, with_problem
from csp.result import Result, warned
from csp.stopping import last_of
from csp.text import as_text


def solve(job: Job) -> Result:
    blank = job.blank(Result)
    return last_of(_steps(job, blank), blank, job.watch)


def _steps(job: Job, blank: Result) -> Generator[Result]:
    monster: Picture = SEA_MONSTER
    if job.options.pattern is not None:
        monster, warnings = read_pattern(as_text(job.options.pattern))
        blank = warned(blank, *warnings)
    for posed in job.problems():
        problem = replace(posed, match_seams=False) if job.options.best else posed
        result = with_problem(blank, problem)
        yield result
        result = yield from _answers(job, problem, monster, result)
        if result.status != "unknown":
            break
    else:
        unexplained = result
        for result in job.explained(unexplained, problem):
            yield result
    if job.options.check and result.status != "disagreement":
        yield from cross_checked(job, problem, result)


def _answers(
    job: Job, problem: Problem, monster: Picture, blank: Result
) -> Generator[Result, None, Result]:
    result, shown, last = blank, blank, None
    solver: Solver = Greedy() if job.solver_name == "greedy" else job.prover
    with closing(solver.solve(problem, job.watch)) as answers:
        for answer in answers:
            if last is None or (answer.layout, answer.permits) != (last.layout, last.permits):
                phase = job.watch.enter("verify")
                shown = with_answer(blank, problem, answer, monster)
                job.watch.enter(phase)
            result, last = _qualified(shown, answer, job.options.best), answer
            yield result
            if result.status == "disagreement":
                break
    return result


def _qualified(result: Result, answer: Answer, best: bool) -> Result:
    """Add what the solver says about its layout, and warn of whatever weakens the answers."""
    if result.status == "disagreement":
        return result
    warnings = [answer.caveat] if answer.caveat else []
    if answer.unique is False:
        warnings.append(NOT_UNIQUE)
    if result.mismatches:
        seams = plural(result.mismatches, "mismatched seam")
        warnings.append(f"the answers come from a layout with {seams}")
    status = "partial" if best and result.mismatches else result.status
    bound = 0 if answer.bound is None and not result.mismatches else answer.bound
    facts = replace(result, status=status, solver=answer.solver, unique=answer.unique, bound=bound)
    return warned(replace(facts, objective=answer.objective), *warnings)
