"""`csp rules`."""

import click

from csp.base.lazy import load
from csp.cli import flags as shared
from csp.cli.console import say, table


@click.command()
@shared.load
def rules(loaded: tuple[str, ...]) -> None:
    """List the forms that a rule can take.

    \b
    Examples:
      csp rules
      csp rules --load inputs/experiments/same_row.py
    """
    shared.run_files(loaded)
    say(table(list(load("csp.jigsaw.rules.syntax:meanings")().items())))
