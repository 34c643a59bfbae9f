"""Read rules, one a line with `#` comments."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from csp.base import limits
from csp.base.errors import InputError, excerpt
from csp.base.grid import Board
from csp.base.text import Text
from csp.jigsaw.puzzle import rules
from csp.jigsaw.puzzle.rule import FORMS, Rule
from csp.jigsaw.puzzle.suggestions import advice, nearest_id
from csp.jigsaw.puzzle.tiles import Jigsaw

_TILES, _AXES = ("TILE", "OTHER"), ("ROW", "COL")


class Typed(NamedTuple):
    """A rule, and where it was typed. Its cells can be checked only once the board is known."""

    rule: Rule
    match: re.Match[str]
    file: str | None = None
    line: int | None = None

    def error(self, fault: str) -> InputError:
        return InputError(f"rule {excerpt(self.rule.text)}: {fault}", self.file, self.line)

    def off_board(self, board: Board) -> InputError | None:
        nearest = {
            axis: max(0, min(int(self.match[axis]), size - 1))
            for axis, size in zip(_AXES, board, strict=True)
            if axis in self.match.groupdict()
        }
        if all(int(self.match[axis]) == place for axis, place in nearest.items()):
            return None
        return self.error(
            f"that is off the {board} board, whose last cell is {board.rows - 1},{board.cols - 1} "
            f"{_did_you_mean(self.match, nearest)}"
        )


def read_rules(texts: Iterable[Text], puzzle: Jigsaw) -> list[Typed]:
    found: dict[Rule, Typed] = {}
    for text in texts:
        for number, line in text.numbered():
            if words := line.partition("#")[0].strip():
                try:
                    typed = read_rule(words, puzzle)
                except InputError as error:
                    raise InputError(error.cause, text.name, number) from None
                found[typed.rule] = typed._replace(file=text.name, line=number)
                limits.RULES.check(len(found), text.name, number)
    if any(rule.form is rules.wrap for rule in found):
        for rule, typed in found.items():
            if rule.form.topic == "rim" and rule.form is not rules.wrap:
                raise typed.error("under 'wrap' there is no rim for it to speak of")
    return list(found.values())


def read_rule(text: str, puzzle: Jigsaw) -> Typed:
    words = " ".join(text.split()).replace(" ,", ",").replace(", ", ",")
    for form in FORMS:
        if match := _pattern(form.syntax).fullmatch(words):
            values = {name: _value(name, word) for name, word in match.groupdict().items()}
            tiles = tuple(values[name] for name in _TILES if name in values)
            typed = Typed(Rule(text, form, tuple(values.values()), tiles), match)
            if fault := _out_of_range(match, values, puzzle) or typed.rule.objection(puzzle):
                raise typed.error(fault)
            return typed
    raise InputError(f"unknown rule {excerpt(text)}; {advice(text, (f.syntax for f in FORMS))}")


@cache
def _pattern(syntax: str) -> re.Pattern[str]:
    """In a form, CAPITALS are a number, [brackets] are optional, and [this|that] is yes or no."""
    syntax = re.sub(r"[A-Z]+", r"(?P<\g<0>>-?\\d+)", syntax)
    syntax = re.sub(r"\[(\w+)\|(\w+)\]", r"[(?P<\1>\1|\2)]", syntax)
    return re.compile(re.sub(r" \[(.*?)\]", r"(?: \1)?", syntax), re.ASCII | re.IGNORECASE)


def _value(name: str, word: str | None) -> Any:
    if word is None:
        return None
    limits.DIGITS.check(len(word))
    return int(word) if name.isupper() else word.lower() == name


def _out_of_range(match: re.Match[str], values: dict[str, Any], puzzle: Jigsaw) -> str | None:
    for name, value in values.items():
        if value is None or name in _AXES:
            continue
        if name in _TILES and value not in puzzle.by_id:
            nearest = nearest_id(value, puzzle.by_id)
            return f"there is no tile {value} {_did_you_mean(match, {name: nearest})}"
        if value < 0:
            return f"{name.lower()} cannot be negative {_did_you_mean(match, {name: 0})}"
        if name == "TURNS" and value > 3:
            return f"turns go from 0 to 3 (did you mean 'turns {value % 4}'?)"
    return None


def _did_you_mean(match: re.Match[str], numbers: dict[str, int]) -> str:
    text = match.string
    for name in sorted(numbers, key=match.start, reverse=True):
        text = f"{text[: match.start(name)]}{numbers[name]}{text[match.end(name) :]}"
    return f"(did you mean '{text}'?)"
