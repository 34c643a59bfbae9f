"""Why no layout exists: a minimal set of the user's rules and constraints that cannot all hold.

Each try poses the problem afresh with fewer of them. So a rule that acts through pruning is blamed
like any other, and no solver's unsatisfiable core has to be trusted.
"""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from csp.base.shrinking import shrinking
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.form import Rule
from csp.jigsaw.solvers.interface import Solver, has_layout

# Without a rule the problem may be far harder, so each try has only so long.
TRY_SECONDS = 10.0

Suspects = tuple[Rule | str, ...]  # rules, and the names of own constraints
Feasible = Callable[[Suspects], bool | None]


class Conflict(NamedTuple):
    names: list[str]
    minimal: bool = False


def conflicts(problem: Problem, solver: Solver, watch: Watch) -> Generator[Conflict]:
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
