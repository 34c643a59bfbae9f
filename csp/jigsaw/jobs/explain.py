"""Why no layout exists: a slip in the file, or a minimal set of rules that cannot all hold.

Each try poses the problem afresh with fewer of them. So a rule that acts through pruning is blamed
like any other, and no solver's unsatisfiable core has to be trusted.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from csp.base.errors import StuckError
from csp.base.shrinking import shrinking
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.census import diagnosis, likely_cause
from csp.jigsaw.jobs.boards import Choice, other_order, search_fills
from csp.jigsaw.jobs.prepare import Request
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.form import Rule
from csp.jigsaw.solvers.interface import Solver, has_layout
from csp.result import AnyReport, warned

# Without a rule the problem may be far harder, so each try has only so long.
TRY_SECONDS = 10.0

Suspects = tuple[Rule | str, ...]  # rules, and the names of own constraints
Feasible = Callable[[Suspects], bool | None]


class Conflict(NamedTuple):
    names: list[str]
    minimal: bool = False


def explained(
    report: AnyReport,
    request: Request,
    problem: Problem,
    choice: Choice,
    solver: Solver,
    watch: Watch,
) -> Iterator[AnyReport]:
    """Reports of a problem that is proved infeasible, with ever smaller conflicts."""
    if choice.undecided:
        raise StuckError(
            "no layout was found, but some boards were not ruled out "
            f"({', '.join(map(str, choice.undecided))}); give the right one with --size"
        )
    rows, cols = problem.board
    about_board = []
    if rows != cols and not request.known_board:
        about_board = [f"the tiles chose this board; --size {cols}x{rows} stands it on end"]
    report = replace(report, cause=_misreading(request, problem, choice, watch))
    for conflict in _conflicts(problem, solver, watch):
        if conflict.names:
            reasons = about_board
        else:
            reasons = _about_tiles(problem, choice, has_cause=bool(report.cause))
        reasons = [report.cause, *reasons] if report.cause else reasons
        found = replace(report, conflict=conflict.names, reasons=reasons)
        doubt = "the conflict is proved, but there was no time to prove that it is minimal"
        yield found if conflict.minimal or not conflict.names else warned(found, doubt)


def _misreading(request: Request, problem: Problem, choice: Choice, watch: Watch) -> str | None:
    """What may be wrong with the file, if its tiles have no layout whatever the rules."""
    cause = likely_cause(problem.puzzle, choice.in_doubt)
    if not (cause or problem.puzzle.assumed):
        return None
    with suppress(OutOfTime):  # the proof stands without it
        if search_fills(request.bare_problem_on(problem.board), watch) is not True:
            return cause or other_order(problem, watch)
    return None


def _about_tiles(problem: Problem, choice: Choice, has_cause: bool) -> list[str]:
    if problem.own_encoding:
        return [f"the {problem.own_encoding.name} encoding allows none, and may be to blame"]
    if has_cause and problem.puzzle.assumed:
        return []
    if choice.in_doubt:
        # What is wrong on a board that the user never meant is of no help.
        facts = [] if has_cause else diagnosis(problem)
        return [*facts, "the tiles fit no board well; if you know the board, give --size"]
    advice = ["--best finds the layout with the fewest mismatched seams"]
    return diagnosis(problem) + (advice if problem.match_seams and not has_cause else [])


def _conflicts(problem: Problem, solver: Solver, watch: Watch) -> Generator[Conflict]:
    """Ever smaller conflicts of an infeasible problem, each of them proved."""
    problem, seconds = problem.without_goals(), max(TRY_SECONDS, 2 * watch.elapsed)
    rules = tuple(rule for rule in problem.rules if not rule.form.relaxes)
    suspects: Suspects = rules
    rules_hold: bool | None = True
    if own := problem.own:
        yield Conflict(_names((*rules, *own.names), problem))
        plain = replace(problem, own=None)
        rules_hold = _feasibility(plain, rules, solver, watch, seconds)(rules)
        if rules_hold is False:
            problem = plain
        else:  # own constraints were written against one model, whose seams must stay as they are
            suspects = (*(rule for rule in rules if not rule.form.is_setting), *own.names)
    yield Conflict(_names(suspects, problem))
    feasible = _feasibility(problem, suspects, solver, watch, seconds)
    for smaller in shrinking(suspects, feasible):
        suspects = smaller
        yield Conflict(_names(suspects, problem))
    without_each = (suspects[:k] + suspects[k + 1 :] for k in range(len(suspects)))
    is_minimal = rules_hold is not None and all(map(feasible, without_each))
    yield Conflict(_names(suspects, problem), is_minimal)


def _names(suspects: Suspects, problem: Problem) -> list[str]:
    names = [each if isinstance(each, str) else each.text for each in suspects]
    # The rules alone were not refuted, so something that we cannot lift is to blame as well.
    if problem.own and not any(isinstance(each, str) for each in suspects):
        names.append(problem.own.title)
    return names


def _feasibility(
    problem: Problem, suspects: Suspects, solver: Solver, watch: Watch, seconds: float
) -> Feasible:
    """A test of whether some suspects can hold, with all else as it is; None if it cannot tell."""

    @cache
    def feasible(kept: Suspects) -> bool | None:
        dropped = set(suspects) - set(kept)
        trial = problem.under(rule for rule in problem.rules if rule not in dropped)
        if problem.own:
            lifted = [name for name in problem.own.names if name in dropped]
            trial = replace(trial, own=problem.own._replace(lifted=lifted))
        return has_layout(solver, trial, watch, "explain", seconds)

    return feasible
