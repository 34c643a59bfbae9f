"""`csp generate`."""

from typing import Any

import click

from csp.base.checks import parse_size
from csp.cli import flags as shared
from csp.cli.console import complain
from csp.cli.files import check_output, write_whole


def _checked_output(context: click.Context, _: click.Parameter, name: str) -> str:
    if name != "-" and not context.resilient_parsing:
        check_output(name)
    return name


_seed = click.option(
    "--seed", type=click.IntRange(0), default=0, help="The same seed gives the same bytes."
)
_output = click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=shared.PATH,
    default="-",
    callback=_checked_output,
    help="Default: standard output.",
)


@click.group(context_settings={"show_default": True})
def generate() -> None:
    """Make a puzzle, and tell its planted answers on standard error.

    \b
    Examples:
      csp generate jigsaw --size 3x5 -o small.txt
      csp generate fold --text HELLO
      csp generate pieces --size 5x5 --colours 7
    """


@generate.command()
@click.option("--size", metavar="ROWSxCOLS", default="12x12", help="The board.")
@click.option("--tile-size", type=int, help="Default: 10, or more if the board needs it.")
@click.option("--monsters", type=int, help="Default: about as dense as in real inputs.")
@click.option(
    "--edges",
    type=click.Choice(["unique", "repeated"]),
    default="unique",
    help="Repeated edges are drawn at random, so narrower tiles repeat more.",
)
@click.option("--repeats", type=int, default=0, help="Give this many seams the edge of another.")
@click.option("--damage", type=int, default=0, help="Spoil a pixel on this many seams.")
@_seed
@_output
def jigsaw(size: str, output: str, **choices: Any) -> None:
    """Pixel tiles with sea monsters.

    \b
    Examples:
      csp generate jigsaw --seed 7 -o big.txt
      csp generate jigsaw --tile-size 8 --edges repeated
      csp generate jigsaw --damage 5
    """
    from csp.jigsaw.formats.tiles import write_tiles
    from csp.jigsaw.generate.tiles import generate_jigsaw

    planted = generate_jigsaw(parse_size(size), **choices)
    answers = [
        f"Part 1: {planted.part1}",
        f"Part 2: {planted.part2}",
        f"Monsters: {planted.monsters}",
    ]
    _write(write_tiles(planted.puzzle), output, answers)


@generate.command()
@click.option("--text", metavar="WORD", default="HELLO", help="The letters to spell.")
@click.option("--folds", type=int, default=12, help="How many folds.")
@click.option("--dots", type=int, help="Default: 112 a letter, as in real inputs.")
@_seed
@_output
def fold(output: str, **choices: Any) -> None:
    """A sheet of dots that folds into a word.

    \b
    Examples:
      csp generate fold --text FJAHJGAH
      csp generate fold --text BIG --folds 24 --dots 100000 -o big.txt
    """
    from csp.fold.generator import generate_sheet

    planted = generate_sheet(**choices)
    _write(str(planted.puzzle), output, [f"Part 1: {planted.part1}", f"Part 2: {planted.part2}"])


@generate.command()
@click.option("--size", metavar="ROWSxCOLS", default="6x6", help="The board.")
@click.option(
    "--colours", "--colors", type=int, default=8, help="How many, apart from the rim's 0."
)
@click.option(
    "--frame-colours",
    "--frame-colors",
    type=int,
    help="How many of them are kept for seams between outer pieces. Default: a third, at most 4.",
)
@_seed
@_output
def pieces(size: str, output: str, **choices: Any) -> None:
    """A solvable set of coloured pieces.

    \b
    Examples:
      csp generate pieces --size 10x10 --colours 24
      csp generate pieces --size 16x16 --colours 48 --frame-colours 4 -o big.txt
    """
    from csp.jigsaw.formats.pieces import write_list
    from csp.jigsaw.generate.pieces import generate_pieces

    planted = generate_pieces(parse_size(size), **choices)
    rows = (" ".join(map(str, row)) for row in planted.layout)
    _write(write_list(planted.puzzle), output, [f"Part 1: {planted.part1}", "Layout:", *rows])


def _write(text: str, output: str, answers: list[str]) -> None:
    if output == "-":
        click.echo(text.encode(), nl=False)  # as bytes, so that they are the same on every system
    else:
        write_whole(output, text.encode())
    for line in answers:
        complain(line)
