"""`--show` and `--image`."""

import os
import sys

import click

from csp.base.scenes import Mosaic, Paper, Scene
from csp.cli.console import is_terminal, screen_width
from csp.cli.files import write_whole
from csp.draw import terminal


def console_for(stream: object, plain: bool = False) -> terminal.Console:
    """A pipe has no width, unless COLUMNS gives it one."""
    has_width = is_terminal(stream) or "COLUMNS" in os.environ
    try:
        blocks = bool(terminal.BLOCKS.encode(getattr(stream, "encoding", None) or "ascii"))
    except (UnicodeError, LookupError):
        blocks = False
    return terminal.Console(
        width=screen_width() if has_width else sys.maxsize,
        colour=is_terminal(stream) and not plain and not os.environ.get("NO_COLOR"),
        blocks=blocks,
    )


def draw(scene: Scene | None, show: bool, image: str | None, aside: bool) -> None:
    """`aside` draws on standard error, where standard output is for a script to read."""
    if scene and show:
        console = console_for(sys.stderr if aside else sys.stdout)
        lines = terminal.show(scene, console)
        if isinstance(scene, Mosaic):
            lines += ["", *terminal.layout_grid(scene.layout, console, scene.empty)]
        click.echo("\n".join(["", *lines]), err=aside, color=console.colour)
    if scene and image:
        from csp.draw.images import gif, png

        is_gif = image.lower().endswith(".gif")
        write_whole(image, gif(scene) if is_gif and isinstance(scene, Paper) else png(scene))


def show_if_it_fits(mosaic: Mosaic) -> None:
    lines = terminal.show(mosaic, terminal.Console(sys.maxsize, colour=False, blocks=False))
    if max(map(len, lines)) <= screen_width():
        click.echo("\n".join(["", *lines]))
    else:
        click.echo("The board is wider than the screen; --show draws it.")
