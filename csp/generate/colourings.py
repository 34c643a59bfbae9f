"""Make a solvable set of pieces by colouring a board's seams and cutting it up.

The "frame" is the outer ring of pieces. The first few colours are reserved for the seams within
that ring, and the rest are for the other seams. Both groups of colours are spread evenly.
"""

from itertools import cycle
from math import prod
from random import Random

from csp.base import limits
from csp.base.grid import SIDES, TURNS, Cell, Seam, Size, corner_ids
from csp.base.limits import SizeLike, check_range, parse_size
from csp.extras.pieces.frames import FRAMED
from csp.generate.case import Case, case_name
from csp.jigsaw.tiles import Jigsaw, Piece, PieceFile

RIM_COLOUR = 0


def pieces(
    size: SizeLike = "6x6",
    *,
    colours: int = 8,
    frame_colours: int | None = None,
    seed: int | None = 0,
) -> Case:
    """Give a `Case` of coloured pieces for a board of the given `size`, drawn from a `seed`.

    There are `colours` colours, of which `frame_colours` are reserved for seams between outer
    pieces. The puzzle may have other layouts besides the planted one.
    """
    board = parse_size(size)
    seed = check_range("seed", seed, 0) or 0
    check_range("colours", colours, 1, limits.COLOUR.most)
    check_range("frame colours", frame_colours, 0, colours - 1)
    usual = min(4, colours // 3)
    if frame_colours is None:
        frame_colours = usual
    random = Random(seed)
    colour_at = _coloured_seams(board, colours, frame_colours, random)

    tiles = []
    placements = {}
    shuffled_cells = random.sample(list(board.cells()), board.area)
    for id, cell in enumerate(shuffled_cells, 1):
        pose = random.choice(TURNS)
        as_laid = Piece(id, [colour_at.get((cell, side), RIM_COLOUR) for side in SIDES])
        turned = Piece(id, as_laid.face(pose))
        tiles.append(turned)
        placements[cell] = turned.placed(pose.inverse())
    layout = board.in_rows(placements[cell] for cell in board.cells())
    puzzle = Jigsaw(tuple(tiles), PieceFile(board, FRAMED))
    unusual = None if frame_colours == usual else frame_colours
    name = case_name(f"pieces-{board}", seed, frame_colours=unusual)
    return Case(name, puzzle, part1=prod(corner_ids(layout)), part2=None, layout=layout)


def _coloured_seams(
    board: Size, colours: int, frame_colours: int, random: Random
) -> dict[tuple[Cell, int], int]:
    """Map each (cell, side) to its colour. Sides on the rim are left out."""
    is_strip = min(board) == 1  # then every seam runs along the rim, and none is set apart
    has_frame = frame_colours > 0 and not is_strip
    frame_seams = []
    inner_seams = []
    for seam in board.seams():
        if has_frame and _runs_along_the_rim(board, seam):
            frame_seams.append(seam)
        else:
            inner_seams.append(seam)
    in_frame = _dealt(range(1, frame_colours + 1), frame_seams, random)
    elsewhere = _dealt(range(frame_colours + 1, colours + 1), inner_seams, random)
    return in_frame | elsewhere


def _runs_along_the_rim(board: Size, seam: Seam) -> bool:
    """Whether the seam's two cells both touch the same outer side of the board."""
    first, second = board.rim(seam.first), board.rim(seam.second)
    return any(first[side] and second[side] for side in SIDES)


def _dealt(palette: range, seams: list[Seam], random: Random) -> dict[tuple[Cell, int], int]:
    """Assign colours round-robin to the shuffled seams. Both sides of a seam get its colour."""
    colour_at = {}
    for seam, colour in zip(random.sample(seams, len(seams)), cycle(palette)):
        for cell, side in seam.ends:
            colour_at[cell, side] = colour
    return colour_at
