"""From pieces as written to a puzzle: what the colours are, which of them meet, and the rim.

A list does not say what its rim is. We assume a frame, and refuse where there is none.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from csp.base import limits
from csp.base.errors import InputError, excerpt, plural
from csp.base.grid import Size, rectangles
from csp.base.text import Text
from csp.jigsaw.puzzle.tiles import Jigsaw, Label, Piece

T = TypeVar("T")

COMPASS = "NESW"
FRAMED = ("no flips", "rim 0")
HALVES = ("no flips", "rim free", "halves")

# Ways to write a half, as a name and a mark. The first that suits every side is taken.
_HALVES = (
    r"(?P<mark>[-+]?)(?P<name>[^-+].*)",
    r"(?P<name>.+?)[-/_.: ]?(?P<mark>head|tail)",
    r"(?P<name>.+)[-/_.: ](?P<mark>\w+)",
    r"(?P<name>.*[^\W\d])(?P<mark>[-+\w])",
)
_PLAIN_MARKS = ({"+", "-"}, {"head", "tail"})

# One for each way to pair the sides as opposites, and then the same with rows for columns.
_ORDERS = ("NESW", "NSWE", "NWES", "WSEN", "WENS", "WNSE")


class Entry(NamedTuple):
    line: int
    id: int
    sides: Sequence[str]  # as written, in the file's order


def coloured(text: Text, pieces: Sequence[Entry], board: Size | None, sides: str | None) -> Jigsaw:
    """A puzzle that is taken to be framed, unless its sides are halves."""
    number, _ = text.first()
    if not pieces:
        raise text.error(number, "no pieces")
    puzzle = with_colours(text, pieces, sides or COMPASS)
    if board is not None and board.area != len(pieces):
        cause = (
            f"the header says {plural(board.cols, 'column')} and {plural(board.rows, 'row')}, "
            f"which take {plural(board.area, 'piece')}, but the file has {len(pieces):,}"
        )
        raise text.error(number, cause)
    puzzle = replace(puzzle, board=board, assumed=None if sides else COMPASS)
    frames = framing_colours(puzzle)
    rim = puzzle.name_of(frames[0]) if len(frames) == 1 else None
    written = {_spelling(side) for piece in pieces for side in piece.sides}
    halves = _halves(written - {rim and _spelling(rim)})  # a rim of -1 is no half of colour 1
    if halves is None:
        _check_no_stray_half(text, pieces)
    if halves is None and (rim is None or frames == [0]):
        return replace(puzzle, default_rules=FRAMED)
    if halves is None:
        said = f"colour {rim} frames the board, so it is taken for the rim"
        return replace(puzzle, default_rules=("no flips", f"rim {rim}"), warnings=(said,))
    labels, marks = _halves(written) or halves
    labels |= dict.fromkeys(written - labels.keys(), max(map(abs, labels.values())) + 1)
    puzzle = replace(puzzle, tiles=_labelled(text, pieces, sides or COMPASS, labels).tiles)
    said = (
        f"sides are read as halves, marked {' and '.join(map(excerpt, sorted(marks)))}; "
        "with --no-default-rules, equal sides meet instead"
    )
    return replace(puzzle, default_rules=HALVES, warnings=() if marks in _PLAIN_MARKS else (said,))


def with_colours(text: Text, pieces: Sequence[Entry], order: str) -> Jigsaw:
    """Numbers are their own labels. Other colours are numbered from 1, in alphabetical order."""
    limits.TILES.check(len(pieces), text.name)
    counts = Counter(_spelling(side) for piece in pieces for side in piece.sides)
    numbers = sum(count for side, count in counts.items() if re.fullmatch("[-+]?[0-9]+", side))
    for line, _, sides in pieces:
        # Among numbers, a word that stands just once is a slip: no side could meet it.
        is_slip = (re.search(r"[^-+0-9]", x) and counts[_spelling(x)] == 1 for x in sides)
        if not all(sides) or (2 * numbers > counts.total() and any(is_slip)):
            raise text.error(line, "expected a piece: four colours, written as the others are")
        if len(sides) != len(COMPASS):
            raise text.error(line, f"a piece has four colours, not {len(sides)}")
    if all(re.fullmatch("[0-9]+", side) for side in counts):
        for line, _, sides in pieces:
            limits.COLOUR.check(max(text.integer(line, side) for side in sides), text.name, line)
        tiles = (Piece(id, [int(x) for x in _clockwise(s, order)]) for _, id, s in pieces)
        return Jigsaw(tuple(tiles), "pieces", name=text.name, text=text)
    puzzle = _labelled(text, pieces, order, {x: k for k, x in enumerate(sorted(counts), 1)})
    if any(side.swapcase() in counts for side in counts if len(side) == 1 and side.isalpha()):
        said = "a capital and its small letter are two colours; write halves as +A and -A"
        return replace(puzzle, warnings=(said,))
    return puzzle


def _labelled(text: Text, pieces: Sequence[Entry], order: str, labels: dict[str, Label]) -> Jigsaw:
    limits.COLOUR.check(max(map(abs, labels.values())), text.name)
    tiles = []
    for _, id, sides in pieces:
        written = _clockwise(sides, order)
        tiles.append(Piece(id, [labels[_spelling(side)] for side in written], written))
    return Jigsaw(tuple(tiles), "pieces", name=text.name, text=text)


def _halves(sides: set[str]) -> tuple[dict[str, Label], set[str]] | None:
    """Labels `k` and `-k` for the halves of each name, and the two marks; if the sides are such."""
    spellings = sorted(sides)
    for pattern in _HALVES:
        matches = [re.fullmatch(pattern, side, re.IGNORECASE) for side in spellings]
        parts = [(match["name"], match["mark"] or "+") for match in matches if match]
        names, marks = sorted({name for name, _ in parts}), {mark for _, mark in parts}
        pairs = len(set(parts)) - len(names)  # the names that have both halves
        enough = 1 if marks in _PLAIN_MARKS else 2
        if len(parts) == len(spellings) and len(marks) == 2 and pairs >= enough:
            numbers = {name: k for k, name in enumerate(names, 1)}
            if all(re.fullmatch("[1-9][0-9]{0,3}", name) for name in names):
                numbers = {name: int(name) for name in names}
            labels = [
                numbers[name] if mark == min(marks) else -numbers[name] for name, mark in parts
            ]
            return dict(zip(spellings, labels, strict=True)), marks
    return None


def _check_no_stray_half(text: Text, pieces: Sequence[Entry]) -> None:
    """Where nearly all sides end in head or tail, one that does not is a slip."""
    sides = [(piece.line, side) for piece in pieces for side in piece.sides]
    strays = [(line, side) for line, side in sides if not side.lower().endswith(("head", "tail"))]
    if strays and len(strays) <= len(sides) // 4:
        line, side = strays[0]
        raise text.error(line, f"{excerpt(side)} ends in neither head nor tail, as the others do")


def _spelling(side: str) -> str:
    """`Red` is `red`, but `R` and `r` are kept apart."""
    return side.lower() if sum(map(str.isalpha, side)) > 1 else side


def _clockwise(sides: Sequence[T], order: str) -> list[T]:
    if sorted(order.upper()) != sorted(COMPASS):
        raise InputError(f"--sides takes N, E, S and W in some order, not {excerpt(order)}")
    return [sides[order.upper().index(side)] for side in COMPASS]


def other_orders(puzzle: Jigsaw) -> Iterator[tuple[str, Jigsaw]]:
    """If the order of the sides was only assumed: each other one, with the puzzle read so."""
    if assumed := puzzle.assumed:
        for order in (order for order in _ORDERS if order != assumed):
            listed = ([x.edges[COMPASS.index(side)] for side in assumed] for x in puzzle.tiles)
            colours = ([each[order.index(side)] for side in COMPASS] for each in listed)
            yield order, replace(puzzle, tiles=tuple(map(Piece, puzzle.by_id, colours)))


def framed_board(puzzle: Jigsaw, colour: int) -> Size | None:
    """The board whose rim the sides of a colour would exactly make."""
    shapes = sorted(_shape([side == colour for side in tile.edges]) for tile in puzzle.tiles)
    for board in rectangles(len(puzzle.tiles)):
        if shapes == sorted(_shape(board.rim(cell)) for cell in board.cells()):
            return board
    return None


def framing_colours(puzzle: Jigsaw) -> list[int]:
    rims = {board.perimeter for board in rectangles(len(puzzle.tiles))}
    counts = puzzle.shapes
    return [colour for colour, n in counts.items() if n in rims and framed_board(puzzle, colour)]


def check_frame(puzzle: Jigsaw, board: Size, colour: int) -> None:
    """Refuse to hold pieces to the assumed rim if its colour makes none."""
    zeros = puzzle.shapes[colour]
    has_spares = board.area < len(puzzle.tiles)
    if framed_board(puzzle, colour) or (has_spares and zeros >= board.perimeter):
        return
    cause = (
        "a piece list is assumed to be framed by colour 0, with each piece used once; but that "
        f"colour is on {plural(zeros, 'side')}, which do not make the rim of the {board} board"
    )
    if not zeros:
        cause = "a piece list is assumed to be framed, with each piece used once; "
        cause += "but no one colour frames it"
    ways = [
        '--rule "rim free" if any colour may lie on the rim',
        '--rule "rim N" if colour N frames it',
        '--rule "outline N" if colour N is on all the rim and on seams too',
        '--rule "no turns" as well if the pieces keep their way up',
    ]
    if puzzle.assumed and zeros <= board.perimeter:
        ways.append("--sides if they are not listed north, east, south, west")
    advice = f"To read it otherwise, give {'; '.join(ways)}"
    if orders := [order for order, other in other_orders(puzzle) if framed_board(other, colour)]:
        advice = f"The sides seem to be listed in another order; try --sides {orders[0]}"
    if doubt := puzzle.doubt:
        raise InputError(f"{doubt.cause}. If not: {cause}. {advice}", doubt.file, doubt.line)
    raise InputError(f"{cause}. {advice}", puzzle.name)


def _shape(on_rim: Sequence[bool]) -> tuple[int, bool]:
    """How many sides are on the rim, and whether two of them are opposite: no turn changes it."""
    north, east, south, west = on_rim
    return sum(on_rim), (north and south) or (east and west)
