"""Read blocks of `Tile 1951:` and a square of `#` and `.`."""

import re
from collections import Counter
from itertools import compress, count, pairwise
from typing import NamedTuple

from csp.base import limits
from csp.base.errors import InputError, plural
from csp.base.text import Text
from csp.jigsaw.puzzle.tiles import Jigsaw, Tile

SMALLEST_TILE = 3
_NO_PIXELS = str.maketrans("", "", "#.")
_HEADER = re.compile(r"tile\s*+([0-9]++)\s*+:?", re.IGNORECASE)


class _Block(NamedTuple):
    id: int
    line: int
    rows: list[str]


def read_tiles(text: Text, sides: str | None = None) -> Jigsaw:
    blocks = _blocks(text)
    # The commonest width decides, so that the odd row is blamed even when it comes first.
    widths = Counter(len(row) for block in blocks[:5] for row in block.rows)
    size = max(widths, key=widths.__getitem__, default=0)
    limits.TILE_SIZE.check(size, text.name, blocks[0].line)
    for block in blocks:
        if len(block.rows) != size or set(map(len, block.rows)) != {size}:
            raise _misshapen(text, block, size, is_last=block is blocks[-1])
    if size < SMALLEST_TILE:
        raise text.error(blocks[0].line, f"a tile must be at least {SMALLEST_TILE} pixels wide")
    return Jigsaw(tuple(Tile(id, rows) for id, _, rows in blocks), name=text.name)


def _blocks(text: Text) -> list[_Block]:
    blocks: dict[int, _Block] = {}
    lines = [*map(str.strip, text.lines), ""]
    # Nearly every line is a row, so only the others are looked at one by one.
    remains = "\n".join(lines).translate(_NO_PIXELS).split("\n")
    others = [*compress(count(), remains), len(lines)]
    first, _ = text.first()
    if any(lines[: others[0]]):
        raise text.error(first, _stray("", None))
    rows: list[str] | None = None
    for start, stop in pairwise(others):
        number, header = start + 1, _HEADER.fullmatch(lines[start])
        if header is None:
            raise text.error(number, _stray(lines[start], rows))
        id, rows = text.integer(number, header[1]), list(filter(None, lines[number:stop]))
        if id in blocks:
            raise text.error(number, f"repeated id, first seen on line {blocks[id].line}")
        blocks[id] = _Block(id, number, rows)
        limits.TILES.check(len(blocks), text.name, number)
    if not blocks:
        raise InputError("no tiles", text.name, 1)
    return list(blocks.values())


def _stray(line: str, rows: list[str] | None) -> str:
    if rows is None:
        return "expected a header like 'Tile 1951:'"
    if line[:4].lower() == "tile" or (rows and len(rows) >= len(rows[0])):
        return "stray text after a tile; expected a header like 'Tile 1951:'"
    column = len(line) - len(line.lstrip("#."))
    return f"stray character '{line[column]}' in column {column + 1}; a row holds only # and ."


def _misshapen(text: Text, block: _Block, size: int, is_last: bool) -> InputError:
    lines = [number for number, _ in text.numbered() if number >= block.line]
    height, name = len(block.rows), f"tile {block.id}"
    if height and height != size and all(len(row) == height for row in block.rows):
        cause = f"tiles differ in size: {name} is {height}x{height}, others are {size}x{size}"
        return text.error(block.line, cause)
    if height < size and is_last and all(len(row) == size for row in block.rows[:-1]):
        cause = f"the file is cut off inside {name}, at row {height} of {size}"
        return text.error(lines[height], cause)
    for number, row in zip(lines[1:], block.rows, strict=False):
        if len(row) != size:
            fault = "short" if len(row) < size else "long"
            cause = f"{fault} row in {name}: {plural(len(row), 'pixel')}, not {size}"
            return text.error(number, cause)
    if height > size:
        return text.error(
            lines[size + 1], f"{name} has more than {size} rows; is a header missing?"
        )
    return text.error(block.line, f"{name} has {plural(height, 'row')}, not {size or 'a square'}")
