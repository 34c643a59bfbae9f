"""Why no layout exists: a minimal set of the user's own rules that cannot hold together.

Each try poses the problem afresh with fewer rules. So a rule that acts through pruning is blamed
like any other, and no solver's unsatisfiable core has to be trusted.
"""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from csp.base.errors import LimitError, StuckError
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.puzzle.problem import Problem
from csp.jigsaw.puzzle.rule import Rule
from csp.jigsaw.solvers.interface import Solver, first_answer

# Without a rule the problem may be far harder, so each try has only so long.
TRY_SECONDS = 10.0

Rules = tuple[Rule, ...]
Feasible = Callable[[Rules], bool | None]


class Conflict(NamedTuple):
    names: list[str]
    minimal: bool = False


def conflicts(problem: Problem, solver: Solver, watch: Watch) -> Generator[Conflict]:
    """Ever smaller conflicts of an infeasible problem, each of them proved."""
    suspects = tuple(rule for rule in problem.rules if not rule.form.relaxes)
    own, seconds = [problem.own.title] if problem.own else [], max(TRY_SECONDS, 2 * watch.elapsed)
    yield Conflict([rule.text for rule in suspects] + own, minimal=not suspects and not own)
    decided = True
    if own:
        plain = replace(problem, own=None)
        rules_hold = _feasibility(plain, suspects, solver, watch, seconds)(suspects)
        if rules_hold is False:
            problem, own = plain, []
        else:
            # Own constraints were written against one model, whose seams must stay as they are.
            settings = problem.unruled().rules
            suspects = tuple(rule for rule in suspects if rule not in settings)
            decided = rules_hold is True
    feasible = _feasibility(problem, suspects, solver, watch, seconds)
    for smaller in _shrinking(suspects, feasible):
        suspects = smaller
        yield Conflict([rule.text for rule in suspects] + own)
    without_each = (suspects[:k] + suspects[k + 1 :] for k in range(len(suspects)))
    yield Conflict(
        [rule.text for rule in suspects] + own, minimal=decided and all(map(feasible, without_each))
    )


def _shrinking(rules: Rules, feasible: Feasible) -> Generator[Rules]:
    """Drop runs of rules, halving their length, until no single rule can go."""
    length = len(rules)
    while rules:
        start, before = 0, rules
        while start < len(rules):
            rest = rules[:start] + rules[start + length :]
            if feasible(rest) is False:
                rules = rest
                yield rules
            else:
                start += length
        # One pass is not enough, since dropping `wrap` changes what other rules mean.
        if length == 1 and rules == before:
            return
        length = (length + 1) // 2


def _feasibility(
    problem: Problem, suspects: Rules, solver: Solver, watch: Watch, seconds: float
) -> Feasible:
    """A test of whether some suspects can hold, with all else as it is; None if it cannot tell."""
    suspected = set(suspects)
    background = tuple(rule for rule in problem.rules if rule not in suspected)

    @cache
    def feasible(rules: Rules) -> bool | None:
        try:
            aside = watch.aside("explain", seconds)
            return first_answer(solver, problem.under(background + rules), aside) is not None
        except (OutOfTime, StuckError, LimitError):
            watch.tick()
            return None

    return feasible
