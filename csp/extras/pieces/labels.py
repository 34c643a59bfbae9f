"""Turn a file's entries into `Piece`s, giving each written colour an integer label."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from csp.base import limits
from csp.base.grid import SIDES
from csp.base.text import Text
from csp.extras.pieces.frames import clockwise
from csp.extras.pieces.written import Entry, is_digits, spelling
from csp.jigsaw.tiles import Jigsaw, Label, Piece

_NUMBER = re.compile(r"[-+]?[0-9]+")  # `7` or `-7`
_NON_NUMERIC_CHARACTER = re.compile(r"[^-+0-9]")  # the `O` of `1O`


def labelled(text: Text, entries: Sequence[Entry], order: str) -> Jigsaw:
    """Make a puzzle that has pieces, but no board or rules yet.

    If all the colours are numbers with no sign, they are their own labels. Otherwise they are
    numbered from 1, alphabetically. `order` is how the file lists the sides, such as "NSWE".
    """
    limits.TILES.check(len(entries), text.name)
    uses = Counter(spelling(side) for entry in entries for side in entry.sides)
    _check_entries(text, entries, uses)
    if all(is_digits(colour) for colour in uses):
        return Jigsaw(_numbered_pieces(text, entries, order), "pieces", name=text.name, text=text)

    labels = {colour: label for label, colour in enumerate(sorted(uses), 1)}
    puzzle = Jigsaw(named_pieces(text, entries, order, labels), "pieces", name=text.name, text=text)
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
