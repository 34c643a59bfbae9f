"""Draw a sheet of dots. It is scaled to a frame of fixed size, however far apart the dots are."""

from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image, ImageFont, ImageOps
from PIL.ImageDraw import ImageDraw

from csp.base.errors import plural
from csp.base.scenes import Dot, Paper, Stage
from csp.draw import palette

# These are in pixels.
_WIDTH, _HEIGHT = 840, 560
_MARGIN = 20
_CAPTION_HEIGHT = 28
_CAPTION_FONT = 18
_SMALLEST_DOT = 3
_LARGEST_DOT = 60

_GIF_COLOURS = 32


class _Viewport(NamedTuple):
    """How the sheet's coordinates map to the pixels of the frame."""

    least_x: int  # the smallest coordinates in view, on the sheet
    least_y: int
    left: float  # the pixel at which `least_x` starts
    top: float  # the pixel at which `least_y` starts
    scale: float  # pixels per unit of the sheet

    def corner_of(self, dot: Dot) -> tuple[int, int]:
        """Give the top left pixel of a dot."""
        x, y = dot
        left = self.left + (x - self.least_x) * self.scale
        top = self.top + (y - self.least_y) * self.scale
        return int(left), int(top)

    def ends_of_fold(self, axis: str, at: int) -> list[tuple[float, float]]:
        """Give the two end points of a fold's line, which runs across the whole frame."""
        if axis == "x":
            x = self.left + (at - self.least_x + 0.5) * self.scale
            return [(x, _CAPTION_HEIGHT + _MARGIN / 2), (x, _HEIGHT)]
        y = self.top + (at - self.least_y + 0.5) * self.scale
        return [(0, y), (_WIDTH, y)]


def draw_paper(paper: Paper) -> Image.Image:
    """Draw the folded sheet, in an image that is only as tall as it needs to be."""
    image = _frame(Stage(paper.dots, fold=None), caption="")
    inked = ImageOps.invert(image).getbbox()  # inverted, since getbbox ignores black
    if inked is None:
        return image
    _, top, _, bottom = inked
    return image.crop((0, top - _MARGIN, _WIDTH, bottom + _MARGIN))


def draw_folding(paper: Paper) -> Iterator[Image.Image]:
    """Yield a frame before each fold, and one after the last."""
    for folds_done, stage in enumerate(paper.stages()):
        caption = f"{plural(len(stage.dots), 'dot')} after {plural(folds_done, 'fold')}"
        if stage.fold:
            axis, at = stage.fold
            caption += f"; next: fold along {axis}={at}"
        yield _frame(stage, caption).quantize(_GIF_COLOURS)


def _frame(stage: Stage, caption: str) -> Image.Image:
    """Draw the dots, the line of the next fold, and a caption above them."""
    viewport = _viewport_for(stage)
    image = Image.new("RGB", (_WIDTH, _HEIGHT), palette.WHITE)
    pen = ImageDraw(image)

    # On a large sheet many dots share a pixel, and the set draws them once.
    corners = {viewport.corner_of(dot) for dot in stage.dots}
    reach = max(viewport.scale, _SMALLEST_DOT) - 1  # from a dot's first pixel to its last
    for left, top in corners:
        pen.rectangle((left, top, left + reach, top + reach), fill=palette.BLUE)

    if stage.fold:
        axis, at = stage.fold
        pen.line(viewport.ends_of_fold(axis, at), fill=palette.VERMILION, width=2)

    font = ImageFont.load_default(_CAPTION_FONT)
    pen.text((_MARGIN, _MARGIN / 2), caption, fill=palette.BLACK, font=font)
    return image


def _viewport_for(stage: Stage) -> _Viewport:
    """Fit the dots and the coming fold into the middle of the space below the caption."""
    xs = [x for x, _ in stage.dots]
    ys = [y for _, y in stage.dots]
    match stage.fold:
        case ("x", at):
            xs.append(at)
        case ("y", at):
            ys.append(at)
    cols = max(xs) - min(xs) + 1
    rows = max(ys) - min(ys) + 1

    room_across = _WIDTH - 2 * _MARGIN
    room_down = _HEIGHT - 2 * _MARGIN - _CAPTION_HEIGHT
    scale = min(room_across / cols, room_down / rows, _LARGEST_DOT)
    # A whole-number scale spaces the dots evenly, but rounding a small one would lose much room.
    if scale > 2:
        scale = int(scale)
    left = (_WIDTH - cols * scale) / 2
    top = (_HEIGHT + _CAPTION_HEIGHT - rows * scale) / 2
    return _Viewport(min(xs), min(ys), left, top, scale)
