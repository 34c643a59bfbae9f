"""`csp solve`."""

from dataclasses import replace
from functools import partial
from typing import Any

import click

from csp.base.errors import InputError
from csp.base.watch import Watch
from csp.cli import flags as shared
from csp.cli import pictures
from csp.cli.command import Command
from csp.cli.console import complain
from csp.cli.files import check_image
from csp.cli.stats import stats_lines
from csp.fold.solve import solve as solve_sheet
from csp.options import SOLVERS, Options
from csp.reading import Puzzle
from csp.result import Result


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=shared.PATH)
@click.option("--part", type=click.Choice(["1", "2"]), help="Print that answer alone.")
@shared.show
@shared.image
@click.option(
    "--best", is_flag=True, help="Allow mismatched seams, as few as can be. Stops after 60 s."
)
@click.option(
    "--mine",
    metavar="ANSWER",
    multiple=True,
    help="Is your answer right, or how far off? Repeatable.",
)
@shared.file_option("--start", metavar="LAYOUT", help="A hint. --best never gives worse than it.")
@click.option("--folds", type=int, metavar="N", help="Stop after N folds.")
@shared.solving(*SOLVERS, "direct")
def solve(files: tuple[str, ...], **flags: Any) -> int:
    """Solve puzzles, and cross-check the answers.

    The kind of puzzle is told from the content. A FILE of - is standard input.

    \b
    Examples:
      csp generate jigsaw -o sample-tiles.txt
      csp solve sample-tiles.txt --show --image sea.png
      csp generate fold --text HELLO | csp solve - --part 2
      csp generate jigsaw --size 6x6 --damage 3 | csp solve - --best
    """
    if flags["part"] and flags["as_json"]:
        raise click.UsageError("--part prints one bare answer, so it cannot go with --json")
    if flags["image"] is not None and len(files) > 1:
        raise click.UsageError("--image draws one puzzle, so give one FILE")
    command = Command(flags)
    status = 0
    for index, file in enumerate(files):
        result = command.attempt(Result, file, partial(_solved, file, flags))
        if flags["part"]:
            file_status = _deliver_part(command, result)
        else:
            lines = [*_heading(files, index), *_lines(result, flags)]
            file_status = command.deliver(result, lines)
        _draw(result, flags)
        status = max(status, file_status)
        if result.status == "interrupted":
            break
    return status


def _solved(
    file: str, flags: shared.Flags, puzzle: Puzzle, options: Options, watch: Watch
) -> Result:
    """Solve one puzzle, and mark any answers that the user gave with `--mine`."""
    if flags["part"] == "2" and puzzle.kind == "pieces":
        raise InputError("coloured pieces have no picture, and so no part 2", file)
    if flags["image"] is not None:
        endings = (".png", ".gif") if puzzle.kind == "fold" else (".png",)
        check_image(flags["image"], endings, [file, *shared.inputs_of(flags)])
    if puzzle.kind == "fold" and not flags["mine"]:
        return solve_sheet(puzzle, options, watch)
    # These imports are lazy, since loading the jigsaw code would slow a fold's start by a third.
    with watch.importing():
        from csp.api import run_solve
    result = run_solve(puzzle, options, watch)
    if not flags["mine"]:
        return result
    with watch.importing():
        from csp.marking.marker import Marker, with_mine
    parts = (int(flags["part"]),) if flags["part"] else (1, 2)
    try:
        name = "FILE" if file == "-" else file  # standard input cannot be read a second time
        return with_mine(Marker(puzzle, options, result, watch), flags["mine"], parts, name)
    except KeyboardInterrupt:
        return replace(result, status="interrupted")


def _heading(files: tuple[str, ...], index: int) -> list[str]:
    """With several files, head each result with its file's name, and put a blank line between."""
    if len(files) == 1:
        return []
    return [files[0]] if index == 0 else ["", files[index]]


def _lines(result: Result, flags: shared.Flags) -> list[str]:
    lines = list(result.answer_lines())
    if flags["stats"]:
        lines += stats_lines(result)
    if not flags["show"]:  # --show draws the pieces itself
        lines += result.pieces_lines()
    return lines


def _deliver_part(command: Command, result: Result) -> int:
    """For `--part`: print the bare answer on stdout, and everything else on stderr."""
    status = command.deliver(result, _bare_answer(result, command.flags["part"]))
    if result.error is None:
        remarks = [*result.outcome_lines(), *result.mine_lines()]
        if command.flags["stats"]:
            remarks += stats_lines(result)
        for remark in remarks:
            complain(f"{result.file}: {remark}")
    return status


def _bare_answer(result: Result, part: str) -> list[str]:
    if not result.has_answers:
        return []
    if part == "1":
        return [str(result.part1)]
    if result.part2 is not None:
        return [str(result.part2)]
    # A fold's letters could not be read, so give its picture, or the reason that it has no picture.
    return result.picture or result.reasons


def _draw(result: Result, flags: shared.Flags) -> None:
    if result.status == "error":
        return
    # A disputed layout is not drawn, but a weak model's false solution is, to show its faults.
    is_disputed = result.status == "disagreement" and not result.model_is_too_weak
    scene = None if is_disputed else result.scene
    if flags["show"]:
        pictures.show(scene, to_stderr=bool(flags["part"] or flags["as_json"]))
    if flags["image"] is None:
        return
    if result.status == "interrupted":
        pictures.say_not_written(flags["image"], "the solve was interrupted")
    else:
        pictures.write_image(scene, flags["image"])
