"""Lines as a spreadsheet saves them, split so that no cell leaves its column."""

import csv
import re
from io import StringIO

from csp.base.text import Text

_NUMBERS = re.compile(r"[-+]?[0-9]++(?:[\s,;]++[-+]?[0-9]++)++")
_QUOTED = re.compile(r'"[^"]*"')


def columns(line: str) -> list[str]:
    """Split at tabs, semicolons or commas, whichever the line has most of; or else at spaces."""
    bare = _QUOTED.sub("x", line)
    # Tabs at the ends may be mere indentation, unless nothing else separates cells.
    delimiter = max(";,\t", key=bare.strip().count)
    if delimiter not in bare.strip():
        delimiter = "\t" if "\t" in bare and " " not in bare.strip() else " "
    trimmed = line.strip(" ") if delimiter == "\t" else line.strip()
    try:
        row = next(csv.reader([trimmed], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:  # a cell too long for anything of ours
        row = [trimmed]
    return [cell.strip() for cell in row]


def cells(line: str) -> list[str]:
    """The columns, less empty ones at the end. In a short row, one may hold many numbers."""
    found = columns(line)
    while found and not found[-1]:
        found.pop()
    if sum(map(bool, found)) >= 4:
        return found
    return [part for cell in found for part in _numbers_apart(cell)]


def _numbers_apart(cell: str) -> list[str]:
    return re.split(r"[\s,;]+", cell) if _NUMBERS.fullmatch(cell) else [cell]


def unquoted(text: Text) -> Text:
    """The text without trailing empty cells, and with only the quotes that a cell needs."""

    def plain(line: str) -> str:
        if '"' not in line and not line.rstrip().endswith((",", ";")):
            return line
        csv.writer(written := StringIO(), lineterminator="").writerow(cells(line))
        return written.getvalue()

    whole = "\n".join(text.lines)
    has_trailing = any(mark in whole and re.search(rf"(?m){mark}[ \t]*+$", whole) for mark in ",;")
    if '"' not in whole and not has_trailing:
        return text  # as nearly always; a million dots are then not looked at one by one
    return Text(text.name, list(map(plain, _one_line_a_row(whole).split("\n"))))


def _one_line_a_row(whole: str) -> str:
    """A quoted cell may hold line breaks. They go to the row's end, so lines keep numbers."""
    broken = r'(?m)^(?:[^"\n]*+"[^"\n]*+")*+(?:[^"\n]*[,;\t])?"[^"\n]*+\n[^"]*+"(?:[,;\t].*)?$'
    return re.sub(broken, lambda row: row[0].replace("\n", " ") + "\n" * row[0].count("\n"), whole)
