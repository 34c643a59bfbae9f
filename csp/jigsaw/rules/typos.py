"""Say what a mistyped rule may have meant."""

import re
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher

from csp.jigsaw.rules.patterns import PLACEHOLDER, tidied, wordings

LONGEST = 500  # characters of a line that are worth comparing with the forms

_WORD = r"[^\W\d_]+"  # letters only
_STANDS_FOR_TEXT = r"\b(RULE|OBJECTIVE)\b"


def advice(typed: str, line: str, forms: Collection[str]) -> str:
    """The one form that some part of a line is a slip for; or else a list of the forms."""
    words = re.findall(_WORD, typed[:LONGEST].lower())
    numbers = re.findall(r"-?[0-9]+", typed[:LONGEST])
    meant = []
    for form in forms:
        if re.search(_STANDS_FOR_TEXT, form):
            continue
        for wording in wordings(form):
            takes_the_numbers = len(re.findall(PLACEHOLDER, wording)) == len(numbers)
            if takes_the_numbers and _is_slip(words, wording):
                meant.append(_filled(wording, numbers))
    if len(meant) == 1:
        return f"did you mean '{line.replace(typed, meant[0], 1)}'?"
    return f"the forms are: {'; '.join(forms)}"


def with_numbers_mended(line: str, match: re.Match[str], numbers: dict[str, int]) -> str:
    """Suggest the whole line, with other numbers for some groups of one of its parts."""
    part = match.string
    for name in sorted(numbers, key=match.start, reverse=True):  # from the right, so none moves
        part = f"{part[: match.start(name)]}{numbers[name]}{part[match.end(name) :]}"
    return f"did you mean '{tidied(line).replace(match.string, part, 1)}'?"


def nearest_id(typed: int, known: Iterable[int]) -> int:
    """By spelling first: a mistyped id is more often a slip of one digit than off by one."""

    def likeness(tile: int) -> tuple[int, int]:
        return _in_common(str(typed), str(tile)), -abs(typed - tile)

    return max(known, key=likeness)


def _is_slip(words: list[str], wording: str) -> bool:
    """Whether the words are the wording's, but for a missing 'at' or a letter in each."""
    typed = [word for word in words if word != "at"]
    wanted = [word for word in re.findall("[a-z]+", wording) if word != "at"]
    return len(typed) == len(wanted) and all(map(_is_near, typed, wanted))


def _is_near(word: str, wanted: str) -> bool:
    slack = 1 if len(wanted) > 3 else 0  # one letter turns 'no' into 'do', and 'ban' into 'can'
    return _in_common(word, wanted) >= max(len(word), len(wanted)) - slack


def _in_common(one: str, other: str) -> int:
    """How many characters two words share, in the same order."""
    return sum(block.size for block in SequenceMatcher(None, one, other).get_matching_blocks())


def _filled(wording: str, numbers: list[str]) -> str:
    remaining = iter(numbers)
    return re.sub(PLACEHOLDER, lambda _: next(remaining), wording)
