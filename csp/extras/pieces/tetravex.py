"""Read TetraVex, where a piece is four digits such as `0215`, and `0215 @` is pinned in place."""

from csp.base.errors import plural
from csp.base.grid import SIDES, Size
from csp.base.text import Text
from csp.extras.pieces.colours import labelled
from csp.extras.pieces.rows import TETRAVEX_PIECE, Entry, Row
from csp.jigsaw.tiles import Jigsaw

_USUAL_ORDER = "NWES"  # the sides that a piece's four digits stand for
_DEFAULT_RULES = ("no flips", "no turns", "rim free")

# `1001 1002 1003 1004` may be four pieces, or one piece's four colours. They are pieces if more
# than this share of the file's fields are distinct.
_MOST_DISTINCT_SHARE = 0.75


def is_tetravex(rows: list[Row]) -> bool:
    """Tell whether the rows are TetraVex. The first row must be all four-digit pieces.

    A row such as `1001 1002 1003 1004` could be four pieces, or one piece with four colours. If
    every row has four fields, repetition decides: colours recur often, and pieces seldom do.
    """
    if not rows or not _is_all_pieces(rows[0]):
        return False
    if any(len(row.cells) != len(SIDES) for row in rows):
        return True
    cells = [cell for row in rows for cell in row.cells]
    return len(set(cells)) > _MOST_DISTINCT_SHARE * len(cells)


def _is_all_pieces(row: Row) -> bool:
    left_over = TETRAVEX_PIECE.sub("", row.text)
    return not left_over


def read_tetravex(text: Text, rows: list[Row], board: Size | None, sides: str | None) -> Jigsaw:
    """Read one piece a row, or a grid of pieces, whose shape is then the board's.

    `sides` is the side order that the user gave, such as "NSWE".
    """
    width = len(TETRAVEX_PIECE.findall(rows[0].text))
    entries: list[Entry] = []
    pinned = []
    for row in rows:
        if not _is_all_pieces(row):
            raise text.error(row.line, "expected four digits, then @ if the piece is pinned")
        pieces = TETRAVEX_PIECE.findall(row.text)
        if len(pieces) != width:
            raise text.error(row.line, "the rows of a TetraVex grid must be equally long")
        for digits, pin in pieces:
            id = len(entries) + 1
            entries.append(Entry(row.line, id, list(digits)))
            if pin:
                pinned.append(id)

    if board is not None and board.area != len(entries):
        raise text.error_at_start(f"the file has {plural(len(entries), 'piece')}, not {board}")
    is_grid = len(rows) > 1 and width > 1
    if board is None and is_grid:
        board = Size(len(rows), width)
    return labelled(text, entries, sides or _USUAL_ORDER).with_piece_file(
        board=board,
        default_rules=_DEFAULT_RULES,
        pinned=tuple(pinned),
        assumed_order=None if sides else _USUAL_ORDER,
    )
