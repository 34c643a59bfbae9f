"""`csp verify`."""

from typing import Any

import click

from csp.api import as_jigsaw
from csp.cli import flags as shared
from csp.cli.jobs import attempt, deliver
from csp.cli.wording import verdict_lines
from csp.jigsaw.formats.layouts import read_layout
from csp.jigsaw.judging import Verdict, judge
from csp.options import Options
from csp.reading import Puzzle
from csp.text import from_file
from csp.watch import Watch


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
        return judge(as_jigsaw(puzzle, "verify"), read_layout(from_file(layout)), options)

    verdict = attempt(Verdict, file, flags, work)
    return deliver(verdict, flags["as_json"], lambda: list(verdict_lines(verdict)))
