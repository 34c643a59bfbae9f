"""Read and write coloured pieces: lists of numbers, TetraVex, XCSP JSON and board links."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple
from urllib.parse import parse_qs, unquote

from csp.base import limits
from csp.base.errors import InputError, excerpt, plural
from csp.base.grid import Board, board_of, by_cell
from csp.base.text import Text
from csp.jigsaw.formats.layouts import read_json
from csp.jigsaw.puzzle.tiles import Jigsaw, Tile, label_of

COMPASS = "NESW"
TETRAVEX_SIDES = "NWES"
FRAMED = ("no flips", "rim 0")
TETRAVEX = ("no flips", "no turns", "rim free")
VIEWER = "https://e2.bucas.name/"
LAST_MOTIF = 22  # the highest colour that it can draw

_TETRAVEX_LINE = re.compile(r"([0-9]{4})\s*+(@?)")


class _Piece(NamedTuple):
    line: int
    colours: Sequence[int]


def read_list(text: Text, sides: str | None) -> Jigsaw:
    """A piece a line, after an optional header of `SIDE` or `COLUMNS ROWS`."""
    lines = text.numbered()
    number, first = next(lines, (1, ""))
    if _TETRAVEX_LINE.fullmatch(first):
        return _read_tetravex(text, sides)
    header = _numbers(text, number, first)
    board = Board(header[-1], header[0]) if len(header) <= 2 else None
    pieces: list[_Piece] = []
    for at, line in lines if board else text.numbered():
        pieces.append(_Piece(at, _numbers(text, at, line)))
        limits.TILES.check(len(pieces), text.name, at)
    return _framed(text, number, board, pieces, sides)


def _read_tetravex(text: Text, sides: str | None) -> Jigsaw:
    pieces, pinned = [], []
    for number, line in text.numbered():
        match = _TETRAVEX_LINE.fullmatch(line)
        if match is None:
            raise text.error(number, "expected four digits, then @ if the piece is pinned")
        pieces.append(_Piece(number, [int(digit) for digit in match[1]]))
        limits.TILES.check(len(pieces), text.name, number)
        if match[2]:
            pinned.append(len(pieces))
    tiles = _tiles(text, pieces, sides or TETRAVEX_SIDES)
    return Jigsaw(tiles, "pieces", None, TETRAVEX, tuple(pinned), text.name)


def read_xcsp(text: Text, sides: str | None) -> Jigsaw:
    number, _ = text.first()
    match read_json(text):
        case {"n": rows, "m": cols, "pieces": list(pieces)} if _is_numbers([rows, cols]):
            limits.TILES.check(len(pieces), text.name, number)
            for position, piece in enumerate(pieces, 1):
                if not _is_numbers(piece) or len(piece) != len(COMPASS):
                    cause = f"piece {position} is not four colours: {excerpt(str(piece))}"
                    raise InputError(cause, text.name, number)
            listed = [_Piece(number, piece) for piece in pieces]
            return _framed(text, number, Board(rows, cols), listed, sides)
    raise text.error(number, 'a JSON puzzle needs "n" rows, "m" columns and a list of "pieces"')


def read_link(text: Text, sides: str | None) -> Jigsaw:
    (number, link), *rest = text.numbered()
    if rest:
        raise text.error(rest[0][0], "stray text: a board link stands alone, on one line")
    query = unquote(link).strip("<>").lower().replace("?", "#").rpartition("#")[2]
    limits.TILES.check(query.count("&"), text.name, number)
    fields = {key: values[0] for key, values in parse_qs(query).items()}
    cols, rows, edges = (fields.get(f"board_{key}", "") for key in ("w", "h", "edges"))
    if not re.fullmatch(r"[0-9]+ [0-9]+ [a-z]+", f"{cols} {rows} {edges}") or len(edges) % 4:
        raise text.error(
            number, "a link needs board_w, board_h, and four board_edges letters a cell"
        )
    limits.TILES.check(len(edges) // 4, text.name, number)
    colours = [ascii_lowercase.index(letter) for letter in edges]
    pieces = [_Piece(number, colours[start : start + 4]) for start in range(0, len(colours), 4)]
    if len(pieces) > 1 and not all(any(piece.colours) for piece in pieces):
        raise text.error(number, "the link has empty cells ('aaaa'), so some pieces are missing")
    board = Board(text.integer(number, rows), text.integer(number, cols))
    return _framed(text, number, board, pieces, sides)


def write_list(puzzle: Jigsaw) -> str:
    header = [f"{puzzle.board.cols} {puzzle.board.rows}"] if puzzle.board else []
    pieces = (" ".join(str(label_of(edge)) for edge in tile.edges) for tile in puzzle.tiles)
    return "\n".join([*header, *pieces, ""])


def write_link(colours: Sequence[Sequence[Sequence[int]]]) -> str | None:
    """A link to a board of colours, unless one of them is past `z`."""
    flat = [colour for row in colours for piece in row for colour in piece]
    if max(flat) >= len(ascii_lowercase):
        return None
    edges = "".join(ascii_lowercase[colour] for colour in flat)
    return f"{VIEWER}#board_w={len(colours[0])}&board_h={len(colours)}&board_edges={edges}"


def link_doubt(colours: Sequence[Sequence[Sequence[int]]]) -> str | None:
    """Why the viewer will show a board wrongly, if it will."""
    board, pieces = board_of(colours), by_cell(colours)
    if max(map(max, pieces.values())) > LAST_MOTIF:
        return f"the link's viewer has no motif for a colour above {LAST_MOTIF}"
    if any(pieces[cell][side] == 0 for seam in board.seams() for cell, side in seam.ends):
        return "the link's viewer will show colour 0 on a seam as a conflict"
    return None


def _numbers(text: Text, number: int, line: str) -> list[int]:
    words = re.split(r"\s*+[,;]\s*+|\s++", line, maxsplit=len(COMPASS))
    if not all(word.isascii() and word.isdigit() for word in words):
        raise text.error(number, "expected a piece: four colours, as whole numbers from 0")
    return [text.integer(number, word) for word in words]


def _is_numbers(value: object) -> bool:
    return isinstance(value, list) and all(type(item) is int and item >= 0 for item in value)


def _framed(
    text: Text, number: int, board: Board | None, pieces: list[_Piece], sides: str | None
) -> Jigsaw:
    tiles = _tiles(text, pieces, sides or COMPASS)
    if not tiles:
        raise text.error(number, "no pieces")
    if board is not None and board.area != len(tiles):
        cause = (
            f"the header says {plural(board.cols, 'column')} and {plural(board.rows, 'row')}, "
            f"which take {plural(board.area, 'piece')}, but the file has {len(tiles):,}"
        )
        raise text.error(number, cause)
    return Jigsaw(tiles, "pieces", board, FRAMED, name=text.name, sides=sides)


def _tiles(text: Text, pieces: list[_Piece], sides: str) -> tuple[Tile, ...]:
    order = sides.upper()
    if sorted(order) != sorted(COMPASS):
        raise InputError(f"--sides takes N, E, S and W in some order, not {excerpt(sides)}")
    tiles = []
    for id, (line, colours) in enumerate(pieces, 1):
        if len(colours) != len(COMPASS):
            raise text.error(line, f"a piece has four colours, not {len(colours)}")
        limits.COLOUR.check(max(colours), text.name, line)
        tiles.append(Tile.piece(id, [colours[order.index(side)] for side in COMPASS], line))
    return tuple(tiles)
