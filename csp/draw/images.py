"""Render a scene (see `csp.base.scenes`) as a PNG or GIF file, or as HTML for a notebook."""

import html
from base64 import b64encode
from io import BytesIO

from csp.base.scenes import Mosaic, Network, Paper, Scene, Sea
from csp.draw.mosaic import draw_mosaic
from csp.draw.network import draw_network
from csp.draw.paper import draw_folding, draw_paper
from csp.draw.sea import draw_sea

_FRAME_MILLISECONDS = 700
_LAST_FRAME_MILLISECONDS = 3500
_LOOP_FOREVER = 0


def png(scene: Scene | Network) -> bytes:
    match scene:
        case Sea():
            image = draw_sea(scene)
        case Mosaic():
            image = draw_mosaic(scene)
        case Paper():
            image = draw_paper(scene)
        case Network():
            image = draw_network(scene)
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def gif(paper: Paper) -> bytes:
    """Animate the sheet fold by fold, and pause on the last frame."""
    first, *rest = draw_folding(paper)
    durations = [_FRAME_MILLISECONDS] * len(rest) + [_LAST_FRAME_MILLISECONDS]
    file = BytesIO()
    first.save(
        file, "GIF", save_all=True, append_images=rest, duration=durations, loop=_LOOP_FOREVER
    )
    return file.getvalue()


def web_page(text: str, scene: Scene | None) -> str:
    """HTML that shows some text, with the scene below it."""
    page = f"<pre>{html.escape(text)}</pre>"
    if scene is not None:
        page += f'<img src="data:image/png;base64,{b64encode(png(scene)).decode()}">'
    return page
