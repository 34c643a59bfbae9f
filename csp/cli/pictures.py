"""`--show` and `--image`."""

import os
import sys

import click

from csp.base.errors import InputError
from csp.base.lazy import load
from csp.base.scenes import Mosaic, Scene
from csp.cli.console import is_terminal, screen_width
from csp.cli.files import check_output, write_whole
from csp.draw import terminal
from csp.reading import Puzzle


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
        kind = "gif" if image.lower().endswith(".gif") else "png"
        write_whole(image, load(f"csp.draw.images:{kind}")(scene))


def show_if_it_fits(mosaic: Mosaic) -> None:
    lines = terminal.show(mosaic, terminal.Console(sys.maxsize, colour=False, blocks=False))
    if max(map(len, lines)) <= screen_width():
        click.echo("\n".join(["", *lines]))
    else:
        click.echo("The board is wider than the screen; --show draws it.")


def check_image(name: str, puzzle: Puzzle, inputs: list[str]) -> None:
    check_output(name, inputs)
    endings = (".png", ".gif") if puzzle.kind == "fold" else (".png",)
    if not name.lower().endswith(endings):
        raise InputError(f"the picture's name must end in {' or '.join(endings)}", name)
