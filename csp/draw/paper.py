"""Draw a sheet of dots, at any scale: the sheet itself is never allocated."""

from collections.abc import Iterator

from PIL import Image, ImageDraw, ImageFont, ImageOps

from csp.base.errors import plural
from csp.base.scenes import Paper, Stage
from csp.draw import palette

WIDTH, HEIGHT, MARGIN, CAPTION = 840, 560, 20, 28
LARGEST_DOT = 60


def draw_paper(paper: Paper) -> Image.Image:
    """The folded sheet, as tall as it needs to be."""
    image = _frame(Stage(paper.dots, None), "")
    _, top, _, bottom = ImageOps.invert(image).getbbox() or (0, MARGIN, 0, HEIGHT)
    return image.crop((0, top - MARGIN, WIDTH, bottom + MARGIN))


def draw_folding(paper: Paper) -> Iterator[Image.Image]:
    for done, stage in enumerate(paper.stages()):
        coming = f"; next: fold along {stage.fold[0]}={stage.fold[1]}" if stage.fold else ""
        caption = f"{plural(len(stage.dots), 'dot')} after {plural(done, 'fold')}{coming}"
        yield _frame(stage, caption).quantize(32)


def _frame(stage: Stage, caption: str) -> Image.Image:
    xs, ys = [x for x, _ in stage.dots], [y for _, y in stage.dots]
    if stage.fold:
        (xs if stage.fold[0] == "x" else ys).append(stage.fold[1])
    left, top = min(xs), min(ys)
    cols, rows = max(xs) - left + 1, max(ys) - top + 1
    room = WIDTH - 2 * MARGIN, HEIGHT - 2 * MARGIN - CAPTION
    scale = min(room[0] / cols, room[1] / rows, LARGEST_DOT)
    scale = int(scale) if scale > 2 else scale  # whole pixels keep the letters even
    x0, y0 = (WIDTH - cols * scale) / 2, (HEIGHT + CAPTION - rows * scale) / 2

    image = Image.new("RGB", (WIDTH, HEIGHT), palette.WHITE)
    pen, size = ImageDraw.Draw(image), max(scale, 3) - 1
    for x, y in {
        (int(x0 + (x - left) * scale), int(y0 + (y - top) * scale)) for x, y in stage.dots
    }:
        pen.rectangle((x, y, x + size, y + size), palette.BLUE)
    match stage.fold:
        case ("x", at):
            across = x0 + (at - left + 0.5) * scale
            pen.line([(across, CAPTION + MARGIN / 2), (across, HEIGHT)], palette.VERMILION, 2)
        case ("y", at):
            down = y0 + (at - top + 0.5) * scale
            pen.line([(0, down), (WIDTH, down)], palette.VERMILION, 2)
    pen.text((MARGIN, MARGIN / 2), caption, palette.BLACK, ImageFont.load_default(18))
    return image
