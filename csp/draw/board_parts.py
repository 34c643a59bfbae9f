"""Drawing helpers that `sea` and `mosaic` share: the scale, the seams and the margin.

All lengths are in pixels of the image. `cell_size` is the width of one cell of the board.
"""

from collections.abc import Sequence
from math import ceil

from PIL import Image
from PIL.ImageDraw import ImageDraw

from csp.base.grid import SIDE_NAMES, STEPS, Cell, Mismatch, Size
from csp.draw import palette
from csp.draw.palette import Colour

Point = tuple[float, float]  # x and y in the image

USUAL_CELL = 72
SMALLEST_LABELLED_CELL = 30  # a smaller cell has no room for text
_SMALLEST_CELL_WITH_SEAMS = 4  # a smaller cell would be hidden by the seam lines around it
_LEAST_WIDTH = 480  # of the image
_LONGEST_SIDE = 6000  # of the image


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
