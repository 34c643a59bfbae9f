"""Make a puzzle of a list of pieces, with the default rules that its colours suggest.

The pieces may be *framed*, with one colour on all the rim and nowhere else (`frames.py`). Or their
sides may be *halves* of pictures, so that `ant_head` must meet `ant_tail` (`halves.py`).
"""

from collections.abc import Sequence
from dataclasses import replace

from csp.base.errors import excerpt, plural
from csp.base.grid import Size
from csp.base.text import Text
from csp.extras.pieces.frames import COMPASS, FRAMED, framing_colours
from csp.extras.pieces.halves import Halves, check_no_stray_half, find_halves
from csp.extras.pieces.labels import labelled, named_pieces
from csp.extras.pieces.written import Entry
from csp.jigsaw.tiles import Jigsaw

_RULES_FOR_HALVES = ("no flips", "rim free", "halves")


def puzzle_of(
    text: Text, entries: Sequence[Entry], board: Size | None, sides: str | None
) -> Jigsaw:
    """Make a puzzle that is taken to be framed, unless its sides are halves.

    `board` and `sides` are the size and the order of the sides, where those were stated.
    """
    if not entries:
        raise text.error_at_start("no pieces")
    order = sides or COMPASS
    puzzle = labelled(text, entries, order)
    if board is not None:
        _check_area(text, board, len(entries))
    puzzle = replace(puzzle, board=board, assumed_order=None if sides else COMPASS)

    frame_colours = framing_colours(puzzle)
    rim = puzzle.name_of(frame_colours[0]) if len(frame_colours) == 1 else None
    if halves := find_halves(entries, rim):
        # Label the sides again, so that the two halves of a picture are mates.
        pieces = named_pieces(text, entries, order, halves.labels)
        warnings = () if halves.is_certain else (_warning_about(halves),)
        return replace(puzzle, tiles=pieces, default_rules=_RULES_FOR_HALVES, warnings=warnings)

    check_no_stray_half(text, entries)
    # Unless just one colour frames the board, assume 0. `check_frame` later tests that assumption.
    if rim is None or frame_colours == [0]:
        return replace(puzzle, default_rules=FRAMED)
    warning = f"colour {rim} frames the board, so it is taken for the rim"
    return replace(puzzle, default_rules=("no flips", f"rim {rim}"), warnings=(warning,))


def _check_area(text: Text, board: Size, piece_count: int) -> None:
    if board.area != piece_count:
        raise text.error_at_start(
            f"the header says {plural(board.cols, 'column')} and {plural(board.rows, 'row')}, "
            f"which take {plural(board.area, 'piece')}, but the file has {piece_count:,}"
        )


def _warning_about(halves: Halves) -> str:
    first_mark, second_mark = sorted(halves.marks)
    return (
        f"sides are read as halves, marked {excerpt(first_mark)} and {excerpt(second_mark)}; "
        "with --no-default-rules, equal sides meet instead"
    )
