"""Read lists of coloured pieces: a piece a line, TetraVex, and JSON."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import islice, takewhile
from operator import not_
from typing import NamedTuple

from csp.base import limits
from csp.base.errors import InputError, excerpt, plural
from csp.base.grid import Size
from csp.base.spreadsheet import cells
from csp.base.text import Text, read_json
from csp.jigsaw.formats.colours import COMPASS, Entry, coloured, framing_colours, with_colours
from csp.jigsaw.puzzle.tiles import Jigsaw

TETRAVEX_SIDES = "NWES"
TETRAVEX = ("no flips", "no turns", "rim free")
HEADER_WORDS = {
    "N": ("top", "north", "up", "n", "t", "u"),
    "E": ("right", "east", "e", "r"),
    "S": ("bottom", "south", "down", "s", "b", "d"),
    "W": ("left", "west", "w", "l"),
}

_TETRAVEX_PIECE = re.compile(r"([0-9]{4})(?![0-9])\s*+(@?)[\s,;]*+")
_SAMPLE_LINES = 2000


class Row(NamedTuple):
    line: int
    cells: list[str]


def belongs_test(text: Text) -> Callable[[str], bool]:
    """Whether a line that reads like a title or a comment is a header row, or a piece in words."""
    lines = (line for _, line in islice(text.numbered(), _SAMPLE_LINES))
    rows = (cells(line) for line in lines if not line.startswith("c "))
    lines_with = Counter(stem for row in rows for stem in set().union(*map(_stems, row)))

    def belongs(line: str) -> bool:
        row, is_counted = cells(line), not line.startswith("c ")
        if is_counted and _order_named(row):
            return True
        # A piece meets another, so some colour of its own is on another line too.
        shared = [x for x in row if any(lines_with[stem] > is_counted for stem in _stems(x))]
        return 4 <= len(row) <= 5 and len(shared) >= (1 if is_counted else 3)

    return belongs


def _stems(cell: str) -> set[str]:
    """What a word has in common with a side that it may meet, as `ant` for `Ant/head`."""
    word = re.sub(r"head$|tail$", "", cell.lower().strip("+-"))
    stems = {re.split(r"[-/_.: ]", word)[0], word[:-1] if len(word) == 2 else word}
    return {stem for stem in stems if stem and not stem.isdigit()}


def read_list(text: Text, sides: str | None) -> Jigsaw:
    """Optional headers, of the size and of the columns; then a piece a line."""
    numbers = (number for number, _ in islice(text.numbered(), limits.TILES.most + 4))
    rows = _without_margin([Row(number, cells(text.lines[number - 1])) for number in numbers])
    board = _take_size(text, rows)
    if rows and rows[0].cells == ["", "0", "1", "2", "3"]:  # as pandas heads columns with no names
        del rows[0]
    if _is_tetravex(text, rows):
        return _read_tetravex(text, rows, board, sides)
    order, columns, warnings = None, None, []
    if rows and (named := _order_named(rows[0].cells)) and not _is_in_letters(rows):
        order, columns = "".join(named.values()), list(named)
        header = rows.pop(0)
        if sides and sides.upper() != order:
            warnings.append(
                f"the header row lists sides as {order}, but --sides {sides} is believed"
            )
        width = len(header.cells)
    else:
        widths = Counter(len(row.cells) for row in rows)
        width = 5 if widths[5] > widths[4] else 4
    pieces = _pieces(text, rows, width, columns, warnings)
    puzzle = coloured(text, pieces, board, sides or order)
    if not (board or order or framing_colours(puzzle)) and _may_be_a_header(rows):
        doubt = f"line {rows[0].line} is read as a piece, but may be a header that ends in the size"
        puzzle = replace(puzzle, doubt=text.error(rows[0].line, f"{doubt}; if so, delete it"))
        warnings.append(str(puzzle.doubt))
    return replace(puzzle, warnings=(*warnings, *puzzle.warnings))


def _may_be_a_header(rows: list[Row]) -> bool:
    numbers = [int(cell) for cell in rows[0].cells if re.fullmatch("[0-9]{1,9}", cell)]
    return len(numbers) == len(rows[0].cells) and numbers[-2] * numbers[-1] == len(rows) - 1 > 0


def _without_margin(rows: list[Row]) -> list[Row]:
    """Less the empty cells that start every row, as tabs for indentation do."""
    margin = min((len(list(takewhile(not_, row.cells))) for row in rows), default=0)
    return [Row(line, row[margin:]) for line, row in rows]


def _take_size(text: Text, rows: list[Row]) -> Size | None:
    """Remove the leading lines of one or two numbers: `COLUMNS ROWS`, a side, or a count."""
    board = None
    while (
        rows
        and len(rows[0].cells) <= 2
        and not _TETRAVEX_PIECE.match(text.lines[rows[0].line - 1].strip())
    ):
        line, words = rows[0]
        if not all(re.fullmatch("[0-9]+", word) for word in words) or (board and words != ["0"]):
            break
        numbers = [text.integer(line, word) for word in rows.pop(0).cells]
        is_count = numbers == [0] or (numbers == [len(rows)] and len(rows) > 1)  # hints; pieces
        board = board if is_count else Size(numbers[-1], numbers[0])
    return board


def _order_named(row: list[str]) -> dict[int, str] | None:
    """For a header row: the side that each of four columns holds."""
    named = {
        column: side
        for column, cell in enumerate(row)
        for side, words in HEADER_WORDS.items()
        if set(re.split(r"[\W_]+", cell.lower())).intersection(words)
    }
    return named if sorted(named.values()) == sorted(COMPASS) else None


def _is_in_letters(rows: list[Row]) -> bool:
    """Whether a first row such as `N E S W` is a piece, whose colours other pieces have too."""
    later = {cell for row in rows[1:] for cell in row.cells}
    return sum(cell in later for cell in rows[0].cells) >= 3


def _pieces(
    text: Text, rows: list[Row], width: int, columns: list[int] | None, warnings: list[str]
) -> list[Entry]:
    """Of the columns that are no sides, the first of distinct numbers holds the ids."""
    if width == len(COMPASS):
        return [Entry(line, id, row) for id, (line, row) in enumerate(rows, 1)]
    for line, row in rows:
        if len(row) > width or len(row) <= max(columns or [width - 1]):
            raise text.error(line, f"expected {width} cells as in the other lines, not {len(row)}")
    others = [k for k in range(width) if k not in columns] if columns else [0, width - 1]
    ids = {k: _ids(text, rows, k, is_named=k == 0 and columns is not None) for k in others}
    id_column = next((k for k in others if ids[k]), None)
    if columns is None:
        names = [row[0] for _, row in rows]
        if id_column is None and len(set(names)) < len(names):
            raise text.error(rows[0].line, "a piece has four colours; a fifth column must be ids")
        others = [id_column or 0]
        columns = [k for k in range(width) if k not in others]
    for column in (k for k in others if k != id_column):
        warnings.append(f"column {column + 1} holds neither a side nor the ids, and is left out")
    numbers = range(1, len(rows) + 1) if id_column is None else ids[id_column]
    return [
        Entry(line, id, [row[k] for k in columns])
        for id, (line, row) in zip(numbers, rows, strict=True)
    ]


def _ids(text: Text, rows: list[Row], column: int, is_named: bool) -> list[int]:
    """Empty unless the column holds distinct whole numbers."""
    words = [(line, "".join(row[column : column + 1]).strip("#:.")) for line, row in rows]
    numbered = {line: re.fullmatch(r"([0-9]+)(?:\.0+)?", word) for line, word in words}
    ids = {line: text.integer(line, match[1]) for line, match in numbered.items() if match}
    if len(set(ids.values())) == len(rows):
        return list(ids.values())
    if is_named and 2 * len(set(ids.values())) > len(rows):  # they are ids, and one is spoilt
        first_lines = {id: line for line, id in reversed(ids.items())}
        line = next(line for line in numbered if line not in first_lines.values())
        raise text.error(line, "expected an id: a whole number that no other piece has")
    return []


def _is_tetravex(text: Text, rows: list[Row]) -> bool:
    """Four pieces a line could also be colours of four digits, but colours would recur."""
    if not rows or _TETRAVEX_PIECE.sub("", text.lines[rows[0].line - 1].strip()):
        return False
    words = [cell for row in rows for cell in row.cells]
    is_colours = all(len(row.cells) == 4 for row in rows) and len(set(words)) <= 0.75 * len(words)
    return not is_colours


def _read_tetravex(text: Text, rows: list[Row], board: Size | None, sides: str | None) -> Jigsaw:
    pieces, pinned, widths = list[Entry](), [], set()
    for number, _ in rows:
        line = text.lines[number - 1].strip()
        if _TETRAVEX_PIECE.sub("", line):
            raise text.error(number, "expected four digits, then @ if the piece is pinned")
        widths.add(len(found := _TETRAVEX_PIECE.findall(line)))
        if len(widths) > 1:
            raise text.error(number, "the rows of a TetraVex grid must be equally long")
        for digits, pin in found:
            pieces.append(Entry(number, len(pieces) + 1, digits))
            pinned += [len(pieces)] if pin else []
    if board and board.area != len(pieces):
        raise text.error(
            text.first()[0], f"the file has {plural(len(pieces), 'piece')}, not {board}"
        )
    if not board and len(rows) > 1 and widths != {1}:
        board = Size(len(rows), *widths)
    puzzle = with_colours(text, pieces, sides or TETRAVEX_SIDES)
    puzzle = replace(puzzle, assumed=None if sides else TETRAVEX_SIDES)
    return replace(puzzle, board=board, default_rules=TETRAVEX, pinned=tuple(pinned))


def read_json_pieces(text: Text, sides: str | None) -> Jigsaw:
    number, _ = text.first()
    match read_json(text):
        case {"n": int(rows), "m": int(cols), "pieces": list(listed)} | {
            "height": int(rows),
            "width": int(cols),
            "pieces": list(listed),
        } if min(rows, cols) >= 0:
            limits.TILES.check(len(listed), text.name, number)
            for id, piece in enumerate(listed, 1):
                is_list = isinstance(piece, list) and len(piece) == len(COMPASS)
                if not is_list or any(type(side) not in (int, str) for side in piece):
                    cause = f"piece {id} is not four colours: {excerpt(str(piece))}"
                    raise InputError(cause, text.name, number)
            pieces = [Entry(number, id, list(map(str, x))) for id, x in enumerate(listed, 1)]
            return coloured(text, pieces, Size(rows, cols), sides)
    cause = 'a JSON puzzle needs "pieces", and "width" and "height" (or "m" columns and "n" rows)'
    raise text.error(number, cause)
