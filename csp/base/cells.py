"""Lines as a spreadsheet saves them."""

import csv
import re

from csp.base.text import Text

_NUMBERS = re.compile(r"[-+]?[0-9]++(?:[\s,;]++[-+]?[0-9]++)++")
_LONGEST = 10_000  # of a line worth splitting; the `csv` module has a limit of its own


def cells(line: str) -> list[str]:
    """Split at semicolons, commas, tabs or else spaces. Trailing empty cells are dropped."""
    line = line.strip()[:_LONGEST]
    delimiter = next((mark for mark in ";,\t" if mark in line), " ")
    [row] = csv.reader([line], delimiter=delimiter, skipinitialspace=True) if line else [[]]
    found = [part for cell in row for part in _numbers_apart(cell.strip())]
    while found and not found[-1]:
        found.pop()
    return found


def _numbers_apart(cell: str) -> list[str]:
    return re.split(r"[\s,;]+", cell) if _NUMBERS.fullmatch(cell) else [cell]


def unquoted(text: Text) -> Text:
    """The text without quotes around cells, and without trailing empty cells."""

    def plain(line: str) -> str:
        is_marked = '"' in line or line.rstrip().endswith((",", ";"))
        return ",".join(cells(line)) if is_marked and len(line) < _LONGEST else line

    whole = "\n".join(text.lines)
    has_trailing = any(mark in whole and re.search(rf"(?m){mark}[ \t]*+$", whole) for mark in ",;")
    if '"' not in whole and not has_trailing:
        return text  # as nearly always; a million dots are then not looked at one by one
    return Text(text.name, list(map(plain, text.lines)))
