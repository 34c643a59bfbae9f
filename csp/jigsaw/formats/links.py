"""Read and write board links, which hold four letters for each cell, with `a` for colour 0."""

import re
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_lowercase
from typing import NamedTuple
from urllib.parse import quote, unquote

from csp.base import limits
from csp.base.grid import Size, by_cell, size_of
from csp.base.text import Text
from csp.jigsaw.formats.colours import COMPASS, Entry, coloured
from csp.jigsaw.puzzle.tiles import Jigsaw

VIEWER = "https://e2.bucas.name/"
LAST_MOTIF = 22  # the highest colour that it can draw
EMPTY = (0, 0, 0, 0)

Colours = Sequence[Sequence[Sequence[int]]]  # by row, cell and side


class Link(NamedTuple):
    board: Size
    cells: list[tuple[int, ...]]  # in reading order
    motifs: str | None


def parse_link(text: Text, number: int) -> Link:
    """Keys may stand after `?`, after `#`, or both."""
    line = unquote(text.lines[number - 1]).strip().strip("<>")
    fields = {key.lower(): value for key, value in re.findall(r"(?<!\w)(\w++)=([^&#?\s]*+)", line)}
    cols, rows = (fields.get(key, fields.get("puzzle_size", "")) for key in ("board_w", "board_h"))
    edges = fields.get("board_edges", "").lower()
    if not re.fullmatch(r"[0-9]+ [0-9]+ [a-z]+", f"{cols} {rows} {edges}") or len(edges) % 4:
        cause = (
            "a link needs board_w and board_h, or puzzle_size; and four board_edges letters a cell"
        )
        raise text.error(number, cause)
    limits.TILES.check(len(edges) // 4, text.name, number)
    colours = tuple(map(ascii_lowercase.index, edges))
    cells = [colours[start : start + 4] for start in range(0, len(colours), 4)]
    board = Size(text.integer(number, rows), text.integer(number, cols))
    if board.area != len(cells):
        raise text.error(number, f"the link has {len(cells):,} cells, but its board is {board}")
    return Link(board, cells, fields.get("motifs_order"))


def read_link(text: Text, sides: str | None) -> Jigsaw:
    (number, _), *rest = text.numbered()
    if rest:
        raise text.error(rest[0][0], "stray text: a board link stands alone, on one line")
    board, cells, motifs = parse_link(text, number)
    if len(cells) > 1 and EMPTY in cells:
        cause = "the link has empty cells ('aaaa'), so it lacks pieces; it can serve as --pins"
        raise text.error(number, cause)
    pieces = [Entry(number, id, list(map(str, cell))) for id, cell in enumerate(cells, 1)]
    return replace(coloured(text, pieces, board, sides or COMPASS), is_laid=True, motifs=motifs)


def write_link(colours: Colours, motifs: str | None) -> str | None:
    """None if some colour has no letter."""
    flat = [colour for row in colours for piece in row for colour in piece]
    if min(flat) < 0 or max(flat) >= len(ascii_lowercase):
        return None
    edges = "".join(ascii_lowercase[colour] for colour in flat)
    link = f"{VIEWER}#board_w={len(colours[0])}&board_h={len(colours)}&board_edges={edges}"
    return f"{link}&motifs_order={quote(motifs, safe='')}" if motifs else link


def link_doubt(colours: Colours) -> str | None:
    """Why the viewer will show a board wrongly, if it will."""
    board, pieces = size_of(colours), by_cell(colours)
    if max(map(max, pieces.values())) > LAST_MOTIF:
        return f"the link's viewer has no motif for a colour above {LAST_MOTIF}"
    if any(pieces[cell][side] == 0 for seam in board.seams() for cell, side in seam.ends):
        return "the link's viewer will show colour 0 on a seam as a conflict"
    return None
