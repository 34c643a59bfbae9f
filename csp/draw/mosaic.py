"""Draw a board of coloured pieces as an image.

A piece is four triangles, each showing its colour's name, around a disc with the piece's id.
"""

from functools import lru_cache

from PIL import Image, ImageFont
from PIL.ImageDraw import ImageDraw

from csp.base.grid import EAST, SIDES, WEST, Cell, size_of
from csp.base.scenes import Mosaic
from csp.draw import board_parts, palette
from csp.draw.legend import Point

_SHORT_NAME = 2  # a name of up to this many characters fits unrotated in any triangle
_SMALLEST_FONT = 8
_NAME_OFFSET = 0.7  # a name's position, as a fraction of the way from centre to side
_NAME_ROOM = 0.8  # the fraction of a side's length that a name may fill
_NO_CHARACTER = "\uffff"  # no font has it


def draw_mosaic(mosaic: Mosaic) -> Image.Image:
    board = size_of(mosaic.layout)
    painter = _MosaicPainter(mosaic)
    for cell in board.cells():
        if cell not in mosaic.empty:
            painter.draw_piece(cell)
    board_parts.hatch(painter.image, mosaic.empty, painter.cell_size)
    board_parts.draw_seams(painter.pen, board, painter.cell_size, palette.BLACK)
    board_parts.mark_broken(painter.pen, mosaic.broken, painter.cell_size, palette.BLACK)
    board_parts.draw_marks(painter.pen, mosaic.marks, painter.cell_size)
    return board_parts.with_labels(board_parts.widened(painter.image), mosaic.marks)


class _MosaicPainter:
    """Holds a mosaic's image while it is drawn, with the scale and the colours' names."""

    def __init__(self, mosaic: Mosaic) -> None:
        self.mosaic = mosaic
        # A colour whose name the font cannot write is shown by its number.
        self.names = {
            colour: name if _can_be_written(name) else str(colour)
            for colour, name in mosaic.names.items()
        }
        self.longest_name_length = max(len(name) for name in self.names.values())

        board = size_of(mosaic.layout)
        has_long_names = self.longest_name_length > _SHORT_NAME
        wanted = 2 * board_parts.USUAL_CELL if has_long_names else board_parts.USUAL_CELL
        self.cell_size = board_parts.cell_size_for(board, wanted)
        size = (board.cols * self.cell_size, board.rows * self.cell_size)
        self.image = Image.new("RGB", size, palette.WHITE)
        self.pen = ImageDraw(self.image)
        self.font = _font(board_parts.font_size_for(self.cell_size))

    def draw_piece(self, cell: Cell) -> None:
        row, col = cell
        centre = board_parts.centre_of(cell, self.cell_size)
        has_room_to_write = self.cell_size >= board_parts.SMALLEST_LABELLED_CELL
        for side, colour in zip(SIDES, self.mosaic.colours[row][col], strict=True):
            self._draw_triangle(centre, side, colour)
            if has_room_to_write:
                self._write_name(centre, side, colour)
        if has_room_to_write:
            self._write_id(centre, self.mosaic.layout[row][col].tile)

    def _draw_triangle(self, centre: Point, side: int, colour: int) -> None:
        x, y = centre
        dx, dy = board_parts.towards_side(side, self.cell_size)
        middle_x, middle_y = x + dx, y + dy
        # Swapping dx and dy gives the step from the middle of the side to one of its ends.
        one_end = (middle_x - dy, middle_y - dx)
        other_end = (middle_x + dy, middle_y + dx)
        paint = palette.piece_colour(colour)
        self.pen.polygon([centre, one_end, other_end], fill=paint, outline=palette.BLACK)

    def _write_name(self, centre: Point, side: int, colour: int) -> None:
        x, y = centre
        dx, dy = board_parts.towards_side(side, self.cell_size)
        mask = _lettering(self.names[colour], side, self.cell_size, self.longest_name_length)
        left = round(x + _NAME_OFFSET * dx - mask.width / 2)
        top = round(y + _NAME_OFFSET * dy - mask.height / 2)
        ink = palette.ink_on(palette.piece_colour(colour))
        self.image.paste(ink, (left, top), mask)

    def _write_id(self, centre: Point, id: int) -> None:
        radius = self.cell_size / 6  # the disc is a third as wide as the piece
        self.pen.circle(centre, radius, fill=palette.WHITE, outline=palette.BLACK)
        self.pen.text(centre, str(id), fill=palette.BLACK, font=self.font, anchor="mm")


def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(max(size, _SMALLEST_FONT))


def _can_be_written(name: str) -> bool:
    """Whether the font has every character of a name. A missing one renders as a fallback box."""
    if not name.isprintable():
        return False
    font = ImageFont.load_default(size=20)
    box = bytes(font.getmask(_NO_CHARACTER))
    return all(bytes(font.getmask(char)) != box for char in name if char != " ")


@lru_cache(maxsize=512)
def _lettering(name: str, side: int, cell_size: int, longest_name_length: int) -> Image.Image:
    """Render a name at the centre of a mask.

    The mosaic's longest name decides the font size of all, and whether they run along their sides.
    """
    size_that_fits = int(_NAME_ROOM * cell_size / longest_name_length)
    font = _font(min(board_parts.font_size_for(cell_size), size_that_fits))
    mask = Image.new("L", (cell_size, cell_size))
    middle = (cell_size / 2, cell_size / 2)
    ImageDraw(mask).text(middle, name, fill="white", font=font, anchor="mm")
    if side in (EAST, WEST) and longest_name_length > _SHORT_NAME:
        return mask.rotate(90)
    return mask
