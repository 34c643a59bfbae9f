"""A piece list does not say what its rim is. We assume a frame, and refuse where there is none."""

from collections import Counter
from collections.abc import Sequence

from csp.base.errors import InputError, plural
from csp.base.grid import Size, rectangles
from csp.jigsaw.puzzle.tiles import Jigsaw, label_of

Piece = Sequence[int]  # its colours, clockwise from north

_OTHER_ORDERS = ("NSWE", "NEWS")  # one for each other way to pair the sides as opposites


def framed_board(puzzle: Jigsaw, colour: int) -> Size | None:
    """The board whose rim the sides of a colour would exactly make."""
    return _framed(_pieces(puzzle), colour, puzzle.board)


def framing_colours(puzzle: Jigsaw) -> list[int]:
    pieces = _pieces(puzzle)
    rims = {board.perimeter for board in rectangles(len(pieces))}
    counts = Counter(colour for piece in pieces for colour in piece)
    likely = (colour for colour, count in counts.items() if count in rims)
    return [colour for colour in likely if _framed(pieces, colour, None)]


def check_frame(puzzle: Jigsaw, board: Size, colour: int) -> None:
    """Refuse to hold pieces to the assumed rim if its colour makes none."""
    pieces = _pieces(puzzle)
    zeros = sum(piece.count(colour) for piece in pieces)
    has_spares = board.area < len(pieces)
    if _framed(pieces, colour, None) or (has_spares and zeros >= board.perimeter):
        return
    cause = (
        "a piece list is assumed to be framed by colour 0, with each piece used once; but that "
        f"colour is on {plural(zeros, 'side')}, which do not make the rim of the {board} board"
    )
    if not zeros:
        cause = "a piece list is assumed to be framed, with each piece used once; "
        cause += "but no one colour frames it"
    orders = [order for order in _OTHER_ORDERS if _framed(_reordered(pieces, order), colour, None)]
    if orders and puzzle.sides is None:
        cause += f". The sides seem to be listed in another order; try --sides {orders[0]}"
        raise InputError(cause, puzzle.name)
    ways = [
        '--rule "rim free" if any colour may lie on the rim',
        '--rule "rim N" if colour N frames it',
        '--rule "outline N" if colour N is on all the rim and on seams too',
        '--rule "no turns" as well if the pieces keep their way up',
    ]
    if puzzle.sides is None and zeros <= board.perimeter:
        ways.append("--sides if they are not listed north, east, south, west")
    raise InputError(f"{cause}. To read it otherwise, give {'; '.join(ways)}", puzzle.name)


def _pieces(puzzle: Jigsaw) -> list[Piece]:
    return [[label_of(edge) for edge in tile.edges] for tile in puzzle.tiles]


def _reordered(pieces: list[Piece], order: str) -> list[Piece]:
    return [[piece[order.index(side)] for side in "NESW"] for piece in pieces]


def _framed(pieces: list[Piece], colour: int, board: Size | None) -> Size | None:
    shapes = sorted(_shape([side == colour for side in piece]) for piece in pieces)
    for each in [board] if board else rectangles(len(pieces)):
        if shapes == sorted(_shape(each.rim(cell)) for cell in each.cells()):
            return each
    return None


def _shape(on_rim: Sequence[bool]) -> tuple[int, bool]:
    """How many sides are on the rim, and whether two of them are opposite: no turn changes it."""
    north, east, south, west = on_rim
    return sum(on_rim), (north and south) or (east and west)
