"""The entry point: the `csp` Click group, and the mapping from exceptions to exit statuses."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

import click

from csp.base.errors import InputError, printable
from csp.cli.console import complain
from csp.cli.flags import refuse_repeats

COMMANDS = (
    "solve",
    "count",
    "possible",
    "verify",
    "compare",
    "export",
    "generate",
    "test",
    "rules",
)

# Exit statuses.
BAD_INPUT = 2
INTERRUPTED = 130
CLOSED_PIPE = 141


class _Commands(click.Group):
    """A group that imports its commands lazily: `csp solve` is `csp.cli.solve.solve`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"csp.cli.{cmd_name}"), cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        is_shell_completion = ctx.resilient_parsing
        if command and not is_shell_completion:
            refuse_repeats(command, rest, click.Context(command, ctx, name))
        return name, command, rest

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _our_exit_statuses():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _our_exit_statuses():
            return super().invoke(ctx)


@contextmanager
def _our_exit_statuses() -> Iterator[None]:
    """Give Ctrl-C and a closed pipe their own exit statuses.

    Click would exit with 1 for both, but our status 1 means that no layout exists.
    """
    try:
        yield
    except KeyboardInterrupt:
        raise click.exceptions.Exit(INTERRUPTED) from None
    except BrokenPipeError:
        raise click.exceptions.Exit(CLOSED_PIPE) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="jigsaw-csp", prog_name="csp")
def cli() -> None:
    """Solve jigsaws with CP-SAT and fold sheets of dots, and cross-check both.

    \b
    Examples:
      csp generate fold --text HELLO | csp solve -
      csp generate jigsaw -o sample-tiles.txt
      csp solve sample-tiles.txt
      csp count sample-tiles.txt --rule "rim unmatched"

    \b
    Shell completion (or zsh_source, fish_source):
      eval "$(_CSP_COMPLETE=bash_source csp)"
    """


def run(arguments: list[str] | None = None) -> int:
    """Run the command line and return its exit status.

    If `arguments` is None, Click reads `sys.argv`. Only then does it expand `*` on Windows.
    """
    try:
        status = cli.main(arguments, "csp", standalone_mode=False)
    except click.ClickException as error:
        _show(error)
        return BAD_INPUT
    except click.Abort:
        return INTERRUPTED
    except InputError as error:
        complain(str(error))
        return BAD_INPUT
    except OSError as error:
        complain(f"csp: {error}")
        return BAD_INPUT
    return int(status or 0)


def _show(error: click.ClickException) -> None:
    """Print a usage error. Control characters are escaped, since it may quote an argument."""
    is_help_page = isinstance(error, click.exceptions.NoArgsIsHelpError)
    if not is_help_page:  # the help must keep its line breaks
        error.message = printable(error.message)  # type: ignore[misc]
    with suppress(OSError):  # stderr may be closed
        error.show()
