"""Annotate the image of a board that the greedy solver could not finish.

Empty cells are hatched. A ring marks greedy's mistake, and a cross marks its dead end.
"""

from collections.abc import Iterable, Sequence

from PIL import Image
from PIL.ImageDraw import ImageDraw

from csp.base.grid import Cell
from csp.base.scenes import Mark
from csp.draw import board_parts as boards
from csp.draw import palette
from csp.draw.board_parts import Point
from csp.draw.legend import Entry, with_legend

_HATCHES_PER_SIDE = 4
_SMALLEST_MARK = 30  # pixels; on a huge board a mark is larger than its cell


def hatch(image: Image.Image, cells: Iterable[Cell], cell_size: int) -> None:
    """Cover the cells with pale diagonal stripes, which cannot be mistaken for a tile."""
    patch = Image.new("RGB", (cell_size, cell_size), palette.EMPTY)
    pen = ImageDraw(patch)
    for stripe in range(1, 2 * _HATCHES_PER_SIDE):
        reach = stripe * cell_size / _HATCHES_PER_SIDE
        pen.line([(reach, 0), (0, reach)], fill=palette.HATCHING)
    for row, col in cells:
        image.paste(patch, (col * cell_size, row * cell_size))


def draw_marks(pen: ImageDraw, marks: Sequence[Mark], cell_size: int) -> None:
    for mark in marks:
        draw_symbol = _SYMBOLS[mark.what]
        draw_symbol(pen, boards.centre_of(mark.cell, cell_size), max(cell_size, _SMALLEST_MARK))


def with_labels(image: Image.Image, marks: Sequence[Mark]) -> Image.Image:
    """Add a legend for the marks below the image, if there are any marks."""
    if not marks:
        return image
    return with_legend(image, [Entry(mark.label, _SYMBOLS[mark.what]) for mark in marks])


def _draw_ring(pen: ImageDraw, centre: Point, size: float) -> None:
    """Draw a ring, edged in white to show on any colour, and thin enough to hide no text."""
    radius = size / 2
    white_width = max(1, round(size / 72))
    thickness = round(size / 16)
    pen.circle(centre, radius, outline=palette.WHITE, width=thickness + 2 * white_width)
    pen.circle(centre, radius - white_width, outline=palette.MISTAKE, width=thickness)


def _draw_cross(pen: ImageDraw, centre: Point, size: float) -> None:
    """Draw a cross that fits inside the ring, since one cell may have both marks."""
    x, y = centre
    arm = size / 4
    for colour, thickness in ((palette.WHITE, size / 6), (palette.DEAD_END, size / 9)):
        pen.line([(x - arm, y - arm), (x + arm, y + arm)], fill=colour, width=round(thickness))
        pen.line([(x - arm, y + arm), (x + arm, y - arm)], fill=colour, width=round(thickness))


_SYMBOLS = {"mistake": _draw_ring, "dead end": _draw_cross}
