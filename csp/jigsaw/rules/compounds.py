"""Rules that are made of others: `not`, `or`, `prefer`, `maximize` and `minimize`."""

from collections.abc import Callable, Sequence
from typing import Any

from csp.base.errors import InputError
from csp.jigsaw.rules.form import OBJECTIVE, PREFERENCES, Form, Rule, poses_in_all
from csp.jigsaw.rules.view import Conditions, Value, View

MOST_WEIGHT = 10**9
MEANINGS = {
    "not RULE": "The rule does not hold.",
    "RULE or RULE [or ...]": "One or more hold. `not` binds tighter, and there are no brackets.",
    "prefer RULE [weight N]": "Of the layouts, give one that keeps the most weight of preferences.",
    "maximize OBJECTIVE": "Of the layouts, give one for which your csp.objective is greatest.",
    "minimize OBJECTIVE": "Of the layouts, give one for which your csp.objective is least.",
}


def truth(view: View, rule: Rule) -> Value:
    """Reify a rule: give a literal that is true exactly when the rule holds."""
    return view.all_of(rule.conditions(view))


def negation(text: str, rule: Rule) -> Rule:
    def does_not_hold(view: View) -> Conditions:
        return ~truth(view, rule)

    return _made_of(text, [rule], does_not_hold, MEANINGS["not RULE"])


def alternatives(text: str, rules: Sequence[Rule]) -> Rule:
    def one_holds(view: View) -> Conditions:
        return view.any_of(truth(view, each) for each in rules)

    return _made_of(text, rules, one_holds, "One or more of these rules hold.")


def preference(text: str, rule: Rule, weight: int) -> Rule:
    if not 1 <= weight <= MOST_WEIGHT:
        raise InputError(f"a weight goes from 1 to {MOST_WEIGHT:,}")

    def score(view: View) -> Value:
        return weight * truth(view, rule)

    meaning = "The layout keeps this rule if it can."
    return _made_of(
        text, [rule], _always_holds, meaning, excludes_nothing=True, goal=PREFERENCES, score=score
    )


def objective_goal(text: str, objective: Rule, minimises: bool) -> Rule:
    def score(view: View) -> Value:
        number = objective.form.function(view, *objective.arguments)
        return -number if minimises else number

    meaning = objective.form.meaning
    return _made_of(
        text,
        [objective],
        _always_holds,
        meaning,
        excludes_nothing=True,
        goal=OBJECTIVE,
        score=score,
        minimises=minimises,
    )


def check_is_condition(rule: Rule) -> None:
    if rule.form.is_setting or rule.form.goal:
        cause = "is no condition, so it cannot stand inside not, or, prefer or holds"
        raise InputError(f"'{rule.text}' {cause}")


def _always_holds(view: View) -> Conditions:
    """A goal rules no layout out."""
    return True


def _made_of(
    text: str,
    parts: Sequence[Rule],
    function: Callable[[View], Conditions],
    meaning: str,
    **traits: Any,
) -> Rule:
    """Build a compound rule. A solver may assume of it only what is true of every part.

    `traits` are further fields of its `Form`, such as `excludes_nothing`.
    """
    for part in parts:
        check_is_condition(part)
    forms = [part.form for part in parts]
    form = Form(
        text,
        function,
        meaning,
        symmetries=poses_in_all(each.symmetries for each in forms),
        twin_poses=poses_in_all(each.twin_poses for each in forms),
        asks_about_cells=any(each.asks_about_cells for each in forms),
        is_own=any(each.is_own for each in forms),
        topics=tuple(topic for each in forms for topic in each.topics),
        **traits,
    )
    return Rule(text, form, tiles=tuple(tile for part in parts for tile in part.tiles))
