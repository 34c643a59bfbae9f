"""Tell a piece in words from a title or a comment, by the words that the rest of its file uses.

`red blue red grey` and `My own little puzzle` have the same shape. But a piece must meet other
pieces, so its colours are on other lines too.
"""

import re
from collections import Counter
from itertools import islice

from csp.base.spreadsheet import cells
from csp.base.text import Text
from csp.jigsaw.formats.headers import as_header

_SAMPLE_LINES = 2000
_COMMENT_START = "c "
_PIECE_WIDTHS = (4, 5)  # cells: the sides, and perhaps an id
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
        """Tell whether a line that reads like a title or a comment is a header row or a piece."""
        row = cells(line)
        is_piece_wide = len(row) in _PIECE_WIDTHS
        if line.startswith(_COMMENT_START):
            # A comment may well mention a colour or two. It was not counted among the lines.
            return is_piece_wide and self._common_cells(row, least_lines=1) >= 3
        if as_header(row):
            return True
        # This line was counted, so it takes two lines to show that another has the word.
        return is_piece_wide and self._common_cells(row, least_lines=2) >= 1

    def _common_cells(self, row: list[str], least_lines: int) -> int:
        """Count the cells of a row whose word is on at least so many lines."""
        count = 0
        for cell in row:
            if any(self._lines_with[stem] >= least_lines for stem in _stems(cell)):
                count += 1
        return count


def _stems(cell: str) -> set[str]:
    """Give what a word may have in common with a side that it meets. A number has no stem.

    The stem of `Ant/head` and of `-ant` is `ant`. Two characters, such as `aH`, may be a name and
    a mark, so `a` is a stem of them too.
    """
    word = _HEAD_OR_TAIL.sub("", cell.lower().strip("+-"))
    before_mark = _BEFORE_MARK.split(word)[0]
    unmarked = word[0] if len(word) == 2 else word
    return {stem for stem in (before_mark, unmarked) if stem and not stem.isdigit()}
