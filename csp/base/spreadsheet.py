"""Split lines of CSV or TSV, as a spreadsheet saves them, keeping each cell in its column.

In this file a cell is a spreadsheet's cell, and not a place on the board.
"""

import csv
import re
from io import StringIO

from csp.base.grid import SIDES
from csp.base.text import Text

SEPARATOR = re.compile(r"[\s,;]+")  # what stands between the numbers of `6, 10` or `6 10`

_SEVERAL_NUMBERS = re.compile(r"[-+]?[0-9]++(?:[\s,;]++[-+]?[0-9]++)++")  # `0 7 -1`
_QUOTED_CELL = re.compile(r'"[^"]*"')  # `"torn, faded"`
# The end of `6,10,,` and of `6;10;;`. Two separate searches are faster than one for `[,;]`.
_TRAILING_COMMA = re.compile(r",[ \t]*+$", re.MULTILINE)
_TRAILING_SEMICOLON = re.compile(r";[ \t]*+$", re.MULTILINE)
# A row such as `1,"two` with `lines",3` on the next line.
_ROW_WITH_LINE_BREAK = re.compile(
    r"""
    ^ (?: [^"\n]*+ "[^"\n]*+" )*+   # as far as the last quoted cell that closes on this line
    (?: [^"\n]* [,;\t] )?           # any cells without quotes
    " [^"\n]*+ \n [^"]*+ "          # the quoted cell that holds the line break
    (?: [,;\t] .* )? $              # the rest of the row
    """,
    re.MULTILINE | re.VERBOSE,
)


def split_row(line: str) -> list[str]:
    """Split a line into all its cells, empty ones too: `a,,b,` gives `["a", "", "b", ""]`."""
    delimiter = _delimiter(line)
    # Where tabs are the delimiter, one at either end of the line stands for an empty cell.
    trimmed = line.strip(" ") if delimiter == "\t" else line.strip()
    try:
        row = next(csv.reader([trimmed], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:  # a cell is past the csv module's size limit, so is not puzzle data
        row = [trimmed]
    return [cell.strip() for cell in row]


def _delimiter(line: str) -> str:
    """Choose the semicolon, comma or tab, whichever the line has most of; or else the space."""
    outside_quotes = _QUOTED_CELL.sub("x", line)
    trimmed = outside_quotes.strip()
    commonest = max([";", ",", "\t"], key=trimmed.count)
    if commonest in trimmed:
        return commonest
    # Any tabs are at the ends. They are indentation if spaces separate the cells.
    if "\t" in outside_quotes and " " not in trimmed:
        return "\t"
    return " "


def cells(line: str) -> list[str]:
    """Split a line of a puzzle into cells, and drop the empty ones at its end.

    If the row has fewer than the four cells of a piece, a cell that holds several numbers is split
    too. So `"6 10",,` gives `["6", "10"]`.
    """
    row = split_row(line)
    while row and not row[-1]:
        row.pop()
    filled_cells = len(row) - row.count("")
    if filled_cells >= len(SIDES):
        return row
    return [part for cell in row for part in _numbers_apart(cell)]


def _numbers_apart(cell: str) -> list[str]:
    return SEPARATOR.split(cell) if _SEVERAL_NUMBERS.fullmatch(cell) else [cell]


def unquoted(text: Text) -> Text:
    """Drop trailing empty cells and needless quotes, so that `"6","10",,` becomes `6,10`."""
    whole = "\n".join(text.lines)
    if '"' not in whole and not _has_trailing_cells(whole):
        return text  # the usual case, which skips a slow pass over every line
    lines = _ROW_WITH_LINE_BREAK.sub(_on_one_line, whole).split("\n")
    return Text(text.name, [_unquoted_line(line) for line in lines])


def _has_trailing_cells(whole: str) -> bool:
    return bool(_TRAILING_COMMA.search(whole) or _TRAILING_SEMICOLON.search(whole))


def _on_one_line(match: re.Match[str]) -> str:
    """Move a row's line breaks to its end, so that the later lines keep their numbers."""
    row = match.group()
    return row.replace("\n", " ") + "\n" * row.count("\n")


def _unquoted_line(line: str) -> str:
    if '"' not in line and not line.rstrip().endswith((",", ";")):
        return line
    written = StringIO()
    csv.writer(written, lineterminator="").writerow(cells(line))
    return written.getvalue()
