"""Decide whether a line of words is a piece, or only a title or a comment.

`red blue red grey` and `My own little puzzle` have the same shape. But a piece must meet other
pieces, so its colours are on other lines too. Here a "cell" is a field of a line, as in a
spreadsheet.
"""

import re
from collections import Counter
from itertools import islice

from csp.base.spreadsheet import cells
from csp.base.text import Text
from csp.extras.pieces.headers import as_header

_SAMPLE_LINES = 2000
_COMMENT_START = "c "
_PIECE_WIDTHS = (4, 5)  # the cells in a piece's row: four sides, and perhaps an id
_HEAD_OR_TAIL = re.compile(r"(?:head|tail)$")  # the end of `anthead`
_BEFORE_MARK = re.compile(r"[-/_.: ]")  # the `_` of `ant_top`


class Vocabulary:
    """The words of a piece list, each with the number of lines that use it."""

    def __init__(self, text: Text) -> None:
        self._lines_with: Counter[str] = Counter()
        for _, line in islice(text.numbered(), _SAMPLE_LINES):
            if not line.startswith(_COMMENT_START):
                stems = {stem for cell in cells(line) for stem in _stems(cell)}
                self._lines_with.update(stems)

    def belongs(self, line: str) -> bool:
        """Tell whether a line that looks like a title or comment is really a header or a piece."""
        row = cells(line)
        is_piece_wide = len(row) in _PIECE_WIDTHS
        if line.startswith(_COMMENT_START):
            # A comment may mention a colour or two, so require three. `__init__` skipped this line,
            # so a count of 1 already means another line.
            return is_piece_wide and self._common_cells(row, least_lines=1) >= 3
        if as_header(row):
            return True
        # `__init__` counted this line, so a count of 2 means that another line has the word.
        return is_piece_wide and self._common_cells(row, least_lines=2) >= 1

    def _common_cells(self, row: list[str], least_lines: int) -> int:
        """Count the cells of a row whose word is on at least `least_lines` lines."""
        count = 0
        for cell in row:
            if any(self._lines_with[stem] >= least_lines for stem in _stems(cell)):
                count += 1
        return count


def _stems(cell: str) -> set[str]:
    """Give the stems of a word: the parts that it may share with a side that it meets.

    A side may be half of a picture, written as a name and a mark (see `halves.py`). So `Ant/head`
    and `-ant` share the stem `ant`. In a two-character word, such as `aH`, the second character may
    be the mark, so the first is a stem too. A number has no stem.
    """
    word = _HEAD_OR_TAIL.sub("", cell.lower().strip("+-"))
    before_mark = _BEFORE_MARK.split(word)[0]
    if len(word) == 2:
        return _without_numbers({before_mark, word[0]})
    return _without_numbers({before_mark, word})  # `sky_blue` may be a whole name, with no mark


def _without_numbers(stems: set[str]) -> set[str]:
    return {stem for stem in stems if stem and not stem.isdigit()}
