"""Make a solvable set of pieces by colouring a board's seams and cutting it up.

Colours are spread evenly, and the first few are kept for the frame.
"""

from math import prod
from random import Random

from csp.base import limits
from csp.base.grid import SIDES, TURNS, Cell, Seam
from csp.base.limits import SizeLike, check_range, parse_size
from csp.generate.case import Case
from csp.jigsaw.formats.colours import FRAMED
from csp.jigsaw.puzzle.tiles import Jigsaw, Piece


def pieces(
    size: SizeLike = "6x6",
    *,
    colours: int = 8,
    frame_colours: int | None = None,
    seed: int | None = 0,
) -> Case:
    """Give a `Case` of pieces for a board of a `size`, drawn from a `seed`.

    Of its `colours`, `frame_colours` are kept for seams between outer pieces. It may have other
    layouts than the planted one.
    """
    board, seed = parse_size(size), check_range("seed", seed, 0) or 0
    check_range("colours", colours, 1, limits.COLOUR.most)
    check_range("frame colours", frame_colours, 0, colours - 1)
    frame = min(4, colours // 3) if frame_colours is None else frame_colours
    random = Random(seed)
    outer, inner = list[Seam](), list[Seam]()
    for seam in board.seams():
        along_rim = any(map(min, board.rim(seam.first), board.rim(seam.second)))
        (outer if along_rim and frame and min(board) > 1 else inner).append(seam)
    shown: dict[tuple[Cell, int], int] = {}
    for seams, palette in ((outer, range(1, frame + 1)), (inner, range(frame + 1, colours + 1))):
        for k, seam in enumerate(random.sample(seams, len(seams))):
            shown.update(dict.fromkeys(seam.ends, palette[k % len(palette)]))
    tiles, placements = [], {}
    for id, cell in enumerate(random.sample(list(board.cells()), board.area), 1):
        pose = random.choice(TURNS)
        piece = Piece(id, [shown.get((cell, side), 0) for side in SIDES])
        tiles.append(Piece(id, piece.face(pose)))
        placements[cell] = tiles[-1].placed(pose.inverse())
    layout = board.in_rows(placements[cell] for cell in board.cells())
    part1 = prod(placements[cell].tile for cell in board.corners)
    puzzle = Jigsaw(tuple(tiles), "pieces", board, FRAMED)
    return Case(f"pieces-{board}-seed-{seed}", puzzle, part1, None, layout)
