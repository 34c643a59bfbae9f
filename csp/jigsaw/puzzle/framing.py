"""A piece list does not say what its rim is. We assume a frame, and refuse where there is none."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from csp.base.errors import InputError, plural
from csp.base.grid import Size, rectangles
from csp.jigsaw.puzzle.tiles import Jigsaw, Piece

# One for each way to pair the sides as opposites, and then the same with rows for columns.
_ORDERS = ("NESW", "NSWE", "NWES", "WSEN", "WENS", "WNSE")


def other_orders(puzzle: Jigsaw) -> Iterator[tuple[str, Jigsaw]]:
    """If the order of the sides was only assumed: each other one, with the puzzle read so."""
    if assumed := puzzle.assumed:
        for order in (order for order in _ORDERS if order != assumed):
            listed = ([x.edges["NESW".index(side)] for side in assumed] for x in puzzle.tiles)
            colours = ([each[order.index(side)] for side in "NESW"] for each in listed)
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
    counts = Counter(colour for tile in puzzle.tiles for colour in tile.edges)
    return [colour for colour, n in counts.items() if n in rims and framed_board(puzzle, colour)]


def check_frame(puzzle: Jigsaw, board: Size, colour: int) -> None:
    """Refuse to hold pieces to the assumed rim if its colour makes none."""
    zeros = sum(tile.edges.count(colour) for tile in puzzle.tiles)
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
