"""Tell the comments and titles of a piece list from its pieces.

A comment starts with `#`, or is a line like `c made in 2020`. But `#` and `c` may be colours too,
and `My own little puzzle` has the shape of `red blue red grey`. A piece must meet other pieces, so
its colours are on other lines too. Here a cell is a field of a line, as in a spreadsheet. A comment
becomes a blank line, so that line numbers do not change.
"""

import re
from collections import Counter
from itertools import islice

from csp.base.grid import SIDES
from csp.base.spreadsheet import cells
from csp.base.text import Text
from csp.extras.pieces.rows import as_header

# Not the `#` of a colour such as `#ff0000`, of an id such as `#1`, or of the cell in `#,top`.
_HASH = re.compile(r"(?:^|(?<=\s))#(?![0-9a-fA-F]+\b|[,;])")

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


def looks_like_comment(line: str) -> bool:
    """Tell whether a trimmed line starts with the word `c`, or with `#`."""
    return line[:2].lower() in ("c", "c ", "c\t") or bool(_HASH.match(line))


def before_hash(line: str) -> str:
    return _HASH.split(line, maxsplit=1)[0]


def without_c_comments(text: Text, vocabulary: Vocabulary) -> Text:
    lines = list(text.lines)
    for number, line in text.numbered():
        if line[0] in "cC" and looks_like_comment(line) and not vocabulary.belongs(line):
            lines[number - 1] = ""
    return Text(text.name, lines)


def without_hash_comments(text: Text) -> Text:
    """Cut each line at its `#`. A comment that names the columns stays, as their header."""
    if not any("#" in line for line in text.lines):
        return text
    rows = {number: cells(line) for number, line in text.numbered()}
    width = _width_of_a_piece(text)
    lines_with = Counter(cell for row in rows.values() for cell in set(row))
    may_be_a_colour = any(len(row) == width and "#" in row[1:] for row in rows.values())

    def is_piece(row: list[str]) -> bool:
        are_colours = all(cell.isdigit() or lines_with[cell] > 1 for cell in row)
        return may_be_a_colour and len(row) == width and are_colours

    lines = list(text.lines)
    for number, row in rows.items():
        is_header = len(row) == width and as_header(row)
        if not is_piece(row) and not is_header:
            lines[number - 1] = before_hash(text.line(number))

    first_piece = next((k for k in rows if len(cells(lines[k - 1])) == width), None)
    if first_piece is not None and not as_header(rows[first_piece]):
        for number in reversed(range(1, first_piece)):
            if lines[number - 1].strip():  # a header cannot stand above the size
                break
            names = text.line(number).lstrip("# \t")
            if len(cells(names)) == width and as_header(cells(names)):
                lines[number - 1] = names
                break
    return Text(text.name, lines)


def _width_of_a_piece(text: Text) -> int | None:
    """The commonest number of cells in a row that has room for four sides.

    The lines with no `#` decide. If there are none, either every piece has a comment after it, or
    every piece has the colour `#`.
    """
    lines = [line for _, line in text.numbered()]
    plain = [line for line in lines if not _HASH.search(line)]
    for sample in (plain, map(before_hash, lines), lines):
        widths = Counter(len(row) for row in map(cells, sample) if len(row) >= len(SIDES))
        if widths:
            return max(widths, key=lambda width: widths[width])
    return None
