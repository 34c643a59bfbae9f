"""Remove the comments of a piece list. A line becomes blank, so line numbers do not change.

A comment starts with `#` or is a line like `c made in 2020`. But `#` and `c` may also be colours,
and `#` may head a column of ids, so the rest of the file decides.
"""

import re
from collections import Counter

from csp.base.grid import SIDES
from csp.base.spreadsheet import cells
from csp.base.text import Text
from csp.extras.pieces.headers import as_header
from csp.extras.pieces.vocabulary import Vocabulary

# Not the `#` of a colour such as `#ff0000`, of an id such as `#1`, or of the cell in `#,top`.
_HASH = re.compile(r"(?:^|(?<=\s))#(?![0-9a-fA-F]+\b|[,;])")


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
