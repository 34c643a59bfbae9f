"""Explain why no layout exists: a miscopied file, or a minimal set of rules that conflict.

The set is found by delta debugging. Each trial solves the problem afresh with fewer rules. So a
rule that acts through pruning is blamed like any other, and no unsatisfiable core has to be
trusted.
"""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from csp.base.delta_debugging import shrinking
from csp.base.watch import Watch
from csp.jigsaw.answer import Solver
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.form import Rule
from csp.jigsaw.side_questions import Undecided, has_layout
from csp.jobs import budgets
from csp.jobs.boards import fills_at_a_glance, other_order
from csp.jobs.diagnosis import diagnosis
from csp.jobs.miscopy import likely_cause
from csp.jobs.request import Request
from csp.options import BoardChoice
from csp.result import AnyReport, warned

Suspects = tuple[Rule | str, ...]  # rules, and the names of own constraints


class Conflict(NamedTuple):
    """Rules and constraints that are proved to conflict. If none, the tiles are to blame."""

    names: list[str]
    is_minimal: bool = False


def explained(
    report: AnyReport,
    request: Request,
    problem: Problem,
    choice: BoardChoice,
    solver: Solver,
    watch: Watch,
) -> Iterator[AnyReport]:
    """Reports of a problem that is proved infeasible, with ever smaller conflicts."""
    if choice.undecided and not choice.is_a_guess:
        yield _undecided(report, choice)
        return
    cause = _misreading(request, problem, watch)
    for conflict in _conflicts(problem, solver, watch):
        if choice.undecided and not conflict.names:  # so the guess was wrong
            yield _undecided(report, choice)
            return
        reasons = [cause] if cause else []
        if conflict.names:
            reasons += _about_the_board(request, problem)
        else:
            reasons += _about_the_tiles(problem, choice, has_cause=cause is not None)
        found = replace(report, cause=cause, conflict=conflict.names, reasons=reasons)
        if conflict.names and not conflict.is_minimal:
            warning = "the conflict is proved, but there was no time to prove that it is minimal"
            found = warned(found, warning)
        yield found


def _undecided(report: AnyReport, choice: BoardChoice) -> AnyReport:
    boards = ", ".join(map(str, choice.undecided))
    reason = (
        f"no layout exists on the {choice.board} board, but some boards were not ruled out "
        f"({boards}); give the right one with --size"
    )
    return replace(report, status="unknown", reasons=[reason, *choice.passed_over])


def _misreading(request: Request, problem: Problem, watch: Watch) -> str | None:
    """What may be wrong with the file: a miscopied tile, or the order of a piece's sides.

    It is None if a short search finds a layout for the bare tiles, since the rules are then to
    blame.
    """
    cause = likely_cause(problem.puzzle)
    order_was_guessed = problem.puzzle.piece_file.assumed_order is not None
    if not cause and not order_was_guessed:
        return None
    if fills_at_a_glance(request.bare_problem_on(problem.board), watch) is True:
        return None
    return cause or other_order(problem, watch)


def _about_the_board(request: Request, problem: Problem) -> list[str]:
    """If we chose a board that is not square, suggest that the rules meant its transpose."""
    rows, cols = problem.board
    if rows == cols or request.known_board:
        return []
    return [f"we chose this board; to swap its rows and columns, give --size {cols}x{rows}"]


def _about_the_tiles(problem: Problem, choice: BoardChoice, has_cause: bool) -> list[str]:
    if problem.own_encoding:
        return [f"the {problem.own_encoding} encoding allows no layout, and may be to blame"]
    if has_cause and problem.puzzle.piece_file.assumed_order:
        return []  # the cause is the order of the sides, and nothing need be added
    # If the file is miscopied, the board is probably wrong, and its diagnosis would mislead.
    facts = [] if has_cause and choice.in_doubt else diagnosis(problem)
    if choice.in_doubt and not choice.passed_over:
        facts.append("this board is a guess; if you know the board, give --size")
    if problem.match_seams and (choice.passed_over or not has_cause):
        facts.append("--best finds the layout with the fewest mismatched seams")
    return [*facts, *choice.passed_over]


def _conflicts(problem: Problem, solver: Solver, watch: Watch) -> Generator[Conflict]:
    """Ever smaller conflicts of an infeasible problem, each of them proved."""
    budget = budgets.CONFLICT_TRIAL.at_least(2 * watch.work_done)

    def is_feasible(trial: Problem) -> bool | Undecided:
        return has_layout(solver, trial, budget, watch)

    problem = problem.without_goals()
    # Drop the user's own constraints. Restore any of ours that the user left out, because a
    # solution of a weakened model would not show that the rules can hold.
    rules_alone = replace(problem, own_constraints=None, left_out=frozenset())
    # A rule that excludes nothing, such as `tolerance 1`, is never part of a conflict.
    rules = tuple(rule for rule in problem.rules if not rule.form.excludes_nothing)
    if problem.own_constraints is None:
        yield from _shrunk(rules_alone, rules, is_feasible)
        return

    own_names = problem.own_constraints.names
    yield Conflict(_names((*rules, *own_names), problem))
    rules_can_hold = is_feasible(rules_alone)
    if rules_can_hold is False:
        yield from _shrunk(rules_alone, rules, is_feasible)
        return
    # Own constraints are tied to one model, so settings such as `wrap` cannot be dropped.
    droppable = [rule for rule in rules if not rule.form.is_setting]
    for conflict in _shrunk(problem, (*droppable, *own_names), is_feasible):
        # If the rules alone were undecided, they may conflict without any own constraint.
        yield conflict if rules_can_hold is True else conflict._replace(is_minimal=False)


def _shrunk(
    problem: Problem, suspects: Suspects, is_feasible: Callable[[Problem], bool | Undecided]
) -> Generator[Conflict]:
    """Yield ever smaller conflicts, by dropping suspects while the rest are still infeasible."""

    @cache
    def can_hold(kept: Suspects) -> bool | Undecided:
        return is_feasible(_without(problem, set(suspects) - set(kept)))

    smallest = suspects
    yield Conflict(_names(smallest, problem))
    for smaller in shrinking(suspects, lambda kept: can_hold(kept) is not False):
        smallest = smaller
        yield Conflict(_names(smallest, problem))
    with_one_dropped = (smallest[:k] + smallest[k + 1 :] for k in range(len(smallest)))
    is_minimal = all(can_hold(others) is True for others in with_one_dropped)
    yield Conflict(_names(smallest, problem), is_minimal)


def _without(problem: Problem, dropped: set[Rule | str]) -> Problem:
    trial = problem.under(rule for rule in problem.rules if rule not in dropped)
    if problem.own_constraints is None:
        return trial
    lifted = [name for name in problem.own_constraints.names if name in dropped]
    return replace(trial, own_constraints=problem.own_constraints._replace(lifted=lifted))


def _names(suspects: Suspects, problem: Problem) -> list[str]:
    names = [suspect if isinstance(suspect, str) else suspect.text for suspect in suspects]
    has_own_name = any(isinstance(suspect, str) for suspect in suspects)
    if problem.own_constraints and not has_own_name:
        # The typed rules were not proved to conflict by themselves, so some own constraint must
        # be listed. `title` stands for those that have no name.
        names.append(problem.own_constraints.title)
    return names
