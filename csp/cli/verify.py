"""`csp verify`."""

from typing import Any

import click

from csp.api import run_verify
from csp.base.watch import Watch
from csp.cli import flags as shared
from csp.cli import pictures
from csp.cli.command import Command
from csp.cli.files import check_image
from csp.options import Options
from csp.reading import Puzzle, from_file_or_link
from csp.result.verdicts import Verdict


@click.command()
@click.argument("file", type=shared.PATH)
@click.argument("layout", type=shared.PATH, required=False, metavar="[LAYOUT|PICTURE]")
@shared.as_json
@shared.show
@shared.image
@shared.problem
@shared.time_limit
def verify(file: str, layout: str | None, **flags: Any) -> int:
    """Check a layout, or the picture that your program joined, and name each fault.

    LAYOUT is the JSON of a solve, a grid of ids with or without poses, or a board link. If FILE
    is a link, LAYOUT may be left out.

    PICTURE is your joined picture in # and ., any way up, and - reads it from a pipe. We say
    whether your bug is in joining the tiles or in the hunt for monsters. Rows and columns count
    from 0, and gaps do not count.

    \b
    Examples:
      csp generate jigsaw -o sample-tiles.txt
      csp solve sample-tiles.txt --json > sample-layout.json
      csp verify sample-tiles.txt sample-layout.json --rule "rim unmatched"
    """

    def work(puzzle: Puzzle, options: Options, watch: Watch) -> Verdict:
        inputs = [file, *shared.inputs_of(flags)]
        if layout is not None:
            inputs.append(layout)
        if flags["image"] is not None:
            check_image(flags["image"], (".png",), inputs)
        layout_text = None if layout is None else from_file_or_link(layout)
        return run_verify(puzzle, options, watch, layout_text)

    command = Command(flags)
    verdict = command.attempt(Verdict, file, work)
    status = command.deliver(verdict, verdict.lines())
    if flags["show"]:
        pictures.show(verdict.scene, to_stderr=flags["as_json"])
    if flags["image"] is not None and verdict.status != "error":
        pictures.write_image(verdict.scene, flags["image"])
    return status
