"""The flags that commands share, and their way into `Options`."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any, TypeVar

import click

from csp.base.errors import InputError, excerpt, printable
from csp.base.text import from_file, from_string
from csp.base.usercode import run_file
from csp.jigsaw.solvers.table import ENCODINGS, SOLVERS
from csp.options import Options, checked
from csp.reading import from_file_or_link

F = TypeVar("F", bound=Callable[..., Any])
Flags = dict[str, Any]

# Paths are checked when they are opened, so that one bad file does not stop the others.
PATH = click.Path(readable=False)
_FILE_FLAGS = ("pattern", "constraints", "pins", "start")


def _together(*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


load = click.option(
    "--load",
    "loaded",
    metavar="FILE.py",
    type=PATH,
    multiple=True,
    help="Run this Python file first, so that its rules can be typed. Repeatable.",
)


def problem(command: F) -> F:
    return _together(
        click.option(
            "--size", metavar="ROWSxCOLS", help="The board. Fewer cells than tiles leaves spares."
        ),
        click.option(
            "--rule",
            "rule_lines",
            metavar="TEXT",
            multiple=True,
            help="A rule, such as 'corner 1951'. Repeatable.",
        ),
        click.option(
            "--rules",
            "rule_files",
            metavar="FILE",
            type=PATH,
            multiple=True,
            help="A file of rules, one a line.",
        ),
        click.option(
            "--pins", metavar="LAYOUT", type=PATH, help="Every tile that this layout places stays."
        ),
        load,
        click.option(
            "--pattern", metavar="FILE", type=PATH, help="Hunt this shape, not the sea monster."
        ),
        click.option(
            "--no-default-rules",
            "default_rules",
            flag_value=False,
            default=True,
            help="Drop the rules that a piece format brings.",
        ),
        click.option(
            "--sides", metavar="NESW", help="The order in which a piece file lists sides."
        ),
    )(command)


def model(command: F) -> F:
    return _together(
        click.option(
            "--constraints",
            metavar="FILE.py",
            type=PATH,
            help="Run this Python file's constrain(model).",
        ),
        click.option(
            "--no-prune",
            "prune",
            flag_value=False,
            default=True,
            help="Leave all the work to CP-SAT.",
        ),
        click.option(
            "--prune", "steps", metavar="STEP,STEP", help="Only these steps, as --stats names them."
        ),
    )(command)


def running(command: F) -> F:
    return _together(
        click.option(
            "--param",
            "settings",
            metavar="NAME=VALUE",
            multiple=True,
            help="Any CP-SAT parameter. Repeatable.",
        ),
        click.option(
            "--log", "show_log", is_flag=True, help="Stream CP-SAT's log to standard error."
        ),
        click.option(
            "--time-limit", type=float, metavar="SECONDS", help="For the whole job, for each file."
        ),
        click.option(
            "--workers",
            type=int,
            metavar="N",
            help="CP-SAT's threads, or the search's processes. Default: 1.",
        ),
        click.option("--seed", type=int, metavar="N", default=0, help="For CP-SAT and --best."),
    )(command)


solver = click.option(
    "--solver",
    type=click.Choice([*SOLVERS, "direct"]),
    help="Default: cpsat and search take turns; direct for folds.",
)
exact_solver = click.option(
    "--solver",
    type=click.Choice([name for name, entry in SOLVERS.items() if entry.is_exact]),
    help="Default: they take turns.",
)
encoding = click.option(
    "--encoding",
    type=click.Choice(ENCODINGS),
    help="The CP-SAT formulation. Default: joins for ordinary jigsaws, else onehot.",
)
show = click.option("--show", is_flag=True, help="Draw it in the terminal.")
image = click.option(
    "--image", metavar="FILE", type=PATH, help="Write a .png; for a fold, also a .gif."
)
as_json = click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
stats = click.option("--stats", is_flag=True, help="Show the edge census, model size and times.")


def run_files(names: Iterable[str]) -> None:
    for name in names:
        run_file(name)


def options_from(flags: Flags) -> Options:
    run_files(flags["loaded"])
    named = {field.name: flags[field.name] for field in fields(Options) if field.name in flags}
    typed = (from_string(line, None) for line in flags["rule_lines"])
    named["rules"] = [*typed, *map(from_file, flags["rule_files"])]
    named["params"] = dict(map(_setting, flags.get("settings", ())))
    if flags.get("pattern") is not None:
        named["pattern"] = from_file(flags["pattern"])
    for name in ("pins", "start"):
        if flags.get(name) is not None:
            named[name] = from_file_or_link(flags[name])
    if flags.get("steps") is not None:
        if not flags["prune"]:
            raise InputError("choose one of --prune and --no-prune")
        named["prune"] = flags["steps"]
    if flags.get("show_log"):
        named["log"] = _log
    return checked(named)


def inputs_of(flags: Flags) -> list[str]:
    """The files that flags name for reading."""
    names = (*flags["rule_files"], *flags["loaded"], *map(flags.get, _FILE_FLAGS))
    return [name for name in names if name is not None]


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--param takes NAME=VALUE, not {excerpt(text)}")
    return name.strip(), value.strip()


def _log(text: str) -> None:
    print(*map(printable, text.split("\n")), sep="\n", file=sys.stderr)
