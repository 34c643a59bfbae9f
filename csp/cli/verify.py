"""`csp verify`."""

from typing import Any

import click

from csp.api import run_verify
from csp.base.lazy import load
from csp.base.text import from_file
from csp.base.watch import Watch
from csp.cli import flags as shared
from csp.cli.jobs import Command, deliver
from csp.cli.wording import verdict_lines
from csp.options import Options
from csp.reading import Puzzle
from csp.result import Verdict

_READER = "csp.jigsaw.formats.layouts:read_layout"


@click.command()
@click.argument("file", type=shared.PATH)
@click.argument("layout", type=shared.PATH)
@shared.as_json
@shared.problem
def verify(file: str, layout: str, **flags: Any) -> int:
    """Check a layout, and name each broken seam or rule.

    LAYOUT is any JSON object with a "layout" key, such as solve --json prints.

    \b
    Examples:
      csp solve inputs/jigsaw.txt --json > layout.json
      csp verify inputs/jigsaw.txt layout.json --rule "rim unmatched"
    """

    def work(puzzle: Puzzle, options: Options, watch: Watch) -> Verdict:
        return run_verify(puzzle, options, watch, load(_READER)(from_file(layout)))

    verdict = Command(flags).attempt(Verdict, file, work)
    return deliver(verdict, flags["as_json"], verdict_lines(verdict))
