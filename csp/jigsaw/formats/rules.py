"""Read rules, one a line with `#` comments. A faulty one gets the nearest valid form."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from csp import limits
from csp.errors import InputError, excerpt
from csp.grid import Board
from csp.jigsaw.formats.suggestions import advice, nearest_id
from csp.jigsaw.rule import Rule
from csp.jigsaw.rules import RULES, Wrap
from csp.jigsaw.tiles import Jigsaw
from csp.text import Text

_PLACEHOLDER = r"[A-Z]+"


def read_rules(texts: Iterable[Text], puzzle: Jigsaw, board: Board | None) -> tuple[Rule, ...]:
    """With no board yet, cells go unchecked."""
    rules: dict[Rule, tuple[Text, int]] = {}
    for text in texts:
        for number, line in text.numbered():
            if typed := line.partition("#")[0].strip():
                try:
                    rules[read_rule(typed, puzzle, board)] = text, number
                except InputError as error:
                    raise InputError(error.cause, text.name, number) from None
                limits.RULES.check(len(rules), text.name, number)
    if any(isinstance(rule, Wrap) for rule in rules):
        for rule, (text, number) in rules.items():
            if rule.topic == Wrap.topic and not isinstance(rule, Wrap):
                raise text.error(number, "under 'wrap' there is no rim for this rule to speak of")
    return tuple(rules)


def read_rule(typed: str, puzzle: Jigsaw, board: Board | None) -> Rule:
    words = " ".join(typed.lower().split()).replace(" ,", ",").replace(", ", ",")
    for kind in RULES:
        if match := _pattern(kind.form).fullmatch(words):
            rule = kind(typed, **_fields(match))
            if fault := _misnamed(match, puzzle, board) or rule.objection(puzzle):
                raise InputError(f"rule {excerpt(typed)}: {fault}")
            return rule
    raise InputError(f"unknown rule {excerpt(typed)}; {advice(typed, (k.form for k in RULES))}")


@cache
def _pattern(form: str) -> re.Pattern[str]:
    """In a form, CAPITALS are a number, [brackets] are optional, and [this|that] is yes or no."""
    form = re.sub(_PLACEHOLDER, lambda name: f"(?P<{name[0].lower()}>-?\\d+)", form)
    form = re.sub(r"\[(\w+)\|(\w+)\]", r"[(?P<\1>\1|\2)]", form)
    return re.compile(re.sub(r" \[(.*?)\]", r"(?: \1)?", form), re.ASCII)


def _fields(match: re.Match[str]) -> dict[str, Any]:
    given = {name: value for name, value in match.groupdict().items() if value is not None}
    limits.DIGITS.check(max(map(len, given.values()), default=0))
    return {name: value == name if value.isalpha() else int(value) for name, value in given.items()}


def _misnamed(match: re.Match[str], puzzle: Jigsaw, board: Board | None) -> str | None:
    """What is wrong with a number in the rule, and the rule with the nearest one that is right."""
    for name, value in _fields(match).items():
        if name in ("tile", "other") and value not in puzzle.by_id:
            fault, nearest = f"there is no tile {value}", nearest_id(value, puzzle.by_id)
        elif board and name in ("row", "col") and not 0 <= value < board[name == "col"]:
            fault = f"that cell is off the {board} board, whose last cell is "
            fault += f"{board.rows - 1},{board.cols - 1}"
            row, col = (max(0, min(int(match[n]), board[n == "col"] - 1)) for n in ("row", "col"))
            return f"{fault} (did you mean '{_with(match, 'row', 'col', f'{row},{col}')}'?)"
        elif value < 0 and name not in ("row", "col"):
            fault, nearest = f"{name} cannot be negative", 0
        else:
            continue
        return f"{fault} (did you mean '{_with(match, name, name, str(nearest))}'?)"
    return None


def _with(match: re.Match[str], first: str, last: str, text: str) -> str:
    return match.string[: match.start(first)] + text + match.string[match.end(last) :]
