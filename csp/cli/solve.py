"""`csp solve`."""

from dataclasses import replace
from functools import partial
from typing import Any

import click

from csp.api import run_solve
from csp.base.errors import InputError
from csp.base.scenes import Mosaic
from csp.base.watch import Watch
from csp.cli import flags as shared
from csp.cli.console import complain
from csp.cli.jobs import Command
from csp.cli.wording import mine_lines, outcome_lines, result_lines, second_answer, stats_lines
from csp.options import SOLVERS, Options
from csp.reading import Puzzle
from csp.result import Result


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=shared.PATH)
@click.option("--part", type=click.Choice(["1", "2"]), help="Print that answer alone.")
@shared.show
@shared.image
@shared.switch_off("--no-check", "check", "Skip the cross-check.")
@click.option(
    "--best", is_flag=True, help="Allow mismatched seams, as few as can be. Stops after 60 s."
)
@click.option(
    "--mine",
    metavar="ANSWER",
    multiple=True,
    help="Is it right, or which slip gives it? Repeatable.",
)
@shared.file_option("--start", metavar="LAYOUT", help="A hint. --best never gives worse than it.")
@click.option("--folds", type=int, metavar="N", help="Stop after N folds.")
@shared.solving(*SOLVERS, "direct")
def solve(files: tuple[str, ...], **flags: Any) -> int:
    """Solve puzzles, and cross-check the answers.

    The kind of puzzle is told from the content. A FILE of - is standard input.

    \b
    Examples:
      csp solve inputs/jigsaw.txt inputs/fold.txt
      csp solve inputs/fold.txt --part 2
      csp solve inputs/jigsaw.txt --show --image sea.png
      csp solve inputs/jigsaw-damaged.txt --best
    """
    if flags["part"] and flags["as_json"]:
        raise click.UsageError("--part prints one bare answer, so it cannot go with --json")
    if flags["image"] is not None and len(files) > 1:
        raise click.UsageError("--image draws one puzzle, so give one FILE")
    command, status = Command(flags), 0
    for number, file in enumerate(files):
        result = command.attempt(Result, file, partial(_solved, file, flags))
        heading = [] if len(files) == 1 else ["", file] if number else [file]
        status = max(status, _deliver(command, result, heading))
        if result.status == "interrupted":
            break
    return status


def _solved(
    file: str, flags: shared.Flags, puzzle: Puzzle, options: Options, watch: Watch
) -> Result:
    if flags["part"] == "2" and puzzle.kind == "pieces":
        raise InputError("coloured pieces have no picture, and so no part 2", file)
    if flags["image"] is not None:
        from csp.cli.files import check_image

        endings = (".png", ".gif") if puzzle.kind == "fold" else (".png",)
        check_image(flags["image"], endings, [file, *shared.inputs_of(flags)])
    result = run_solve(puzzle, options, watch)
    if not flags["mine"]:
        return result
    from csp.marking.marker import Marker, with_mine

    parts = (int(flags["part"]),) if flags["part"] else (1, 2)
    try:
        return with_mine(Marker(puzzle, options, result, watch), flags["mine"], parts)
    except KeyboardInterrupt:
        return replace(result, status="interrupted")


def _deliver(command: Command, result: Result, heading: list[str]) -> int:
    flags = command.flags
    is_bare = flags["part"] or flags["as_json"]
    status = command.deliver(result, _lines(result, heading, flags))
    if flags["part"] and result.error is None:
        for line in [
            *outcome_lines(result),
            *mine_lines(result),
            *(stats_lines(result) if flags["stats"] else ()),
        ]:
            complain(f"{result.file}: {line}")
    scene = None if result.status == "disagreement" else result.scene
    image = None if result.status == "interrupted" else flags["image"]
    if isinstance(scene, Mosaic) or flags["show"] or image:
        from csp.cli import pictures  # only now, as it adds a tenth to the time of a fold

        if isinstance(scene, Mosaic) and not (is_bare or flags["show"]):
            pictures.show_if_it_fits(scene)
        pictures.draw(scene, flags["show"], image, aside=bool(is_bare))
    return status


def _lines(result: Result, heading: list[str], flags: shared.Flags) -> list[str]:
    if not flags["part"]:
        return [
            *heading,
            *result_lines(result, flags["folds"] is None),
            *(stats_lines(result) if flags["stats"] else ()),
        ]
    if result.part1 is None or result.status == "disagreement":
        return []
    return [str(result.part1)] if flags["part"] == "1" else second_answer(result)
