"""`csp count`."""

from functools import partial
from typing import Any

import click

from csp.api import run_count
from csp.cli import flags as shared
from csp.cli.command import Command
from csp.result.tallies import Count


@click.command()
@click.argument("file", type=shared.PATH)
@click.option("--limit", type=int, metavar="N", help="Stop at N layouts.")
@click.option("--list", "listed", is_flag=True, help="Give the layouts too.")
@shared.solving("cpsat", "search")
def count(file: str, limit: int | None, listed: bool, **flags: Any) -> int:
    """Count the layouts that obey the rules.

    Total counts every layout; distinct counts those that differ by more than turning or flipping
    the board.

    \b
    Examples:
      csp generate jigsaw | csp count -
      csp generate pieces --size 5x5 --colours 7 | csp count - --limit 2 --list
    """
    command = Command(flags)
    report = command.attempt(Count, file, partial(run_count, limit=limit, layouts=listed))
    return command.deliver(report, command.with_stats(report))
