"""What the pictures of tiles and of pieces share: the scale, the seams, the margin and the marks.

All lengths are in pixels of the image. `cell_size` is the width of one cell of the board.
"""

from collections.abc import Iterable, Sequence
from math import ceil

from PIL import Image
from PIL.ImageDraw import ImageDraw

from csp.base.grid import SIDE_NAMES, STEPS, Cell, Mismatch, Size
from csp.base.scenes import Mark
from csp.draw import palette
from csp.draw.legend import LegendEntry, Point, with_legend
from csp.draw.palette import Colour

USUAL_CELL = 72
SMALLEST_LABELLED_CELL = 30  # a smaller cell has no room for text
_SMALLEST_CELL_WITH_SEAMS = 4  # a smaller cell would be hidden by the seam lines around it
_LEAST_WIDTH = 480  # of the image
_LONGEST_SIDE = 6000  # of the image

_HATCHES_PER_SIDE = 4
_SMALLEST_MARK = 30  # pixels; on a huge board a mark is larger than its cell


def cell_size_for(board: Size, wanted: int = USUAL_CELL) -> int:
    """Give the wanted size, but enlarge it for a narrow board and reduce it for a huge one."""
    to_fill_width = ceil(_LEAST_WIDTH / board.cols)
    largest = max(1, _LONGEST_SIDE // max(board.rows, board.cols))
    return min(max(wanted, to_fill_width), largest)


def font_size_for(cell_size: int) -> int:
    """Give the font size that suits a cell."""
    return cell_size // 6


def centre_of(cell: Cell, cell_size: int) -> Point:
    row, col = cell
    return (col + 0.5) * cell_size, (row + 0.5) * cell_size


def towards_side(side: int, cell_size: int) -> Point:
    """Give the step in x and y from a cell's centre to the middle of one of its sides."""
    down, right = STEPS[side]
    return right * cell_size / 2, down * cell_size / 2


def draw_seams(pen: ImageDraw, board: Size, cell_size: int, colour: Colour) -> None:
    if cell_size < _SMALLEST_CELL_WITH_SEAMS:
        return
    width, height = board.cols * cell_size, board.rows * cell_size
    for y in range(cell_size, height, cell_size):
        pen.line([(0, y), (width, y)], fill=colour)
    for x in range(cell_size, width, cell_size):
        pen.line([(x, 0), (x, height)], fill=colour)


def mark_broken(pen: ImageDraw, broken: Sequence[Mismatch], cell_size: int, colour: Colour) -> None:
    """Draw a bar along each mismatched seam. Its white outline shows on any background."""
    for seam in broken:
        # On a board that wraps, a seam's two cells may be far apart, so each cell gets a bar.
        for cell, side_name in zip(seam.cells, seam.sides, strict=True):
            _draw_bar(pen, cell, side_name, cell_size, colour)


def _draw_bar(pen: ImageDraw, cell: Cell, side_name: str, cell_size: int, colour: Colour) -> None:
    centre_x, centre_y = centre_of(cell, cell_size)
    dx, dy = towards_side(SIDE_NAMES.index(side_name), cell_size)
    x, y = centre_x + dx, centre_y + dy
    half_length = cell_size / 2
    half_thickness = max(2, cell_size // 14)  # the bar is a seventh as thick as it is long
    if side_name in ("east", "west"):
        box = (x - half_thickness, y - half_length, x + half_thickness, y + half_length)
    else:
        box = (x - half_length, y - half_thickness, x + half_length, y + half_thickness)
    pen.rectangle(box, fill=colour, outline=palette.WHITE, width=half_thickness // 2 + 1)


def widened(image: Image.Image) -> Image.Image:
    """Pad a narrow image, such as a very tall board's, with white margins on the left and right."""
    if image.width >= _LEAST_WIDTH:
        return image
    page = Image.new("RGB", (_LEAST_WIDTH, image.height), palette.WHITE)
    margin = (_LEAST_WIDTH - image.width) // 2
    page.paste(image, (margin, 0))
    return page


# A board that greedy could not finish. Empty cells are hatched. A ring marks its mistake, and a
# cross its dead end.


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
        draw_symbol(pen, centre_of(mark.cell, cell_size), max(cell_size, _SMALLEST_MARK))


def with_labels(image: Image.Image, marks: Sequence[Mark]) -> Image.Image:
    """Add a legend for the marks below the image, if there are any marks."""
    if not marks:
        return image
    return with_legend(image, [LegendEntry(mark.label, _SYMBOLS[mark.what]) for mark in marks])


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
