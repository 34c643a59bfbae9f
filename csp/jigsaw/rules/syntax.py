"""Read rules, one a line with `#` comments, and say what a mistyped one may have meant."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cache
from typing import Any, NamedTuple

from csp.base import limits
from csp.base.errors import InputError, excerpt
from csp.base.grid import Size
from csp.base.text import Text
from csp.jigsaw.puzzle.tiles import Jigsaw
from csp.jigsaw.rules import builtin
from csp.jigsaw.rules.form import FORMS, Form, Rule
from csp.jigsaw.rules.view import Value, View

_TILES, _AXES = ("TILE", "OTHER"), ("ROW", "COL")
_NUMBER = r"-?\d+"
_NAMED_COLOURS = 30
_PREFER = re.compile(r"prefer (.*?)(?: weight (-?[0-9]{1,100}))?", re.IGNORECASE)
_NOTS = re.compile(r"((?:not )+)(.*)", re.IGNORECASE)

PLACEHOLDER = r"\b[A-Z][A-Z0-9_]*\b"
_LONGEST = 500  # of a line worth comparing with the forms


class ParsedRule(NamedTuple):
    """A rule, and where it was typed. Its cells can be checked only once the board is known."""

    rule: Rule
    matches: tuple[re.Match[str], ...]  # of the built-in forms in it
    file: str | None = None
    line: int | None = None

    def error(self, fault: str) -> InputError:
        return InputError(f"rule {excerpt(self.rule.text)}: {fault}", self.file, self.line)

    def off_board(self, board: Size) -> InputError | None:
        for match in self.matches:
            nearest = {
                axis: max(0, min(int(match[axis]), size - 1))
                for axis, size in zip(_AXES, board, strict=True)
                if axis in match.groupdict()
            }
            if any(int(match[axis]) != place for axis, place in nearest.items()):
                last = f"{board.rows - 1},{board.cols - 1}"
                fault = f"that is off the {board} board, whose last cell is {last}"
                return self.error(fault + _did_you_mean(self.rule.text, match, nearest))
        return None


def read_rules(texts: Iterable[Text], puzzle: Jigsaw) -> list[ParsedRule]:
    found: dict[Rule, ParsedRule] = {}
    for text in texts:
        for number, line in text.numbered():
            if words := line.partition("#")[0].strip():
                try:
                    typed = read_rule(words, puzzle)
                except InputError as error:
                    raise InputError(error.cause, text.name, number) from None
                found[typed.rule] = typed._replace(file=text.name, line=number)
                limits.RULES.check(len(found), text.name, number)
    if any(rule.form is builtin.wrap for rule in found):
        for rule, typed in found.items():
            if "rim" in rule.form.topics and rule.form is not builtin.wrap:
                raise typed.error("under 'wrap' there is no rim for it to speak of")
    return list(found.values())


def read_rule(text: str, puzzle: Jigsaw) -> ParsedRule:
    if prefer := _PREFER.fullmatch(tidied(text)):
        rule, matches, *_ = _read_alternatives(prefer[1], text, puzzle)
        return ParsedRule(builtin.preference(text, rule, int(prefer[2] or 1)), matches)
    return _read_alternatives(text, text, puzzle)


def holds(board: View, text: str) -> Value:
    """A literal for any rule, as `View.holds` gives it."""
    typed = read_rule(text, board.puzzle)
    builtin.check_is_condition(typed.rule)
    if error := typed.off_board(board.board):
        raise error
    return builtin.truth(board, typed.rule)


def meanings() -> dict[str, str]:
    """Every form that can be typed."""
    return {form.syntax: form.meaning for form in FORMS} | builtin.MEANINGS


def tidied(text: str) -> str:
    return " ".join(text.split()).replace(" ,", ",").replace(", ", ",")


@cache
def pattern_of(syntax: str, colour: str = _NUMBER) -> re.Pattern[str]:
    """In a form, CAPITALS are a number, [brackets] are optional, and [this|that] is yes or no."""
    names: list[str] = []

    def number(name: re.Match[str]) -> str:
        names.append(name[0] if name[0] not in names else f"{name[0]}_{len(names)}")
        return f"(?P<{names[-1]}>{colour if name[0] == 'COLOUR' else _NUMBER})"

    pattern = re.sub(PLACEHOLDER, number, re.sub(r"[^\w \[\]|]", r"\\\g<0>", syntax))
    pattern = re.sub(r"\[(\w+)\|(\w+)\]", r"[(?P<\1>\1|\2)]", pattern)
    return re.compile(re.sub(r" \[(.*?)\]", r"(?: \1)?", pattern), re.ASCII | re.IGNORECASE)


def _read_alternatives(text: str, line: str, puzzle: Jigsaw) -> ParsedRule:
    words = re.split(r"(?i) or ", tidied(text))
    if len(words) == 1:
        return _read_negation(text, line, puzzle)
    parts = [_read_negation(each, line, puzzle) for each in words]
    matches = tuple(match for part in parts for match in part.matches)
    return ParsedRule(builtin.alternatives(text, [part.rule for part in parts]), matches)


def _read_negation(text: str, line: str, puzzle: Jigsaw) -> ParsedRule:
    nots = _NOTS.fullmatch(tidied(text))
    if nots is None:
        return _read_form(text, line, puzzle)
    rule, matches, *_ = _read_form(nots[2], line, puzzle)
    for _ in range(2 - len(nots[1].split()) % 2):  # twice is as good as any even number of times
        rule = builtin.negation(text, rule)
    return ParsedRule(rule, matches)


def _read_form(text: str, line: str, puzzle: Jigsaw) -> ParsedRule:
    """`line` is the whole rule, of which this may be a part."""
    for form in sorted(FORMS, key=lambda form: not form.is_own):  # 'rim dark' may be a user's
        colour = _NUMBER if form.is_own or puzzle.pixels else ".+"
        if match := pattern_of(form.syntax, colour).fullmatch(tidied(text)):
            words = match.groupdict()
            if form.is_own:  # we know nothing of what its numbers mean
                return ParsedRule(Rule(text, form, tuple(map(_value, words, words.values()))), ())
            values = {
                name: _colour(word, line, puzzle) if name == "COLOUR" else _value(name, word)
                for name, word in words.items()
            }
            if fault := _fault(form, line, match, values, puzzle):
                raise InputError(f"rule {excerpt(line)}: {fault}")
            tiles = tuple(values[name] for name in _TILES if name in values)
            return ParsedRule(Rule(text, form, tuple(values.values()), tiles), (match,))
    raise InputError(
        f"unknown rule {excerpt(line)}; {advice(tidied(text), tidied(line), meanings())}"
    )


def _value(name: str, word: str | None) -> Any:
    if word is None:
        return None
    limits.DIGITS.check(len(word))
    return int(word) if name.isupper() else word.lower() == name


def _colour(word: str, line: str, puzzle: Jigsaw) -> int:
    """A colour as the file writes it. Where those are numbers, one that it lacks is no error."""
    colours = puzzle.colours
    alike = [name for name in colours if name.lower() == word.lower()]
    if alike:
        return colours[word if word in alike else alike[0]]
    is_numbered = all(str(label) == name for name, label in colours.items())
    if word == "0" or (is_numbered and re.fullmatch("[0-9]{1,100}", word)):
        return int(word)
    listed = ", ".join(sorted(colours)[:_NAMED_COLOURS])
    raise InputError(
        f"rule {excerpt(line)}: there is no colour {excerpt(word)}; there are {listed}"
    )


def _fault(
    form: Form, line: str, match: re.Match[str], values: dict[str, Any], puzzle: Jigsaw
) -> str | None:
    for name, value in values.items():
        if value is None or name in (*_AXES, "COLOUR"):
            continue
        if name in _TILES and value not in puzzle.by_id:
            nearest = nearest_id(value, puzzle.by_id)
            return f"there is no tile {value}{_did_you_mean(line, match, {name: nearest})}"
        if value < 0:
            return f"{name.lower()} cannot be negative{_did_you_mean(line, match, {name: 0})}"
        if name == "TURNS" and value > 3:
            return f"turns go from 0 to 3 (did you mean 'turns {value % 4}'?)"
    return form.objection(puzzle, *values.values())


def _did_you_mean(line: str, match: re.Match[str], numbers: dict[str, int]) -> str:
    """The whole line, with some numbers of one of its parts mended."""
    part = match.string
    for name in sorted(numbers, key=match.start, reverse=True):
        part = f"{part[: match.start(name)]}{numbers[name]}{part[match.end(name) :]}"
    return f" (did you mean '{tidied(line).replace(match.string, part, 1)}'?)"


def advice(typed: str, line: str, forms: Iterable[str]) -> str:
    """About a part of a line, which may be all of it."""
    forms = list(forms)
    words = re.findall(r"[^\W\d_]+", typed[:_LONGEST].lower())
    numbers = re.findall(r"-?[0-9]+", typed[:_LONGEST])
    meant = [
        _filled(wording, numbers)
        for form in forms
        if "RULE" not in form
        for wording in _wordings(form)
        if len(numbers) == len(re.findall(PLACEHOLDER, wording)) and _is_slip(words, wording)
    ]
    if len(meant) == 1:
        return f"did you mean '{line.replace(typed, meant[0], 1)}'?"
    return f"the forms are: {'; '.join(forms)}"


def nearest_id(id: int, known: Iterable[int]) -> int:
    """By spelling first: a mistyped id is more often a slip of one digit than off by one."""
    return max(known, key=lambda other: (_in_common(str(id), str(other)), -abs(id - other)))


def _wordings(form: str) -> Iterator[str]:
    """The form with each optional part left out, or in each of its choices."""
    optional = re.search(r" \[(.*?)\]", form)
    if optional is None:
        yield form
        return
    for choice in ["", *(f" {words}" for words in optional[1].split("|"))]:
        yield from _wordings(form[: optional.start()] + choice + form[optional.end() :])


def _is_slip(words: list[str], wording: str) -> bool:
    """Whether the words are the wording's, but for a missing 'at' or a letter in each."""
    typed = [word for word in words if word != "at"]
    wanted = [word for word in re.findall("[a-z]+", wording) if word != "at"]
    return len(typed) == len(wanted) and all(map(_is_misspelt, typed, wanted))


def _is_misspelt(word: str, wanted: str) -> bool:
    slack = 1 if len(wanted) > 3 else 0  # one letter turns 'no' into 'do', and 'ban' into 'can'
    return _in_common(word, wanted) >= max(len(word), len(wanted)) - slack


def _in_common(one: str, other: str) -> int:
    return sum(block.size for block in SequenceMatcher(None, one, other).get_matching_blocks())


def _filled(wording: str, numbers: list[str]) -> str:
    remaining = iter(numbers)
    return re.sub(PLACEHOLDER, lambda _: next(remaining), wording)
