"""The cross-check: a second, independent solver tries the same problem."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from csp.base.errors import LimitError, StuckError
from csp.base.grid import Layout
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.jobs.dispatch import Dispatcher, import_solver
from csp.jigsaw.jobs.job import Job
from csp.jigsaw.jobs.report import blame, disputed
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.symmetry import same_up_to_symmetry
from csp.jigsaw.puzzle.tiles import Jigsaw
from csp.jigsaw.solvers.interface import Solver
from csp.jigsaw.verifier import inspect
from csp.options import Options
from csp.result import Check, Result, warned

# The answer is verified already, so the checker gets ample time for an easy puzzle and no more.
SECONDS = 3.0
SECONDS_A_TILE = 0.002
# Under a tolerance, or after failing in its own run, a solver finishes at once or not for long.
SECONDS_IF_UNLIKELY = 0.3


def cross_checked(job: Job, problem: Problem, result: Result) -> Iterator[Result]:
    strategy = job.solver.strategy(problem, job.watch)
    if (name := strategy.checkers.get(str(result.solver))) is None:
        return
    result = replace(result, check="stuck", checker=name)
    yield result
    problem, checker = replace(problem, own_encoding=None), Dispatcher(Options(solver=name))
    import_solver(name, job.watch)
    is_unlikely = problem.fit.tolerance or (result.layout and name == strategy.solvers[0])
    seconds = SECONDS_IF_UNLIKELY if is_unlikely else SECONDS
    watch = job.watch.aside("check", max(seconds, SECONDS_A_TILE * problem.board.area))
    try:
        layout = _layout_from(checker, problem, watch)
    except (OutOfTime, StuckError, LimitError):
        return
    if layout and (faults := inspect(problem, layout).all_faults):
        yield replace(disputed(result, name, faults), check="disagrees")
        return
    other = Result(status="solved" if layout else "infeasible", size=result.size, layout=layout)
    if layout and problem.has_goals:
        other = replace(other, optimal=True, merit=problem.merit(layout))
    yield checked(result, relation(problem.puzzle, result, other), name)


def _layout_from(checker: Solver, problem: Problem, watch: Watch) -> Layout | None:
    """Its first; under goals, its best."""
    layout = None
    with closing(checker.solve(problem, watch)) as answers:
        for answer in answers:
            layout = answer.layout
            if not problem.has_goals:
                break
    return layout


def relation(puzzle: Jigsaw, one: Result, other: Result) -> Check:
    """How two decided results stand to each other. Their layouts are verified already."""
    pairs = ((one, other), (other, one))
    if one.size == other.size and any(a.optimal and a.merit < b.merit for a, b in pairs):
        return "disagrees"
    if one.layout and other.layout and same_up_to_symmetry(puzzle, one.layout, other.layout):
        return "agrees"
    if not one.layout and not other.layout:
        return "agrees"
    denies_the_other = not (one.layout and other.layout) or one.unique or other.unique
    return "disagrees" if denies_the_other and one.size == other.size else "other-layout"


def checked(result: Result, check: Check, other: str) -> Result:
    if check == "disagrees":
        claim = "its layout is the only one" if result.unique else "a layout exists"
        claim = "its layout is the best" if result.optimal else claim
        claim = claim if result.layout or result.part1 else "no layout exists"
        reason = f"{result.solver} says that {claim}, and {other} differs; {blame(result)}"
        return replace(result, status="disagreement", check=check, conflict=None, reasons=[reason])
    if check == "other-layout" and result.unique is not False:
        result = not_unique(result)
    return replace(result, check=check)


def not_unique(result: Result) -> Result:
    warning = "another valid layout exists, so the answers may not be unique"
    if result.puzzle == "jigsaw" and not result.merit:
        warning += '; --rule "most monsters" chooses among them'
    return warned(replace(result, unique=False), warning)
