"""Read a jigsaw, in which each tile is a header like `Tile 1951:` and a square of `#` and `.`."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from csp.base import limits
from csp.base.errors import InputError, plural
from csp.base.text import Text
from csp.jigsaw.tiles import Jigsaw, Tile

SMALLEST_TILE = 3  # pixels wide
_SAMPLE_TILES = 5  # the tile size is taken from the rows of this many tiles at the top of the file
_PIXELS = "#."
_HEADER = re.compile(r"tile\s*+(?P<id>[0-9]++)\s*+:?", re.IGNORECASE)  # `Tile 1951:`
_EXPECTED_HEADER = "expected a header like 'Tile 1951:'"


class _Section(NamedTuple):
    """A header and the rows under it, which may not yet be a proper tile."""

    id: int
    line: int  # of the header
    rows: list[str]


def read_tiles(text: Text) -> Jigsaw:
    """Read all the tiles, which must be squares of one size with distinct ids."""
    sections = _sections(text)
    size = _usual_width(sections)
    limits.TILE_SIZE.check(size, text.name, sections[0].line)
    for section in sections:
        if not _is_square(section, size):
            raise _misshapen(text, section, size, is_last=section is sections[-1])
    if size < SMALLEST_TILE:
        raise text.error(sections[0].line, f"a tile must be at least {SMALLEST_TILE} pixels wide")
    tiles = tuple(Tile(section.id, section.rows) for section in sections)
    return Jigsaw(tiles, name=text.name)


def _sections(text: Text) -> list[_Section]:
    """Group the rows under their headers, and refuse any line that is neither."""
    first_number, first_line = text.first()
    if not first_line:
        raise InputError("no tiles", text.name, 1)
    if not _HEADER.fullmatch(first_line):
        raise text.error(first_number, _EXPECTED_HEADER)

    lines = [line.strip() for line in text.lines]
    starts = _indexes_of_non_rows(lines)
    sections: dict[int, _Section] = {}
    rows: list[str] = []  # of the latest section
    for start, stop in pairwise([*starts, len(lines)]):
        number = start + 1
        header = _HEADER.fullmatch(lines[start])
        if header is None:
            raise text.error(number, _why_stray(lines[start], rows_above=rows))
        id = text.integer(number, header["id"])
        if id in sections:
            raise text.error(number, f"repeated id, first seen on line {sections[id].line}")
        rows = [line for line in lines[start + 1 : stop] if line]
        sections[id] = _Section(id, number, rows)
        limits.TILES.check(len(sections), text.name, number)
    return list(sections.values())


def _indexes_of_non_rows(lines: list[str]) -> list[int]:
    """Find the lines that hold anything but pixels. In a sound file, they are the headers."""
    # Deleting the pixels of all the lines at once is quicker than testing each line.
    delete_pixels = str.maketrans("", "", _PIXELS)
    remains = "\n".join(lines).translate(delete_pixels).split("\n")
    return [index for index, remainder in enumerate(remains) if remainder]


def _why_stray(line: str, rows_above: list[str]) -> str:
    """Say whether a line should have been a header, or one more row of the section above it."""
    is_section_full = bool(rows_above) and len(rows_above) >= len(rows_above[0])
    if is_section_full or line.lower().startswith("tile"):
        return f"stray text after a tile; {_EXPECTED_HEADER}"
    column = len(line) - len(line.lstrip(_PIXELS))
    return f"stray character '{line[column]}' in column {column + 1}; a row holds only # and ."


def _usual_width(sections: list[_Section]) -> int:
    """Give the commonest width of a row, so that an odd row is blamed even when it comes first."""
    widths = Counter(len(row) for section in sections[:_SAMPLE_TILES] for row in section.rows)
    if not widths:
        return 0
    [(commonest, _)] = widths.most_common(1)
    return commonest


def _is_square(section: _Section, size: int) -> bool:
    widths = set(map(len, section.rows))
    return len(section.rows) == size and widths == {size}


def _misshapen(text: Text, section: _Section, size: int, is_last: bool) -> InputError:
    """Give the likeliest reason why a section is not a square of the usual size."""
    name = f"tile {section.id}"
    height = len(section.rows)
    row_lines = [number for number, _ in text.numbered(after=section.line)][:height]

    if _is_square(section, height):
        cause = f"tiles differ in size: {name} is {height}x{height}, others are {size}x{size}"
        return text.error(section.line, cause)

    stops_short = height < size and all(len(row) == size for row in section.rows[:-1])
    if is_last and stops_short:
        last_line = row_lines[-1] if row_lines else section.line
        cause = f"the file is cut off inside {name}, at row {height} of {size}"
        return text.error(last_line, cause)

    for number, row in zip(row_lines, section.rows, strict=True):
        if len(row) != size:
            fault = "short" if len(row) < size else "long"
            cause = f"{fault} row in {name}: {plural(len(row), 'pixel')}, not {size}"
            return text.error(number, cause)

    if height > size:
        cause = f"{name} has more than {size} rows; is a header missing?"
        return text.error(row_lines[size], cause)
    expected = size if size > 0 else "a square"  # the size is 0 if the first tiles have no rows
    return text.error(section.line, f"{name} has {plural(height, 'row')}, not {expected}")
