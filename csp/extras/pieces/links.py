"""Read and write board links, such as `...#board_w=2&board_h=1&board_edges=ahaaaaah`.

A link is a URL of the online board viewer at `VIEWER`. Its `board_edges` field has four letters for
each cell: the colours of the north, east, south and west sides. The letter `a` is colour 0.
"""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple
from urllib.parse import quote, unquote

from csp.base import limits
from csp.base.grid import SIDES, Size, by_cell, size_of
from csp.base.text import Text
from csp.extras.pieces.colours import puzzle_of
from csp.extras.pieces.frames import COMPASS
from csp.extras.pieces.rows import Entry, is_digits
from csp.jigsaw.tiles import Jigsaw

VIEWER = "https://e2.bucas.name/"
LAST_MOTIF = 22  # the highest colour that the viewer can draw
EMPTY = (0, 0, 0, 0)  # how a link shows a cell that has no piece

_FIELD = re.compile(r"(?<!\w)(?P<key>\w++)=(?P<value>[^&#?\s]*+)")  # `board_w=2`
_LETTERS = re.compile(r"(?:[a-z]{4})++")  # `ahaaaaah`

Colours = Sequence[Sequence[Sequence[int]]]  # by row, column and side


class Link(NamedTuple):
    """A parsed link, which can serve as a puzzle or as a layout."""

    board: Size
    cells: list[tuple[int, ...]]  # the four colours of each, in reading order
    motifs: str | None  # the viewer's name for the set of patterns that it draws


def parse_link(text: Text, number: int) -> Link:
    """Parse the link on line `number`. Its fields may stand after `?`, after `#`, or both."""
    line = unquote(text.line(number)).strip().strip("<>")
    fields = {field["key"].lower(): field["value"] for field in _FIELD.finditer(line)}
    square_side = fields.get("puzzle_size", "")
    rows = fields.get("board_h", square_side)
    cols = fields.get("board_w", square_side)
    letters = fields.get("board_edges", "").lower()
    has_size = is_digits(rows) and is_digits(cols)
    if not has_size or not _LETTERS.fullmatch(letters):
        raise text.error(
            number,
            "a link needs board_w and board_h, or puzzle_size; and four board_edges letters a cell",
        )

    step = len(SIDES)
    limits.TILES.check(len(letters) // step, text.name, number)
    colours = tuple(ascii_lowercase.index(letter) for letter in letters)
    cells = [colours[start : start + step] for start in range(0, len(colours), step)]
    board = Size(text.integer(number, rows), text.integer(number, cols))
    if board.area != len(cells):
        raise text.error(number, f"the link has {len(cells):,} cells, but its board is {board}")
    return Link(board, cells, fields.get("motifs_order"))


def read_link(text: Text, sides: str | None) -> Jigsaw:
    """Read a link as a puzzle, whose pieces are numbered from 1 in reading order.

    `sides` is the order of each cell's four letters, such as "NSWE", if the user gave one.
    """
    number, *stray_lines = [number for number, _ in text.numbered()]
    if stray_lines:
        raise text.error(stray_lines[0], "stray text: a board link stands alone, on one line")
    link = parse_link(text, number)
    # On a 1x1 board, `aaaa` is a real piece: all four of its sides are on the rim.
    if len(link.cells) > 1 and EMPTY in link.cells:
        cause = "the link has empty cells ('aaaa'), so it lacks pieces; it can serve as --pins"
        raise text.error(number, cause)
    entries = []
    for id, colours in enumerate(link.cells, 1):
        entries.append(Entry(number, id, [str(colour) for colour in colours]))
    puzzle = puzzle_of(text, entries, link.board, sides or COMPASS)
    return puzzle.with_piece_file(is_laid=True, motifs=link.motifs)


def write_link(colours: Colours, motifs: str | None) -> str | None:
    """Give the link that shows a board, or None if some colour has no letter."""
    all_sides = _all_sides(colours)
    if min(all_sides) < 0 or max(all_sides) >= len(ascii_lowercase):
        return None
    board = size_of(colours)
    letters = "".join(ascii_lowercase[colour] for colour in all_sides)
    link = f"{VIEWER}#board_w={board.cols}&board_h={board.rows}&board_edges={letters}"
    if motifs:
        link += f"&motifs_order={quote(motifs, safe='')}"
    return link


def viewer_warning(colours: Colours) -> str | None:
    """Give a warning if the viewer will draw this board wrongly, or else None."""
    if max(_all_sides(colours)) > LAST_MOTIF:
        return f"the link's viewer has no motif for a colour above {LAST_MOTIF}"
    for seam in size_of(colours).seams():
        if any(colours[row][col][side] == 0 for (row, col), side in seam.ends):
            return "the link's viewer will show colour 0 on a seam as a conflict"
    return None


def _all_sides(colours: Colours) -> list[int]:
    """List the colour of every side, piece by piece in reading order."""
    pieces = by_cell(colours).values()
    return [colour for piece in pieces for colour in piece]
