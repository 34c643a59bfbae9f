"""`csp possible`."""

from typing import Any

import click

from csp.api import run_possible
from csp.cli import flags as shared
from csp.cli.command import Command
from csp.result.tallies import Possible


@click.command()
@click.argument("file", type=shared.PATH)
@shared.solving("cpsat", "search")
def possible(file: str, **flags: Any) -> int:
    """Tell which tiles can lie in each cell.

    \b
    Examples:
      csp generate jigsaw --size 3x3 | csp possible -
      csp generate pieces --size 5x5 --colours 7 | csp possible -
    """
    command = Command(flags)
    report = command.attempt(Possible, file, run_possible)
    lines = command.with_stats(report)
    return command.deliver(report, lines)
