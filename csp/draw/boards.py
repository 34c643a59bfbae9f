"""Draw a laid board: a sea with its monsters, or a mosaic of pieces."""

from collections.abc import Sequence
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from csp.base.grid import SIDE_NAMES, STEPS, Mismatch, Size, by_cell, size_of
from csp.base.scenes import Mosaic, Sea
from csp.draw import palette

LEAST_WIDTH = 480
CELL = 72  # pixels, where the board is small enough
LONGEST = 6000  # pixels along a side, unless the sea itself has more
SHORT_NAME = 2  # characters, which fit upright in any quarter of a piece
LEAST_LABELLED = 30  # the smallest cell that has room for writing


def draw_sea(sea: Sea) -> Image.Image:
    board, (height, width) = size_of(sea.layout), size_of(sea.picture)
    pixels = Image.frombytes("P", (width, height), "".join(sea.picture).encode())
    for row, col in sea.monster_pixels():
        pixels.putpixel((col, row), ord("O"))
    colours = {".": palette.WATER, "#": palette.WAVE, "O": palette.MONSTER}
    pixels.putpalette([part for code in range(128) for part in colours.get(chr(code), (0, 0, 0))])

    inner = width // board.cols
    cell = inner * -(-_cell_size(board) // inner)
    size = cell * board.cols, cell * board.rows
    image = pixels.resize(size, Image.Resampling.NEAREST).convert("RGB")
    pen = ImageDraw.Draw(image)
    _rule_seams(pen, board, cell, palette.GREY)
    _mark(pen, sea.broken, cell, palette.BROKEN)  # under the ids
    font = ImageFont.load_default(min(max(cell // 6, 10), 18))
    labelled = {x: each for x, each in by_cell(sea.layout).items() if x not in sea.empty}
    for (row, col), placement in labelled.items() if cell >= LEAST_LABELLED else ():
        corner = col * cell + 3, row * cell + 2
        pen.text(
            corner,
            str(placement.tile),
            palette.WHITE,
            font,
            stroke_width=2,
            stroke_fill=palette.WATER,
        )
    return _widened(image)


def draw_mosaic(mosaic: Mosaic) -> Image.Image:
    board = size_of(mosaic.layout)
    names = {label: _drawable(name) or str(label) for label, name in mosaic.names.items()}
    longest = max(map(len, names.values()))
    cell = _cell_size(board, least=CELL if longest <= SHORT_NAME else 2 * CELL)
    image = Image.new("RGB", (cell * board.cols, cell * board.rows), palette.WHITE)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(max(cell // 6, 8))
    for (row, col), colours in by_cell(mosaic.colours).items():
        if (row, col) in mosaic.empty:
            continue
        x, y = centre = (col + 0.5) * cell, (row + 0.5) * cell
        for number, (down, right) in zip(colours, STEPS, strict=True):
            paint, dx, dy = palette.piece_colour(number), right * cell / 2, down * cell / 2
            ends = (x + dx - dy, y + dy - dx), (x + dx + dy, y + dy + dx)
            pen.polygon([centre, *ends], paint, outline=palette.BLACK)
            if cell >= LEAST_LABELLED:
                name = _lettering(names[number], cell, longest, sideways=bool(right))
                corner = round(x + 0.7 * dx - name.width / 2), round(y + 0.7 * dy - name.height / 2)
                image.paste(palette.ink_on(paint), corner, name)
        if cell >= LEAST_LABELLED:
            pen.circle(centre, cell / 6, palette.WHITE, palette.BLACK)
            pen.text(centre, str(mosaic.layout[row][col].tile), palette.BLACK, font, "mm")
    _rule_seams(pen, board, cell, palette.BLACK)
    _mark(pen, mosaic.broken, cell, palette.BLACK)
    return _widened(image)


def _drawable(name: str) -> str | None:
    """The name, unless the font draws one of its characters as the box for those it lacks."""
    font = ImageFont.load_default(20)
    box = bytes(font.getmask("\uffff"))
    is_whole = all(char == " " or bytes(font.getmask(char)) != box for char in name)
    return name if is_whole and name.isprintable() else None


@lru_cache(maxsize=256)
def _lettering(name: str, cell: int, longest: int, sideways: bool) -> Image.Image:
    """A colour's name as a mask. Long names are smaller, and run along their side."""
    mask = Image.new("L", (cell, cell))
    font = ImageFont.load_default(max(min(cell // 6, int(0.8 * cell / longest)), 8))
    ImageDraw.Draw(mask).text((cell / 2, cell / 2), name, 255, font, "mm")
    return mask.rotate(90) if sideways and longest > SHORT_NAME else mask


def _cell_size(board: Size, least: int = CELL) -> int:
    return max(1, min(max(least, -(-LEAST_WIDTH // board.cols)), LONGEST // max(board)))


def _rule_seams(pen: ImageDraw.ImageDraw, board: Size, cell: int, colour: palette.Colour) -> None:
    if cell < 4:
        return
    for row in range(1, board.rows):
        pen.line([(0, row * cell), (board.cols * cell, row * cell)], colour)
    for col in range(1, board.cols):
        pen.line([(col * cell, 0), (col * cell, board.rows * cell)], colour)


def _mark(
    pen: ImageDraw.ImageDraw, broken: Sequence[Mismatch], cell: int, colour: palette.Colour
) -> None:
    """A bar with a white outline, which shows by its shape as well as its colour."""
    thick, long = max(2, cell // 14), cell / 2
    for seam in broken:
        for (row, col), side in zip(seam.cells, seam.sides, strict=True):
            down, right = STEPS[SIDE_NAMES.index(side)]
            x, y = (col + 0.5 + right / 2) * cell, (row + 0.5 + down / 2) * cell
            dx, dy = (thick, long) if right else (long, thick)
            pen.rectangle((x - dx, y - dy, x + dx, y + dy), colour, palette.WHITE, thick // 2 + 1)


def _widened(image: Image.Image) -> Image.Image:
    """A very tall board gets a margin."""
    if image.width >= LEAST_WIDTH:
        return image
    page = Image.new("RGB", (LEAST_WIDTH, image.height), palette.WHITE)
    page.paste(image, ((LEAST_WIDTH - image.width) // 2, 0))
    return page
