"""Detect the format of a text from the shapes of its first lines. A shape is a regular expression.

Each line votes for the format whose shape it matches, so that one mistyped line cannot mislead.

A new format gets a name in `Format` and a shape in `_SHAPES` here, and `_read_as` in `__init__.py`
calls its reader.
"""

import re
from collections import Counter
from itertools import islice
from typing import Literal

from csp.base.errors import InputError
from csp.base.spreadsheet import cells, unquoted
from csp.base.text import Text
from csp.extras.pieces.comments import before_hash, looks_like_c_comment
from csp.extras.pieces.rows import TETRAVEX_PIECE

Format = Literal["json", "pieces", "tiles", "fold", "link"]

MOST_TITLE_LINES = 3
SAMPLE_WIDTH = 1000  # characters of a line that are looked at
_SAMPLE_LINES = 20

_NUMBER = r"[-+]?[0-9]++"  # `-7`
_TETRAVEX = f"(?:{TETRAVEX_PIECE.pattern})"  # `0215`
_TWO_TETRAVEX = _TETRAVEX + _TETRAVEX  # `0215 9826`, which could also be a dot

_JSON_START = r'"?\{'  # `{`, perhaps quoted by a spreadsheet
_PIECE_LINE = rf"""
    {_NUMBER} (?: [\s,;]++ {_NUMBER} ){{3,4}} $     # `0 7 0 0`, perhaps with an id
    | {_TETRAVEX} $                                 # `0215`
    | {_TETRAVEX}{{3,}} $                           # `0215 9826 5430`
"""
_TILE_LINE = r"""
    tile \s* [0-9]+ \s* :? $                        # `Tile 1951:`
    | [#.]{3,} $                                    # `#..#.`
"""
_FOLD_LINE = rf"""
    fold \s+ along \b                               # `fold along x=655`
    | {_NUMBER} [\s,;]++ {_NUMBER} $                # `6,10`
"""
_LINK_LINE = r"\S* board_ (?: w | h | edges ) ="  # `...#board_w=2`

# The order matters: a line votes for the first shape that it matches, and a tie goes to the first.
_SHAPES: dict[Format, re.Pattern[str]] = {
    "json": re.compile(_JSON_START),
    "pieces": re.compile(_PIECE_LINE, re.VERBOSE),
    "tiles": re.compile(_TILE_LINE, re.VERBOSE | re.IGNORECASE),
    "fold": re.compile(_FOLD_LINE, re.VERBOSE | re.IGNORECASE),
    "link": re.compile(_LINK_LINE, re.VERBOSE | re.IGNORECASE),
}


def format_of(text: Text) -> Format:
    """Give the format that most of the first lines have, or refuse a text that has none."""
    votes = _votes(_sample(text))
    if votes["json"]:  # one `{` decides, since the other lines of JSON may look like anything
        return "json"
    if votes["fold"] and _is_tetravex_two_wide(text):
        return "pieces"
    winner = max(_SHAPES, key=lambda format: votes[format])
    if votes[winner]:
        return winner
    _, first_line = text.first()
    if not first_line:
        raise InputError("is empty", text.name, 1)
    raise text.error_at_start("not a puzzle: expected 'Tile 1951:', a dot like '6,10', or pieces")


def format_of_line(line: str) -> Format | None:
    """Give the format that one line plainly belongs to, if there is one."""
    for format, shape in _SHAPES.items():
        if shape.match(line):
            return format
    return None


def _sample(text: Text) -> list[str]:
    """Give the first lines of the text, skipping comments and dropping a spreadsheet's quotes."""
    lines = (line[:SAMPLE_WIDTH] for _, line in text.numbered() if not looks_like_c_comment(line))
    sample = list(islice(filter(None, map(_uncommented, lines)), _SAMPLE_LINES))
    if not _votes(unquoted(Text(None, sample)).lines):  # then `#` may be part of a colour
        sample = [line[:SAMPLE_WIDTH] for _, line in islice(text.numbered(), _SAMPLE_LINES)]
    return unquoted(Text(None, sample)).lines


def _uncommented(line: str) -> str:
    """Cut a line at its `#`, unless it is a row of pixels, a link or JSON."""
    return line if format_of_line(line) else before_hash(line).strip()


def _votes(sample: list[str]) -> Counter[Format]:
    """Count the lines of each format.

    A piece in words, such as `red blue red grey`, looks like a title. So such lines count as pieces
    only if there are too many for a title: more than one, or more than `MOST_TITLE_LINES` if other
    lines suggest tiles or a fold.
    """
    votes: Counter[Format] = Counter()
    lines_of_words = 0
    for line in sample:
        if format := format_of_line(line):
            votes[format] += 1
        elif _may_be_piece_in_words(line):
            lines_of_words += 1
    # One line like a dot is no sign of a fold, since it may be the size above a piece list.
    suggests_another_format = votes["tiles"] > 0 or votes["fold"] > 1
    most_in_title = MOST_TITLE_LINES if suggests_another_format else 1
    if lines_of_words > most_in_title:
        votes["pieces"] += lines_of_words
    return votes


def _may_be_piece_in_words(line: str) -> bool:
    """Tell whether a line has cells for four sides, and at most four more for an id and notes."""
    return 4 <= len(cells(line)) <= 8


def _is_tetravex_two_wide(text: Text) -> bool:
    """Tell whether every line is like `0215 9826`. A fold puzzle would also have fold lines."""
    lines = (before_hash(line).strip() for _, line in text.numbered())
    return all(re.fullmatch(_TWO_TETRAVEX, line) for line in lines if line)
