"""Make a puzzle of a list's entries: number their colours, and choose the default rules.

The pieces may be *framed*, with one colour on all the rim and nowhere else (`frames.py`). Or their
sides may be *halves* of pictures, so that `ant_head` must meet `ant_tail` (`halves.py`).
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from csp.base import limits
from csp.base.errors import excerpt, plural
from csp.base.grid import SIDES, Size
from csp.base.text import Text
from csp.extras.pieces.frames import COMPASS, FRAMED, clockwise, framing_colours
from csp.extras.pieces.halves import Halves, check_no_stray_half, find_halves
from csp.extras.pieces.rows import Entry, is_digits, spelling
from csp.jigsaw.tiles import Jigsaw, Label, Piece, PieceFile

_RULES_FOR_HALVES = ("no flips", "rim free", "halves")

_NUMBER = re.compile(r"[-+]?[0-9]+")  # `7` or `-7`
_NON_NUMERIC_CHARACTER = re.compile(r"[^-+0-9]")  # the `O` of `1O`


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
    puzzle = puzzle.with_piece_file(board=board, assumed_order=None if sides else COMPASS)

    frame_colours = framing_colours(puzzle)
    rim = puzzle.name_of(frame_colours[0]) if len(frame_colours) == 1 else None
    if halves := find_halves(entries, rim):
        # Label the sides again, so that the two halves of a picture are mates.
        pieces = named_pieces(text, entries, order, halves.labels)
        warnings = () if halves.is_certain else (_warning_about(halves),)
        puzzle = puzzle.with_piece_file(default_rules=_RULES_FOR_HALVES)
        return replace(puzzle, tiles=pieces, warnings=warnings)

    check_no_stray_half(text, entries)
    # Unless just one colour frames the board, assume 0. `check_frame` later tests that assumption.
    if rim is None or frame_colours == [0]:
        return puzzle.with_piece_file(default_rules=FRAMED)
    warning = f"colour {rim} frames the board, so it is taken for the rim"
    puzzle = puzzle.with_piece_file(default_rules=("no flips", f"rim {rim}"))
    return replace(puzzle, warnings=(warning,))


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


def labelled(text: Text, entries: Sequence[Entry], order: str) -> Jigsaw:
    """Make a puzzle that has pieces, but no board or rules yet.

    If all the colours are numbers with no sign, they are their own labels. Otherwise they are
    numbered from 1, alphabetically. `order` is how the file lists the sides, such as "NSWE".
    """
    limits.TILES.check(len(entries), text.name)
    uses = Counter(spelling(side) for entry in entries for side in entry.sides)
    _check_entries(text, entries, uses)
    if all(is_digits(colour) for colour in uses):
        return Jigsaw(_numbered_pieces(text, entries, order), PieceFile(text=text), text.name)

    labels = {colour: label for label, colour in enumerate(sorted(uses), 1)}
    puzzle = Jigsaw(named_pieces(text, entries, order, labels), PieceFile(text=text), text.name)
    letters = {colour for colour in uses if len(colour) == 1 and colour.isalpha()}
    may_mean_halves = any(letter.swapcase() in uses for letter in letters)  # as in `A` and `a`
    if may_mean_halves:
        warning = "a capital and its small letter are two colours; write halves as +A and -A"
        return replace(puzzle, warnings=(warning,))
    return puzzle


def _check_entries(text: Text, entries: Sequence[Entry], uses: Counter[str]) -> None:
    """Refuse a piece that has an empty side, a mistyped number, or other than four sides."""
    numeric_sides = sum(count for colour, count in uses.items() if _NUMBER.fullmatch(colour))
    is_mostly_numbers = numeric_sides > uses.total() / 2

    def is_typo(side: str) -> bool:
        """In a file of numbers, a word that occurs just once is a typo: no side could meet it."""
        is_word = _NON_NUMERIC_CHARACTER.search(side) is not None
        return is_mostly_numbers and is_word and uses[spelling(side)] == 1

    for entry in entries:
        if "" in entry.sides or any(is_typo(side) for side in entry.sides):
            cause = "expected a piece: four colours, written as the others are"
            raise text.error(entry.line, cause)
        if len(entry.sides) != len(SIDES):
            raise text.error(entry.line, f"a piece has four colours, not {len(entry.sides)}")


def _numbered_pieces(text: Text, entries: Sequence[Entry], order: str) -> tuple[Piece, ...]:
    """Make pieces whose colours are their own labels."""
    colours_by_id = {}
    for entry in entries:
        colours = [text.integer(entry.line, side) for side in entry.sides]
        limits.COLOUR.check(max(colours), text.name, entry.line)
        colours_by_id[entry.id] = colours
    return tuple(Piece(id, clockwise(colours, order)) for id, colours in colours_by_id.items())


def named_pieces(
    text: Text, entries: Sequence[Entry], order: str, labels: dict[str, Label]
) -> tuple[Piece, ...]:
    """Make pieces that keep their colours as written, given the label of each spelling."""
    limits.COLOUR.check(max(abs(label) for label in labels.values()), text.name)
    pieces = []
    for entry in entries:
        written = clockwise(entry.sides, order)
        pieces.append(Piece(entry.id, [labels[spelling(side)] for side in written], written))
    return tuple(pieces)
