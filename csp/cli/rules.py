"""`csp rules`."""

import sys
from contextlib import redirect_stdout

import click

from csp.base.columns import table
from csp.base.usercode import run_file
from csp.cli import flags as shared
from csp.cli.console import say
from csp.jigsaw.rules.syntax import meanings


@click.command()
@shared.load
def rules(load: tuple[str, ...]) -> None:
    """List the forms that a rule can take.

    \b
    Examples:
      csp rules
    """
    with redirect_stdout(sys.stderr):  # keep what a user's file prints out of the table
        for name in load:
            run_file(name)
    say(table(list(meanings().items())))
