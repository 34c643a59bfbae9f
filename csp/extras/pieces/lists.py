"""Read a list of coloured pieces, which has a piece on each line or is written in JSON."""

from dataclasses import replace

from csp.base import limits
from csp.base.errors import InputError, excerpt
from csp.base.grid import SIDES, Size
from csp.base.text import Text, read_json
from csp.extras.pieces.colours import puzzle_of
from csp.extras.pieces.frames import framing_colours
from csp.extras.pieces.rows import (
    Entry,
    Row,
    may_end_in_size,
    read_entries,
    rows_of,
    take_header,
    take_size,
    without_pandas_header,
)
from csp.extras.pieces.tetravex import is_tetravex, read_tetravex
from csp.jigsaw.tiles import Jigsaw


def read_list(text: Text, sides: str | None) -> Jigsaw:
    """Read an optional size, an optional header row, and then the pieces.

    `sides` is the side order that the user gave, such as "NSWE". It overrides the header's order.
    """
    board, rows = take_size(text, rows_of(text))
    rows = without_pandas_header(rows)
    if is_tetravex(rows):
        return read_tetravex(text, rows, board, sides)

    header, rows = take_header(rows)
    order = sides
    warnings = []
    if header is not None:
        if not sides:
            order = header.order
        elif sides.upper() != header.order:
            warnings.append(
                f"the header row lists sides as {header.order}, but --sides {sides} is believed"
            )

    entries, column_warnings = read_entries(text, rows, header)
    warnings += column_warnings
    puzzle = puzzle_of(text, entries, board, order)
    if board is None and header is None:
        puzzle = puzzle.with_piece_file(header_suspicion=_suspicion_of_a_header(text, rows, puzzle))
    if puzzle.piece_file.header_suspicion:
        warnings.append(str(puzzle.piece_file.header_suspicion))
    return replace(puzzle, warnings=(*warnings, *puzzle.warnings))


def _suspicion_of_a_header(text: Text, rows: list[Row], puzzle: Jigsaw) -> InputError | None:
    """Give an error, without raising it, if the first piece may really be a header.

    That is suspected if no colour frames the pieces, and the first row's last two numbers could be
    the board's size.
    """
    first = rows[0]
    if framing_colours(puzzle) or not may_end_in_size(first, rows_below=len(rows) - 1):
        return None
    cause = (
        f"line {first.line} is read as a piece, but may be a header that ends in the size; "
        "if so, delete it"
    )
    return text.error(first.line, cause)


def read_json_pieces(text: Text, sides: str | None) -> Jigsaw:
    """Read an object such as `{"width": 2, "height": 1, "pieces": [[0, 7, 0, 0], ...]}`."""
    first_line, _ = text.first()
    board, pieces = _board_and_pieces(text)
    limits.TILES.check(len(pieces), text.name, first_line)
    entries = []
    for id, piece in enumerate(pieces, 1):
        if not isinstance(piece, list) or not _are_four_colours(piece):
            cause = f"piece {id} is not four colours: {excerpt(str(piece))}"
            raise InputError(cause, text.name, first_line)
        entries.append(Entry(first_line, id, [str(side) for side in piece]))
    return puzzle_of(text, entries, board, sides)


def _board_and_pieces(text: Text) -> tuple[Size, list[object]]:
    """Pick the size and the list of pieces out of the JSON, under either set of names."""
    board = None
    match read_json(text):
        case {"n": int(rows), "m": int(cols), "pieces": list(pieces)}:  # as in XCSP
            board = Size(rows, cols)
        case {"height": int(rows), "width": int(cols), "pieces": list(pieces)}:
            board = Size(rows, cols)
    if board is None or min(board) < 0:
        raise text.error_at_start(
            'a JSON puzzle needs "pieces", and "width" and "height" (or "m" columns and "n" rows)'
        )
    return board, pieces


def _are_four_colours(piece: list[object]) -> bool:
    # `isinstance` would take `true` for a number.
    return len(piece) == len(SIDES) and all(type(side) in (int, str) for side in piece)
