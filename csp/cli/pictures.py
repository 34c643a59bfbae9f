"""Carry out `--show` and `--image`: hand a result's scene to `csp.draw`, and output the drawing."""

import os
import sys
from shutil import get_terminal_size
from typing import TextIO

import click

from csp.base.scenes import Mosaic, Paper, Scene
from csp.base.signals import uninterrupted
from csp.cli.console import complain, is_terminal
from csp.cli.files import write_whole
from csp.draw import terminal


def console_for(stream: TextIO) -> terminal.Console:
    """Find out what a stream can display. A pipe's width is unlimited, unless COLUMNS is set."""
    has_width = is_terminal(stream) or "COLUMNS" in os.environ
    return terminal.Console(
        width=get_terminal_size().columns if has_width else sys.maxsize,
        colour=is_terminal(stream) and not os.environ.get("NO_COLOR"),
        blocks=_can_encode(terminal.BLOCKS, stream),
    )


def _can_encode(text: str, stream: TextIO) -> bool:
    try:
        text.encode(getattr(stream, "encoding", None) or "ascii")
    except (UnicodeError, LookupError):
        return False
    return True


def show(scene: Scene | None, to_stderr: bool) -> None:
    """Draw a scene as text. Set `to_stderr` when stdout is reserved for machine-readable output."""
    if scene is None:
        return
    console = console_for(sys.stderr if to_stderr else sys.stdout)
    lines = terminal.show(scene, console)
    if isinstance(scene, Mosaic):
        lines += ["", *terminal.layout_grid(scene.layout, console, scene.empty, scene.marks)]
    click.echo("\n".join(["", *lines]), err=to_stderr, color=console.colour)


def write_image(scene: Scene | None, name: str) -> None:
    if scene is None:
        say_not_written(name, "there is no layout to draw")
        return
    with uninterrupted():
        from csp.draw.images import gif, png  # a lazy import of Pillow

    if isinstance(scene, Paper) and name.lower().endswith(".gif"):
        write_whole(name, gif(scene))
    else:
        write_whole(name, png(scene))


def say_not_written(name: str, why: str) -> None:
    """Warn that a file was not written, and that any file of that name is therefore stale."""
    older = "; the file of that name is an older one" if os.path.isfile(name) else ""
    complain(f"warning: {name} was not written, because {why}{older}")
