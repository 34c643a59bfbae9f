"""What to say about a mistyped rule. A suggestion mends a slip, and never changes the meaning."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

PLACEHOLDER = r"\b[A-Z][A-Z0-9_]*\b"
_LONGEST = 500  # of a line worth comparing with the forms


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
