"""Remove a puzzle's title. It becomes blank lines, so line numbers do not change."""

import re
from itertools import islice

from csp.base.spreadsheet import SEPARATOR
from csp.base.text import Text
from csp.extras.pieces.comments import Vocabulary
from csp.reading.detection import MOST_TITLE_LINES, SAMPLE_WIDTH, format_of_line

# Few files have a title, so these patterns are not compiled until their first use.
_MISTYPED_PUZZLE_LINE = r"""(?ix)
    ^ tile \s* \S* [0-9] \S* \s* :? $             # a header with a typo in its id: `Tile 1O:`
    | ^ [-+]? [0-9]++ (?: \s* [,;] | \s+ [0-9] )  # starts like a dot or piece: `6,about 10`
    | [0-9] [,;] [0-9]+ $                         # ends like a dot or piece: `about 6,10`
"""
_THREE_LETTERS = r"[^\W\d_]{3}"  # the `Day` of `Day 13`
_UNDERLINE = "=-_*"


def without_title(text: Text, vocabulary: Vocabulary | None = None) -> tuple[Text, list[str]]:
    """Blank the title, with a warning for each line of it.

    For a piece list, pass its `vocabulary`, which tells a title from a piece with words as colours.
    """
    lines = list(text.lines)
    warnings = []
    for number, line in islice(text.numbered(), MOST_TITLE_LINES):
        if not _is_title(line[:SAMPLE_WIDTH]):
            break
        if vocabulary is not None and vocabulary.belongs(line):
            break
        lines[number - 1] = ""
        warnings.append(text.warning(number, "skipped as a title"))
    return Text(text.name, lines), warnings


def _is_title(line: str) -> bool:
    """Tell whether a line is words or an underline, and not a mistyped line of the puzzle."""
    if format_of_line(line) or re.search(_MISTYPED_PUZZLE_LINE, line):
        return False
    if _may_be_row_of_pixels(line):
        return False
    if any(char.isdigit() for char in line):
        has_word = re.search(_THREE_LETTERS, line) is not None
        return has_word and not _may_be_dot_or_piece(line)
    is_underline = not line.strip(_UNDERLINE)
    return is_underline or any(char.isalpha() for char in line)


def _may_be_row_of_pixels(line: str) -> bool:
    """Tell whether a line is one word that is mostly pixels, such as `#..o#`."""
    pixels = line.count("#") + line.count(".")
    return " " not in line and pixels > len(line) / 2


def _may_be_dot_or_piece(line: str) -> bool:
    """Tell whether a line has a word in place of one number, such as `six,10` or `one 7 0 0`."""
    words = SEPARATOR.split(line)
    if len(words) == 2:  # `six,10` and `6 ten` may be dots, but `Day 13` is a title
        has_delimiter = "," in line or ";" in line
        return has_delimiter or line[0].isdigit()
    numbers = [word for word in words if word.isdigit()]
    return len(words) == 4 and len(numbers) == 3
