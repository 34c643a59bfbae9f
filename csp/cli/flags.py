"""The flags that commands share, and their way into `Options`."""

import sys
from collections.abc import Callable
from dataclasses import fields
from functools import partial
from types import ModuleType
from typing import Any, TypeVar

import click

from csp.base.errors import InputError, excerpt, printable
from csp.base.limits import check_choice
from csp.base.signals import uninterrupted
from csp.base.text import from_file, from_string
from csp.options import ENCODINGS, Options, checked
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


def file_option(*names: str, metavar: str = "FILE", **more: Any) -> Callable[[F], F]:
    return click.option(*names, metavar=metavar, type=PATH, **more)


def switch_off(flag: str, name: str, help: str) -> Callable[[F], F]:
    """Not by `flag_value=False`, which Click 8.3.0 to 8.3.2 takes for always given."""
    return click.option(flag, name, is_flag=True, callback=lambda *call: not call[-1], help=help)


_repeated = partial(click.option, multiple=True)
load = file_option(
    "--load",
    metavar="FILE.py",
    multiple=True,
    help="Run this Python file first, for its rules and encodings. Repeatable.",
)
problem = _together(
    click.option("--size", metavar="ROWSxCOLS", help="The board. Tiles beyond it are spares."),
    _repeated("--rule", metavar="TEXT", help="A rule, such as 'corner 1951'. Repeatable."),
    file_option("--rules", multiple=True, help="A file of rules, one a line."),
    file_option("--pins", metavar="LAYOUT", help="Every tile that this layout places stays."),
    load,
    file_option("--pattern", help="Hunt this shape, not the sea monster."),
    switch_off("--no-default-rules", "default_rules", "Drop the rules that a piece format brings."),
    click.option("--sides", metavar="NESW", help="The order in which a piece file lists sides."),
)
model = _together(
    file_option("--constraints", metavar="FILE.py", help="Run this file's constrain(model)."),
    switch_off("--no-prune", "prune", "Leave all the work to CP-SAT."),
    click.option("--prune", "steps", metavar="STEP,STEP", help="Only these; --stats names them."),
)
running = _together(
    _repeated("--param", metavar="NAME=VALUE", help="Any CP-SAT parameter. Repeatable."),
    click.option("--log", is_flag=True, help="Stream CP-SAT's log to standard error."),
    click.option("--time-limit", type=float, metavar="SECONDS", help="For each file's whole job."),
    click.option("--workers", type=int, metavar="N", help="Threads or processes. Default: 1."),
    click.option("--seed", type=int, metavar="N", default=0, help="For CP-SAT and --best."),
)
encoding = click.option(
    "--encoding",
    metavar="NAME",
    shell_complete=lambda _, __, start: [name for name in ENCODINGS if name.startswith(start)],
    help=f"The CP-SAT formulation: {', '.join(ENCODINGS)}, or one of a --load file's.",
)
no_check = switch_off("--no-check", "check", "Skip the cross-check.")
show = click.option("--show", is_flag=True, help="Draw it in the terminal.")
image = file_option("--image", help="Write a .png; for a fold, also a .gif.")
as_json = click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
stats = click.option("--stats", is_flag=True, help="Show the strategy, model size and times.")


def solving(*solvers: str) -> Callable[[F], F]:
    """The flags of every command that runs one of these solvers."""
    solver = click.option("--solver", type=click.Choice(solvers), help="Default: see --stats.")
    return _together(as_json, stats, solver, no_check, problem, encoding, model, running)


def options_from(flags: Flags, loaded: list[ModuleType]) -> Options:
    named = {field.name: flags[field.name] for field in fields(Options) if field.name in flags}
    typed = (from_string(line, None) for line in flags["rule"])
    named["rules"] = [*typed, *map(from_file, flags["rules"])]
    named["params"] = dict(map(_setting, flags.get("param", ())))
    named["log"] = _log if flags.get("log") else None
    readers = {"pattern": from_file, "pins": from_file_or_link, "start": from_file_or_link}
    for name, reader in (readers | {"encoding": partial(encoding_named, loaded)}).items():
        if flags.get(name) is not None:
            named[name] = reader(flags[name])
    if flags.get("steps") is not None:
        if not flags["prune"]:
            raise InputError("choose one of --prune and --no-prune")
        named["prune"] = flags["steps"]
    return checked(named)


def encoding_named(loaded: list[ModuleType], name: str) -> Any:
    """One of ours by its name, or an instance of one that a loaded file defines."""
    own = {}
    if loaded:
        with uninterrupted():
            from csp.model import encodings_in
        own = encodings_in(loaded)
    if name in own and name in ENCODINGS:
        raise InputError(f"both your encoding and one of ours are called {name}; rename yours")
    return own.get(check_choice("encoding", name, [*ENCODINGS, *own]), name)


def inputs_of(flags: Flags) -> list[str]:
    """The files that flags name for reading."""
    names = (*flags["rules"], *flags["load"], *map(flags.get, _FILE_FLAGS))
    return [name for name in names if name is not None]


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--param takes NAME=VALUE, not {excerpt(text)}")
    return name.strip(), value.strip()


def _log(text: str) -> None:
    print(*map(printable, text.split("\n")), sep="\n", file=sys.stderr)
