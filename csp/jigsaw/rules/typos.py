"""Make the "did you mean" suggestions that `syntax.py` puts in its errors."""

import re
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher

from csp.jigsaw.rules.form import PLACEHOLDER, tidied, wordings

LONGEST = 500  # characters of a line that are worth comparing with the forms

_WORD = r"[^\W\d_]+"  # letters only
_STANDS_FOR_TEXT = r"\b(RULE|OBJECTIVE)\b"  # the placeholders that are not numbers


def advice(typed: str, line: str, forms: Collection[str]) -> str:
    """Suggest a correction of `typed`, which is the part of `line` that matches no form.

    If exactly one form is close, suggest the whole corrected line. Otherwise list all the forms.
    """
    words = re.findall(_WORD, typed[:LONGEST].lower())
    numbers = re.findall(r"-?[0-9]+", typed[:LONGEST])
    corrections = []
    for form in forms:
        if re.search(_STANDS_FOR_TEXT, form):
            continue
        for wording in wordings(form):
            takes_the_numbers = len(re.findall(PLACEHOLDER, wording)) == len(numbers)
            if takes_the_numbers and _is_typo_of(words, wording):
                corrections.append(_filled(wording, numbers))
    if len(corrections) == 1:
        return f"did you mean '{line.replace(typed, corrections[0], 1)}'?"
    tips = ["if it is your own, --load its file", "the forms are: " + "; ".join(forms)]
    if "and" in words:
        tips.insert(0, "for 'and', give the rules separately")
    return "; ".join(tips)


def with_numbers_mended(line: str, match: re.Match[str], numbers: dict[str, int]) -> str:
    """Suggest the line with some numbers replaced.

    `match` was made on a part of the line, and `numbers` gives new values for its named groups.
    """
    part = match.string
    for name in sorted(numbers, key=match.start, reverse=True):  # right to left keeps offsets valid
        part = f"{part[: match.start(name)]}{numbers[name]}{part[match.end(name) :]}"
    return f"did you mean '{tidied(line).replace(match.string, part, 1)}'?"


def nearest_id(typed: int, known: Iterable[int]) -> int:
    """Give the known id that shares most digits with the typed id, and then is nearest in value.

    A mistyped id more often has one wrong digit than a nearby value.
    """

    def likeness(tile: int) -> tuple[int, int]:
        return _in_common(str(typed), str(tile)), -abs(typed - tile)

    return max(known, key=likeness)


def _is_typo_of(words: list[str], wording: str) -> bool:
    """Whether the words match the wording, ignoring 'at' and allowing one wrong letter a word."""
    typed = [word for word in words if word != "at"]
    wanted = [word for word in re.findall("[a-z]+", wording) if word != "at"]
    return len(typed) == len(wanted) and all(map(_is_near, typed, wanted))


def _is_near(word: str, wanted: str) -> bool:
    # A short word must be exact, since one letter turns 'no' into 'do', and 'ban' into 'can'.
    slack = 1 if len(wanted) > 3 else 0
    return _in_common(word, wanted) >= max(len(word), len(wanted)) - slack


def _in_common(one: str, other: str) -> int:
    """How many characters two words share, in the same order."""
    return sum(block.size for block in SequenceMatcher(None, one, other).get_matching_blocks())


def _filled(wording: str, numbers: list[str]) -> str:
    remaining = iter(numbers)
    return re.sub(PLACEHOLDER, lambda _: next(remaining), wording)
