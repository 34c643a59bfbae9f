"""Find the colour that frames a list of pieces, in whichever order their sides are listed.

A colour frames a board if it is on every side of the rim and on no other. A piece list does not say
which colour is the rim's, so we look for a framing colour, and refuse the list if there is none.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from csp.base.errors import InputError, excerpt, plural
from csp.base.grid import Size, rectangles
from csp.jigsaw.tiles import Jigsaw, Piece

T = TypeVar("T")

COMPASS = "NESW"  # the order in which a `Piece` holds its sides
FRAMED = ("no flips", "rim 0")  # the default rules of a framed puzzle

# The side orders worth trying. Each of the other 18 is one of these, mirrored or given a half turn.
# The first three are the three ways to pair four listed sides as opposites. The last three are
# those with rows and columns swapped, which matters on an oblong board if pieces may not turn.
_ORDERS = ("NESW", "NSWE", "NWES", "WSEN", "WENS", "WNSE")


def clockwise(sides: Sequence[T], order: str) -> list[T]:
    """Rearrange sides that are listed in an order such as "NSWE" into north, east, south, west."""
    letters = order.upper()
    if sorted(letters) != sorted(COMPASS):
        raise InputError(f"--sides takes N, E, S and W in some order, not {excerpt(order)}")
    return [sides[letters.index(letter)] for letter in COMPASS]


def other_orders(puzzle: Jigsaw) -> Iterator[tuple[str, Jigsaw]]:
    """Yield (order, the puzzle read in that order) for each alternative to an assumed side order.

    Yield nothing if the user or the file stated the order.
    """
    if not puzzle.piece_file.assumed_order:
        return
    for order in _ORDERS:
        if order == puzzle.piece_file.assumed_order:
            continue
        pieces = []
        for piece in puzzle.tiles:
            as_listed = [
                piece.readings[COMPASS.index(letter)] for letter in puzzle.piece_file.assumed_order
            ]
            pieces.append(Piece(piece.id, clockwise(as_listed, order)))
        yield order, replace(puzzle, tiles=tuple(pieces))


def framed_board(puzzle: Jigsaw, colour: int) -> Size | None:
    """Find a board that this colour frames exactly, using every piece; None if there is none."""
    # There must be as many pieces of each type (corner, border, inner) as there are such cells.
    supply: Counter[tuple[int, bool]] = Counter()
    for piece in puzzle.tiles:
        has_colour = [side == colour for side in piece.readings]
        supply[_rim_type(has_colour)] += 1
    for board in rectangles(len(puzzle.tiles)):
        demand = Counter(_rim_type(board.rim(cell)) for cell in board.cells())
        if supply == demand:
            return board
    return None


def _rim_type(on_rim: Sequence[bool]) -> tuple[int, bool]:
    """Give (the number of rim sides, whether two are opposite). Turning a piece changes neither."""
    north, east, south, west = on_rim
    has_opposites = (north and south) or (east and west)
    return on_rim.count(True), has_opposites


def framing_colours(puzzle: Jigsaw) -> list[int]:
    """List the colours that would frame some board."""
    perimeters = {board.perimeter for board in rectangles(len(puzzle.tiles))}
    plausible = [colour for colour, count in puzzle.side_counts.items() if count in perimeters]
    return [colour for colour in plausible if framed_board(puzzle, colour)]


def check_frame(puzzle: Jigsaw, board: Size, colour: int) -> None:
    """Raise an `InputError` with advice if the colour seems to be wrongly assumed for the rim.

    A colour that frames any board passes, even if that is not `board`. With spares, so does a
    colour that is on enough sides for the rim of `board`.
    """
    if framed_board(puzzle, colour):
        return
    rim_sides = puzzle.side_counts[colour]
    has_spares = board.area < len(puzzle.tiles)
    if has_spares and rim_sides >= board.perimeter:
        return
    cause = f"{_why_no_frame(board, rim_sides)}. {_advice(puzzle, board, colour)}"
    # The first piece may really be a header, so say that first.
    if suspicion := puzzle.piece_file.header_suspicion:
        raise InputError(f"{suspicion.cause}. If not: {cause}", suspicion.file, suspicion.line)
    raise InputError(cause, puzzle.name)


def _why_no_frame(board: Size, rim_sides: int) -> str:
    if rim_sides == 0:  # no piece has the assumed colour, so do not name it
        return (
            "a piece list is assumed to be framed, with each piece used once; "
            "but no one colour frames it"
        )
    return (
        "a piece list is assumed to be framed by colour 0, with each piece used once; but that "
        f"colour is on {plural(rim_sides, 'side')}, which do not make the rim of the {board} board"
    )


def _advice(puzzle: Jigsaw, board: Size, colour: int) -> str:
    """Name an order of the sides that gives a frame, or else all the ways to read the list."""
    for order, reordered in other_orders(puzzle):
        if framed_board(reordered, colour):
            return f"The sides seem to be listed in another order; try --sides {order}"
    ways = [
        '--rule "rim free" if any colour may lie on the rim',
        '--rule "rim N" if colour N frames it',
        '--rule "outline N" if colour N is on all the rim and on seams too',
        '--rule "no turns" as well if the pieces keep their way up',
    ]
    # If the colour is on more sides than the rim has, no order of the sides keeps it off the seams.
    fits_on_the_rim = puzzle.side_counts[colour] <= board.perimeter
    if puzzle.piece_file.assumed_order and fits_on_the_rim:
        ways.append("--sides if they are not listed north, east, south, west")
    return f"To read it otherwise, give {'; '.join(ways)}"
