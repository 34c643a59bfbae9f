"""Normalize printed text into character grids, in which `drawings` looks for a picture.

A "rendering" is one such grid, with one character for each position on the screen. Output may use
half blocks, emoji or colours, so a text can have several renderings.
"""

import re
from collections.abc import Iterator
from unicodedata import east_asian_width

from csp.marking.output import ESCAPE_CODE

_WIDEST = 1000  # lines of this length or more, such as an unfolded sheet's, are dropped
_UPPER, _LOWER, _FULL = "\N{UPPER HALF BLOCK}", "\N{LOWER HALF BLOCK}", "\N{FULL BLOCK}"
_UPPER_HALVES = str.maketrans({_UPPER: _FULL, _LOWER: " "})
_LOWER_HALVES = str.maketrans({_UPPER: " ", _LOWER: _FULL})
_EMOJI_STYLE = "\N{VARIATION SELECTOR-16}"  # it follows some emoji, and takes no room
_FIRST_STAND_IN = 0x100  # colours are replaced by characters from this code point upwards

# The "], [" between two rows of a nested list, but not between short cells such as "[#], [.]".
_BETWEEN_ROWS = re.compile(r"\],? *\[(?![^\[]{0,3}\])")
_TRUE = re.compile(r" ?\b[Tt]rue\b")  # NumPy pads it to the width of "False"
_FALSE = re.compile(r"\b[Ff]alse\b")


def renderings(text: str) -> Iterator[list[str]]:
    """Yield each rendering of the text as a list of lines. Blank lines are dropped."""
    text = _with_lists_as_rows(text).replace(_EMOJI_STYLE, "")
    plain = _lines(ESCAPE_CODE.sub("", text))
    yield plain
    if not text.isascii():
        yield _with_half_blocks_split(plain)
        yield [_with_wide_characters_padded(line) for line in plain]
    if ESCAPE_CODE.search(text):
        yield _lines(_with_colours_as_characters(text))


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip() and len(line) < _WIDEST]


def _with_lists_as_rows(text: str) -> str:
    """For example, "[[True, False], [False, True]]" becomes "[[1,0]" above "[0,1]]"."""
    text = _BETWEEN_ROWS.sub("]\n[", text)
    text = _TRUE.sub("1", text)
    text = _FALSE.sub("0", text)
    return text.replace(", ", ",")


def _with_half_blocks_split(lines: list[str]) -> list[str]:
    """Split each line into two, since a line of half blocks shows two rows of a picture."""
    rows = []
    for line in lines:
        rows.append(line.translate(_UPPER_HALVES))
        rows.append(line.translate(_LOWER_HALVES))
    return rows


def _with_wide_characters_padded(line: str) -> str:
    """Add a space after each double-width character, such as an emoji, to keep columns aligned."""
    return "".join(f"{char} " if east_asian_width(char) == "W" else char for char in line)


def _with_colours_as_characters(text: str) -> str:
    """Replace each character with a stand-in for its colour, as a picture may use colour alone.

    For example, two white spaces and a black space become something like "AAB".
    """
    stand_ins: dict[str, str] = {}
    colour = ""  # the latest escape code
    replaced = []
    for part in ESCAPE_CODE.split(text):  # escape codes, and the runs of text between them
        if ESCAPE_CODE.fullmatch(part):
            colour = part
        else:
            stand_in = stand_ins.setdefault(colour, chr(_FIRST_STAND_IN + len(stand_ins)))
            replaced.append(re.sub(r"[^\r\n]", stand_in, part))
    return "".join(replaced)
