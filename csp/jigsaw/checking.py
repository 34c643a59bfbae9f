"""The cross-check: a second, independent solver tries the same problem."""

from collections.abc import Generator
from dataclasses import replace

from csp.errors import LimitError, StuckError
from csp.jigsaw.answer import Solver, first_answer
from csp.jigsaw.greedy import Greedy
from csp.jigsaw.job import Job
from csp.jigsaw.posing import exact_solver
from csp.jigsaw.problem import Problem
from csp.jigsaw.reporting import disputed
from csp.jigsaw.symmetry import same_up_to_symmetry
from csp.jigsaw.verifier import inspect
from csp.options import Options
from csp.result import Result, warned

NOT_UNIQUE = "another valid layout exists, so the answers may not be unique"

# The answer is verified already, so the checker gets ample time for an easy puzzle and no more.
SECONDS = 3.0
SECONDS_A_TILE = 0.002


def cross_checked(job: Job, problem: Problem, result: Result) -> Generator[Result]:
    if problem.rules or problem.has_own_constraints or job.options.best:
        return
    yield replace(result, check="stuck")
    name = "cpsat" if job.solver_name == "greedy" else "greedy"
    checker: Solver = Greedy() if name == "greedy" else exact_solver(name, Options(), job.watch)
    watch = job.watch.aside("check", SECONDS + SECONDS_A_TILE * problem.board.area)
    try:
        other = first_answer(checker, problem, watch)
    except (StuckError, LimitError):
        return
    if other is None:
        yield _contradicted(
            result, f"{name} says that no layout exists, but {result.solver} has one"
        )
    elif faults := inspect(problem, other.layout).all_faults:
        yield replace(disputed(result, name, faults), check="disagrees")
    elif result.layout is None:
        yield _contradicted(
            result, f"{result.solver} says that no layout exists, but {name} has one"
        )
    elif same_up_to_symmetry(problem.puzzle, result.layout, other.layout):
        yield replace(result, check="agrees")
    elif result.unique:
        yield _contradicted(
            result, f"{result.solver} says its layout is the only one; {name} has another"
        )
    else:
        warnings = [] if NOT_UNIQUE in result.warnings else [NOT_UNIQUE]
        yield warned(replace(result, check="other-layout", unique=False), *warnings)


def _contradicted(result: Result, how: str) -> Result:
    reasons = [f"{how}; this is a bug in csp"]
    return replace(result, status="disagreement", check="disagrees", conflict=None, reasons=reasons)
