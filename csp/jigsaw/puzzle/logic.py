"""Rules made of rules: `not`, `or` and `prefer`."""

from collections.abc import Callable, Sequence
from typing import Any

from csp.base.errors import InputError
from csp.base.grid import POSES
from csp.jigsaw.puzzle.rule import PREFERENCES, Form, Rule
from csp.jigsaw.puzzle.view import Conditions, Value, View

MOST_WEIGHT = 10**9
MEANINGS = {
    "not RULE": "The rule does not hold.",
    "RULE or RULE [or ...]": "One or more hold. `not` binds tighter, and there are no brackets.",
    "prefer RULE [weight N]": "Of the layouts, give one that keeps the most weight of preferences.",
}


def truth(board: View, rule: Rule) -> Value:
    return board.all_of(rule.conditions(board))


def negation(text: str, rule: Rule) -> Rule:
    return _made_of(text, [rule], lambda board: ~truth(board, rule))


def alternatives(text: str, rules: Sequence[Rule]) -> Rule:
    return _made_of(text, rules, lambda board: board.any_of(truth(board, each) for each in rules))


def preference(text: str, rule: Rule, weight: int) -> Rule:
    if not 1 <= weight <= MOST_WEIGHT:
        raise InputError(f"a weight goes from 1 to {MOST_WEIGHT:,}")

    def score(board: View) -> Value:
        return weight * truth(board, rule)

    return _made_of(text, [rule], lambda board: True, relaxes=True, goal=PREFERENCES, score=score)


def check_is_condition(rule: Rule) -> None:
    if rule.form.is_setting or rule.form.goal:
        cause = "is no condition, so it cannot stand inside not, or, prefer or holds"
        raise InputError(f"'{rule.text}' {cause}")


def _made_of(
    text: str, parts: Sequence[Rule], function: Callable[[View], Conditions], **traits: Any
) -> Rule:
    """It may assume only what all its parts let it."""
    for part in parts:
        check_is_condition(part)
    forms = [part.form for part in parts]
    form = Form(
        text,
        function,
        meaning="",
        symmetries=tuple(p for p in POSES if all(p in each.symmetries for each in forms)),
        twin_poses=tuple(p for p in POSES if all(p in each.twin_poses for each in forms)),
        asks_about_cells=any(each.asks_about_cells for each in forms),
        topics=tuple(topic for each in forms for topic in each.topics),
        **traits,
    )
    return Rule(text, form, tiles=tuple(tile for part in parts for tile in part.tiles))
