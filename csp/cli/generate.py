"""`csp generate`."""

from typing import Any

import click

from csp import generate as generators
from csp.cli import flags as shared
from csp.cli.console import complain, say_json
from csp.cli.files import check_output, write_whole


def _checked_output(context: click.Context, _: click.Parameter, name: str) -> str:
    """Refuse an unwritable file before any work is done. Shell completion skips the check."""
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
@click.option(
    "--ambiguous", is_flag=True, help="Several layouts; the planted one has most monsters."
)
@_seed
@_output
@shared.as_json
def jigsaw(output: str, as_json: bool, **choices: Any) -> None:
    """Pixel tiles with sea monsters.

    \b
    Examples:
      csp generate jigsaw --seed 7 -o big.txt
      csp generate jigsaw --tile-size 8 --edges repeated
      csp generate jigsaw --damage 5
    """
    case = generators.jigsaw(**choices)
    answers = [f"Part 1: {case.part1}", f"Part 2: {case.part2}", f"Monsters: {case.monsters}"]
    _write(case, output, as_json, answers)


@generate.command()
@click.option("--text", metavar="WORD", default="HELLO", help="The letters to spell.")
@click.option("--folds", type=int, default=12, help="How many folds.")
@click.option("--dots", type=int, help="Default: 112 a letter, as in real inputs.")
@_seed
@_output
@shared.as_json
def fold(output: str, as_json: bool, **choices: Any) -> None:
    """A sheet of dots that folds into a word.

    \b
    Examples:
      csp generate fold --text FJAHJGAH
      csp generate fold --text BIG --folds 24 --dots 100000 -o big.txt
    """
    case = generators.fold(**choices)
    _write(case, output, as_json, [f"Part 1: {case.part1}", f"Part 2: {case.part2}"])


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
@shared.as_json
def pieces(output: str, as_json: bool, **choices: Any) -> None:
    """A solvable set of coloured pieces.

    \b
    Examples:
      csp generate pieces --size 10x10 --colours 24
      csp generate pieces --size 16x16 --colours 48 --frame-colours 4 -o big.txt
    """
    case = generators.pieces(**choices)
    rows = (" ".join(map(str, row)) for row in case.layout or ())
    _write(case, output, as_json, [f"Part 1: {case.part1}", "Layout:", *rows])


def _write(case: generators.Case, output: str, as_json: bool, answers: list[str]) -> None:
    """Write the puzzle to its file or to stdout, and its answers to stderr. JSON holds both."""
    if output != "-":
        write_whole(output, case.text.encode())
    if as_json:
        say_json(case.to_dict())
        return
    if output == "-":  # as bytes, so that Windows does not translate the newlines
        click.echo(case.text.encode(), nl=False)
    for line in answers:
        complain(line)  # prints on stderr
