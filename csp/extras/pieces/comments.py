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
from csp.extras.pieces.rows import TETRAVEX_PIECE, as_header

# A line up to its first `#` outside quotes. A spreadsheet may have quoted a whole comment.
_BEFORE_HASH = re.compile(r'(?!\s*"#)(?:[^"#]|"[^"]*"?)*+')
_SIZE_OR_TETRAVEX = re.compile(r"[0-9]+(?:[\s,;]+[0-9]+)?|(?:[0-9]{4}[\s@]*)+")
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


def without_c_comments(text: Text, vocabulary: Vocabulary) -> Text:
    lines = list(text.lines)
    for number, line in text.numbered():
        if looks_like_c_comment(line) and not vocabulary.belongs(line):
            lines[number - 1] = ""
    return Text(text.name, lines)


def looks_like_c_comment(line: str) -> bool:
    """Tell whether a trimmed line starts with the word `c`."""
    return line[:2].lower() in ("c", "c ", "c\t")


def before_hash(line: str) -> str:
    start = _BEFORE_HASH.match(line)
    return start[0] if start else ""


def without_hash_comments(text: Text) -> Text:
    """Cut each line at its `#`, unless that would spoil a piece.

    If it would, then `#` is part of the data, as in `#ff0000` or the id `#1`. Only a line that
    starts with `#` and could not be a piece is then a comment.
    """
    if not any("#" in line for line in text.lines):
        return text
    cut = [before_hash(line) for line in text.lines]
    width = _usual_width(cut)
    remnants = [start for start, line in zip(cut, text.lines, strict=True) if start != line]
    has_pieces = width is not None or any(TETRAVEX_PIECE.match(line.strip()) for line in cut)
    if has_pieces and all(_is_whole(start, width) for start in remnants):
        return Text(text.name, _with_header(cut, text.lines, width))

    width = _usual_width(text.lines)
    lines_with = Counter(cell for line in text.lines for cell in set(cells(line)))

    def is_comment(line: str) -> bool:
        row = cells(line)
        meets_another = any(lines_with[cell] > 1 for cell in row[1:])
        is_row = len(row) == width and (meets_another or as_header(row))
        return line.lstrip().startswith("#") and not is_row

    return Text(text.name, ["" if is_comment(line) else line for line in text.lines])


def _usual_width(lines: list[str]) -> int | None:
    """The commonest number of cells in a row that has room for four sides, and is no header."""
    rows = [row for row in map(cells, lines) if len(row) >= len(SIDES) and not as_header(row)]
    widths = Counter(len(row) for row in rows)
    return max(widths, key=lambda width: widths[width], default=None)


def _is_whole(start: str, width: int | None) -> bool:
    """Whether what stands before a `#` is nothing, or a whole row of the file."""
    row = cells(start)
    return len(row) in (0, width) or bool(_SIZE_OR_TETRAVEX.fullmatch(start.strip()))


def _with_header(cut: list[str], uncut: list[str], width: int | None) -> list[str]:
    """Restore a comment above the pieces that names their columns, such as `# id top left ...`."""
    first_row = next((k for k, line in enumerate(cut) if len(cells(line)) == width), None)
    if first_row is None or as_header(cells(cut[first_row])):
        return cut
    for k in reversed(range(first_row)):
        for names in (uncut[k], uncut[k].lstrip("# \t")):  # `#` itself may head the ids
            if len(cells(names)) == width and as_header(cells(names)):
                # A header must come after the size, so it goes just above the first piece.
                return [*cut[:k], *cut[k + 1 : first_row], names, *cut[first_row:]]
    return cut
