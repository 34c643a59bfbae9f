"""A scene as the bytes of a picture file."""

from io import BytesIO

from csp.base.scenes import Mosaic, Paper, Scene, Sea
from csp.draw.boards import draw_mosaic, draw_sea
from csp.draw.paper import draw_folding, draw_paper

FRAME_MILLISECONDS = 700


def png(scene: Scene) -> bytes:
    match scene:
        case Sea():
            image = draw_sea(scene)
        case Mosaic():
            image = draw_mosaic(scene)
        case Paper():
            image = draw_paper(scene)
    image.save(file := BytesIO(), "PNG")
    return file.getvalue()


def gif(paper: Paper) -> bytes:
    """The sheet fold by fold, resting on the last frame."""
    first, *rest = draw_folding(paper)
    durations = [FRAME_MILLISECONDS] * len(rest) + [5 * FRAME_MILLISECONDS]
    file = BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()
