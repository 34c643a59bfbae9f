"""Add a legend below an image, to say what the image's symbols mean."""

from collections.abc import Callable, Sequence
from textwrap import wrap
from typing import NamedTuple

from PIL import Image, ImageFont
from PIL.ImageDraw import ImageDraw

from csp.draw import palette

Point = tuple[float, float]  # x and y in the image


# The font grows with the picture, so that it can be read when the whole picture is in view.
_FONTS_ACROSS = 32  # the picture's width divided by the font size
_LARGEST_FONT = 64  # pixels
_CHARACTERS_PER_LINE = 56  # this many fit across the picture, even beside a symbol

# These are multiples of the font size.
_LINE_HEIGHT = 1.5
_SYMBOL_WIDTH = 3.5
_MARGIN = 0.75

Symbol = Callable[[ImageDraw, Point, float], None]  # draws a symbol, given (pen, centre, height)


class LegendEntry(NamedTuple):
    """A symbol with its meaning, or a remark that has no symbol."""

    text: str
    symbol: Symbol | None = None


def with_legend(picture: Image.Image, entries: Sequence[LegendEntry]) -> Image.Image:
    """Give a taller image, with the entries below the picture."""
    font_size = min(picture.width // _FONTS_ACROSS, _LARGEST_FONT)
    font = ImageFont.load_default(font_size)
    line_height = _LINE_HEIGHT * font_size
    margin = _MARGIN * font_size
    lines = _wrapped(entries)

    height = round(picture.height + len(lines) * line_height + 2 * margin)
    page = Image.new("RGB", (picture.width, height), palette.WHITE)
    page.paste(picture)
    pen = ImageDraw(page)
    for number, line in enumerate(lines):
        x = margin
        y = picture.height + margin + (number + 0.5) * line_height
        if line.symbol:
            room = _SYMBOL_WIDTH * font_size
            line.symbol(pen, (x + room / 2, y), line_height)
            x += room
        pen.text((x, y), line.text, fill=palette.BLACK, font=font, anchor="lm")
    return page


def _wrapped(entries: Sequence[LegendEntry]) -> list[LegendEntry]:
    """Break each long entry into one entry a line. Only the first line keeps the symbol."""
    lines = []
    for entry in entries:
        first, *rest = wrap(entry.text, _CHARACTERS_PER_LINE)
        lines.append(LegendEntry(first, entry.symbol))
        lines += [LegendEntry(text) for text in rest]
    return lines
