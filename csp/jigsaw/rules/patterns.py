"""Compile a form's syntax, such as `pin TILE at ROW,COL [turns TURNS]`, to a regular expression."""

import re
from collections.abc import Iterator
from functools import cache

PLACEHOLDER = r"\b[A-Z][A-Z0-9_]*\b"  # a word in capitals, which stands for a number
NUMBER = r"-?\d+"

_OPTIONAL = r" \[(.*?)\]"  # such as " [turns TURNS]"
_YES_OR_NO = r"\[(\w+)\|(\w+)\]"  # such as "[flipped|unflipped]"
_PUNCTUATION = r"[^\w \[\]|]"  # literal characters of a form, which need escaping


def tidied(text: str) -> str:
    """The text with single spaces between its words, and none around a comma."""
    return " ".join(text.split()).replace(" ,", ",").replace(", ", ",")


@cache
def pattern_of(syntax: str, colour: str = NUMBER) -> re.Pattern[str]:
    """A pattern with a named group for each argument. `colour` is the regex for a COLOUR."""
    names: list[str] = []

    def group_for(placeholder: re.Match[str]) -> str:
        name = placeholder[0]
        value = colour if name == "COLOUR" else NUMBER
        if name in names:  # a user's form may repeat a placeholder, but group names must differ
            name = f"{name}_{len(names)}"
        names.append(name)
        return f"(?P<{name}>{value})"

    def group_for_either(words: re.Match[str]) -> str:
        """Turn `[a|b]` into a group named `a` that matches either word.

        The brackets stay, so that the `_OPTIONAL` step below makes the group optional.
        """
        yes, no = words.groups()
        return f"[(?P<{yes}>{yes}|{no})]"

    pattern = re.sub(_PUNCTUATION, lambda mark: "\\" + mark[0], syntax)
    pattern = re.sub(PLACEHOLDER, group_for, pattern)
    pattern = re.sub(_YES_OR_NO, group_for_either, pattern)
    pattern = re.sub(_OPTIONAL, lambda part: f"(?: {part[1]})?", pattern)
    return re.compile(pattern, re.ASCII | re.IGNORECASE)


def wordings(syntax: str) -> Iterator[str]:
    """Expand the optional parts of a syntax: "a [b|c]" gives "a", "a b" and "a c"."""
    optional = re.search(_OPTIONAL, syntax)
    if optional is None:
        yield syntax
        return
    before, after = syntax[: optional.start()], syntax[optional.end() :]
    yield from wordings(before + after)
    for choice in optional[1].split("|"):
        yield from wordings(f"{before} {choice}{after}")
