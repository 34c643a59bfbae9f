"""Parse typed rules into `Rule`s. There is one rule on each line, and `#` starts a comment.

From the loosest binding to the tightest, a line has `prefer`, `or`, `not`, and then single forms.
"""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from csp.base import limits
from csp.base.errors import InputError, excerpt
from csp.base.grid import Size
from csp.base.text import Text
from csp.jigsaw.rules import builtin, compounds, typos
from csp.jigsaw.rules.form import FORMS, NUMBER, OBJECTIVE, Form, Rule, pattern_of, tidied
from csp.jigsaw.rules.view import Value, View
from csp.jigsaw.tiles import Jigsaw

MOST_COLOURS_NAMED = 30  # in the error for an unknown colour

_TILE_NAMES = ("TILE", "OTHER")  # the arguments of a built-in form that are tiles
_PREFER = re.compile(r"prefer (?P<rule>.*?)(?: weight (?P<weight>-?[0-9]{1,100}))?", re.IGNORECASE)
_GOAL = re.compile(r"(?P<way>max|min)imi[sz]e (?P<objective>.*)", re.IGNORECASE)
_NOT = re.compile(r"(?P<nots>(?:not )+)(?P<rule>.*)", re.IGNORECASE)


class ParsedRule(NamedTuple):
    """A rule, and where it was typed. Its cells can be checked only once the board is known."""

    rule: Rule
    matches: tuple[re.Match[str], ...] = ()  # the regex match of each built-in form in the rule
    file: str | None = None
    line: int | None = None

    def error(self, fault: str) -> InputError:
        return InputError(f"rule {excerpt(self.rule.text)}: {fault}", self.file, self.line)

    def off_board(self, board: Size) -> InputError | None:
        """The error to raise, if the rule names a row or a column that the board lacks."""
        last = {"ROW": board.rows - 1, "COL": board.cols - 1}
        for match in self.matches:
            typed = {axis: int(match[axis]) for axis in last if axis in match.groupdict()}
            nearest = {axis: max(0, min(place, last[axis])) for axis, place in typed.items()}
            if typed != nearest:
                guess = typos.with_numbers_mended(self.rule.text, match, nearest)
                last_cell = f"{last['ROW']},{last['COL']}"
                return self.error(
                    f"that is off the {board} board, whose last cell is {last_cell} ({guess})"
                )
        return None


def read_rules(texts: Iterable[Text], puzzle: Jigsaw) -> list[ParsedRule]:
    """Parse the rules of several files, and drop duplicates."""
    found: dict[Rule, ParsedRule] = {}
    for text in texts:
        for number, line in text.numbered():
            words = line.partition("#")[0].strip()
            if not words:
                continue
            try:
                parsed = read_rule(words, puzzle)
            except InputError as error:
                raise InputError(error.cause, text.name, number) from None
            found[parsed.rule] = parsed._replace(file=text.name, line=number)
            limits.RULES.check(len(found), text.name, number)
    rules = list(found.values())
    _check_together(rules)
    return rules


def _check_together(rules: list[ParsedRule]) -> None:
    """Refuse rules that make sense alone, but not beside one another."""
    if any(parsed.rule.form is builtin.wrap for parsed in rules):
        for parsed in rules:
            if "rim" in parsed.rule.form.topics and parsed.rule.form is not builtin.wrap:
                raise parsed.error("under 'wrap' there is no rim for it to speak of")
    objectives = [parsed for parsed in rules if parsed.rule.form.goal == OBJECTIVE]
    if len(objectives) > 1:
        first = excerpt(objectives[0].rule.text)
        raise objectives[1].error(f"there can be only one objective, and {first} is one already")


def read_rule(line: str, puzzle: Jigsaw) -> ParsedRule:
    prefer = _PREFER.fullmatch(tidied(line))
    if prefer is None:
        return _read_alternatives(line, line, puzzle)
    preferred = _read_alternatives(prefer["rule"], line, puzzle)
    weight = int(prefer["weight"] or 1)
    return preferred._replace(rule=compounds.preference(line, preferred.rule, weight))


def holds(view: View, text: str) -> Value:
    """Parse a rule and reify it as a literal. This implements `View.holds`."""
    parsed = read_rule(text, view.puzzle)
    compounds.check_is_condition(parsed.rule)
    if error := parsed.off_board(view.board):
        raise error
    return compounds.truth(view, parsed.rule)


def meanings() -> dict[str, str]:
    """Every form that can be typed, with what it means."""
    rules = {form.syntax: form.meaning for form in FORMS if not form.is_objective}
    goals = {f"maximize {form.syntax}": form.meaning for form in FORMS if form.is_objective}
    return rules | compounds.MEANINGS | goals


# In the functions below, `text` is the part to parse, and `line` is the whole rule, for errors.


def _read_alternatives(text: str, line: str, puzzle: Jigsaw) -> ParsedRule:
    texts = re.split(r"(?i) or ", tidied(text))
    if len(texts) == 1:
        return _read_negation(text, line, puzzle)
    parts = [_read_negation(each, line, puzzle) for each in texts]
    matches = tuple(match for part in parts for match in part.matches)
    return ParsedRule(compounds.alternatives(text, [part.rule for part in parts]), matches)


def _read_negation(text: str, line: str, puzzle: Jigsaw) -> ParsedRule:
    negated = _NOT.fullmatch(tidied(text))
    if negated is None:
        return _read_form(text, line, puzzle)
    parsed = _read_form(negated["rule"], line, puzzle)
    rule = compounds.negation(text, parsed.rule)
    nots_cancel = len(negated["nots"].split()) % 2 == 0
    if nots_cancel:  # negated twice, so that `not not wrap` is refused as `not wrap` is
        rule = compounds.negation(text, rule)
    return parsed._replace(rule=rule)


def _read_form(text: str, line: str, puzzle: Jigsaw) -> ParsedRule:
    # A user's forms come first, since 'rim dark' would also pass for 'rim COLOUR'.
    if rule := _read_own(text, is_objective=False):
        return ParsedRule(rule)
    if goal := _GOAL.fullmatch(tidied(text)):
        objective = _read_objective(goal["objective"], line)
        minimises = goal["way"].lower() == "min"
        return ParsedRule(compounds.objective_goal(text, objective, minimises))
    if _read_own(text, is_objective=True):
        raise InputError(f"{excerpt(text)} is an objective; put maximize or minimize before it")
    colour_regex = NUMBER if puzzle.has_pixels else ".+"  # pieces may name their colours in words
    for form in FORMS:
        if form.is_own:
            continue
        if match := pattern_of(form.syntax, colour_regex).fullmatch(tidied(text)):
            return ParsedRule(_built_in_rule(text, line, form, match, puzzle), (match,))
    advice = typos.advice(tidied(text), tidied(line), meanings())
    raise InputError(f"unknown rule {excerpt(line)}; {advice}")


def _read_own(text: str, is_objective: bool) -> Rule | None:
    """Match the text against the user's forms. Their arguments may be any integers."""
    for form in FORMS:
        if form.is_own and form.is_objective == is_objective:
            match = pattern_of(form.syntax).fullmatch(tidied(text))
            if match:
                return Rule(text, form, tuple(_integer(word) for word in match.groups()))
    return None


def _read_objective(text: str, line: str) -> Rule:
    if objective := _read_own(text, is_objective=True):
        return objective
    forms = [form.syntax for form in FORMS if form.is_objective]
    advice = "define one with @csp.objective, and --load its file"
    if forms:
        advice = typos.advice(tidied(text), tidied(line), forms)
    raise InputError(f"unknown objective {excerpt(text)}; {advice}")


def _built_in_rule(text: str, line: str, form: Form, match: re.Match[str], puzzle: Jigsaw) -> Rule:
    try:
        values = {name: _value(name, word, puzzle) for name, word in match.groupdict().items()}
        for name, value in values.items():
            _check_value(name, value, line, match, puzzle)
        if objection := form.objection(puzzle, *values.values()):
            raise InputError(objection)
    except InputError as error:
        raise InputError(f"rule {excerpt(line)}: {error.cause}") from None
    tiles = tuple(values[name] for name in _TILE_NAMES if name in values)
    return Rule(text, form, tuple(values.values()), tiles)


def _value(name: str, word: str | None, puzzle: Jigsaw) -> Any:
    """Convert the word typed for the argument `name`. An omitted optional argument is None."""
    if word is None:
        return None
    if name == "COLOUR":
        return _colour(word, puzzle)
    if name.isupper():  # such as TILE or ROW
        return _integer(word)
    # A choice of two words, such as [flipped|unflipped], is named after the first, which is True.
    return word.lower() == name


def _integer(word: str) -> int:
    limits.DIGITS.check(len(word))
    return int(word)


def _colour(word: str, puzzle: Jigsaw) -> int:
    """Give the label of a colour that is named as in the puzzle's file.

    0 is always accepted. If the file's colours are numbers, so is a number that the file lacks.
    """
    colours = puzzle.colours
    if word in colours:
        return colours[word]
    for name, label in colours.items():
        if name.lower() == word.lower():
            return label
    is_numbered = all(str(label) == name for name, label in colours.items())
    if word == "0" or (is_numbered and re.fullmatch("[0-9]{1,100}", word)):
        return int(word)
    listed = ", ".join(sorted(colours)[:MOST_COLOURS_NAMED])
    raise InputError(f"there is no colour {excerpt(word)}; there are {listed}")


def _check_value(name: str, value: Any, line: str, match: re.Match[str], puzzle: Jigsaw) -> None:
    # `_colour` has checked a colour, and `ParsedRule.off_board` checks rows and columns later.
    if value is None or name in ("ROW", "COL", "COLOUR"):
        return
    if name in _TILE_NAMES and value not in puzzle.by_id:
        nearest = typos.nearest_id(value, puzzle.by_id)
        guess = typos.with_numbers_mended(line, match, {name: nearest})
        raise InputError(f"there is no tile {value} ({guess})")
    if value < 0:
        guess = typos.with_numbers_mended(line, match, {name: 0})
        raise InputError(f"{name.lower()} cannot be negative ({guess})")
    if name == "TURNS" and value > 3:
        raise InputError(f"turns go from 0 to 3 (did you mean 'turns {value % 4}'?)")
