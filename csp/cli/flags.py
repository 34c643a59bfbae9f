"""The Click options that several commands share, and their translation to library keywords.

Most names here are decorators. `problem`, `model` and `running` each add a group of options.
"""

import sys
from collections import Counter
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar

import click

from csp.base.errors import InputError, excerpt, printable
from csp.base.limits import check_choice
from csp.base.signals import uninterrupted
from csp.base.text import from_file, from_string
from csp.options import ENCODINGS
from csp.reading import from_file_or_link

F = TypeVar("F", bound=Callable[..., Any])
Flags = dict[str, Any]  # the parsed options, by Click's parameter name

# Paths are checked when they are opened, so that one bad file does not stop the others.
PATH = click.Path(readable=False)

# These flags are passed unchanged to the library keyword of the same name.
_PASSED_THROUGH = ("size", "best", "folds", "solver", "time_limit", "workers", "seed", "without")


def together(*options: Callable[[F], F]) -> Callable[[F], F]:
    """Combine several option decorators into one. `--help` lists the options in this order."""

    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def file_option(*names: str, metavar: str = "FILE", **more: Any) -> Callable[[F], F]:
    return click.option(*names, metavar=metavar, type=PATH, **more)


def _repeated(name: str, metavar: str, meaning: str, **more: Any) -> Callable[[F], F]:
    return click.option(name, metavar=metavar, multiple=True, help=f"{meaning} Repeatable.", **more)


def _complete_encoding(context: click.Context, option: click.Parameter, prefix: str) -> list[str]:
    return [name for name in ENCODINGS if name.startswith(prefix)]


load = _repeated("--load", "FILE.py", "Run this Python first, for what it defines.", type=PATH)
rule = _repeated("--rule", "TEXT", "A rule, such as 'corner 1951'.")
rules = _repeated("--rules", "FILE", "A file of rules, one a line.", type=PATH)
problem = together(
    click.option("--size", metavar="ROWSxCOLS", help="The board. Tiles beyond it are spares."),
    rule,
    rules,
    _repeated("--pins", "LAYOUT", "Every tile that this layout places stays.", type=PATH),
    load,
    file_option("--pattern", help="Hunt this shape, not the sea monster."),
    click.option("--no-default-rules", is_flag=True, help="Drop a piece format's own rules."),
    click.option("--sides", metavar="NESW", help="The order in which a piece file lists sides."),
)
model = together(
    _repeated("--constraints", "FILE.py", "Run this file's constrain(model).", type=PATH),
    _repeated("--without", "NAME", "Leave out a constraint that csp export names."),
    click.option("--no-prune", is_flag=True, help="Leave all the work to CP-SAT."),
    click.option("--prune", metavar="STEP,STEP", help="Only these steps; --stats names them."),
)
time_limit = click.option(
    "--time-limit", type=float, metavar="SECONDS", help="For each file's whole job."
)
running = together(
    _repeated("--param", "NAME=VALUE", "Any CP-SAT parameter."),
    click.option("--log", is_flag=True, help="Stream CP-SAT's log to standard error."),
    time_limit,
    click.option("--workers", type=int, metavar="N", help="Threads or processes. Default: 1."),
    click.option("--seed", type=int, metavar="N", help="Any but 0 gives CP-SAT another search."),
)
encoding = click.option(
    "--encoding",
    metavar="NAME",
    shell_complete=_complete_encoding,
    help=f"The CP-SAT formulation: {', '.join(ENCODINGS)}, or one of a --load file's.",
)
no_check = click.option("--no-check", is_flag=True, help="Skip the cross-check.")
show = click.option("--show", is_flag=True, help="Draw it in the terminal.")
image = file_option("--image", help="Write a .png; for a fold, also a .gif.")
as_json = click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
stats = click.option("--stats", is_flag=True, help="Show the strategy, model size and times.")


class _OurSolver(click.Choice[str]):
    """The name of one of our solvers. The refusal of any other says where a function can go."""

    def get_invalid_choice_message(self, value: Any, ctx: click.Context | None) -> str:
        refusal = super().get_invalid_choice_message(value, ctx)
        return f"{refusal} To run a function of a --load file, use csp compare."


def solving(*solvers: str) -> Callable[[F], F]:
    """Give the decorator for the flags of a solving command. `--solver` accepts `solvers`."""
    solver = click.option("--solver", type=_OurSolver(solvers), help="Default: see --stats.")
    return together(as_json, stats, solver, no_check, problem, encoding, model, running)


def keywords_from(flags: Flags, loaded: list[ModuleType]) -> dict[str, Any]:
    """Translate the given flags to library keywords, reading any files that the flags name.

    `loaded` holds the modules of the `--load` files, which may define encodings.
    """
    given = {name: value for name, value in flags.items() if _was_given(value)}
    keywords = {name: given[name] for name in _PASSED_THROUGH if name in given}

    inline_rules = [from_string(line, name=None) for line in given.get("rule", ())]
    rule_files = [from_file(name) for name in given.get("rules", ())]
    if inline_rules or rule_files:
        keywords["rules"] = inline_rules + rule_files
    if "constraints" in given:
        keywords["constraints"] = given["constraints"]
    if "pattern" in given:
        keywords["pattern"] = from_file(given["pattern"])
    if "pins" in given:
        keywords["pins"] = [from_file_or_link(name) for name in given["pins"]]
    if "start" in given:
        keywords["start"] = from_file_or_link(given["start"])
    if "encoding" in given:
        keywords["encoding"] = encoding_named(loaded, given["encoding"])
    if "param" in given:
        keywords["params"] = _params(given["param"])
    if "log" in given:
        keywords["log"] = _log
    if "no_check" in given:
        keywords["check"] = False
    if "no_default_rules" in given:
        keywords["default_rules"] = False
    if "prune" in given and "no_prune" in given:
        raise InputError("choose one of --prune and --no-prune")
    if "prune" in given:
        keywords["prune"] = given["prune"]
    if "no_prune" in given:
        keywords["prune"] = False
    return keywords


def _was_given(value: object) -> bool:
    """Click gives None, False or an empty tuple for a flag that is absent."""
    return value is not None and value is not False and value != ()


def encoding_named(loaded: list[ModuleType], name: str) -> Any:
    """Resolve `--encoding`: a built-in one stays a name, and a user's becomes an instance."""
    own = {}
    if loaded:
        with uninterrupted():
            from csp.open_model import encodings_in  # a lazy import of OR-Tools
        own = encodings_in(loaded)
    if name in own and name in ENCODINGS:
        raise InputError(f"both your encoding and one of ours are called {name}; rename yours")
    check_choice("encoding", name, [*ENCODINGS, *own])
    return own.get(name, name)


def inputs_of(flags: Flags) -> list[str]:
    """List the input files that the flags name, so that no output overwrites one of them."""
    names = [flags[flag] for flag in ("pattern", "start") if flags.get(flag) is not None]
    for flag in ("rules", "load", "constraints", "pins"):
        names += flags.get(flag, ())
    return names


def _params(assignments: tuple[str, ...]) -> dict[str, str]:
    params: dict[str, str] = {}
    for assignment in assignments:
        if "=" not in assignment:
            raise InputError(f"--param takes NAME=VALUE, not {excerpt(assignment)}")
        name, value = (part.strip() for part in assignment.split("=", 1))
        if params.setdefault(name, value) != value:
            raise InputError(f"--param gives {excerpt(name)} two values; give it one")
    return params


def _log(text: str) -> None:
    for line in text.split("\n"):
        print(printable(line), file=sys.stderr)


def refuse_repeats(command: click.Command, arguments: list[str], context: click.Context) -> None:
    """Refuse a single-valued option that is given twice. Click would keep the last value."""
    try:
        # `occurrences` lists an option once for each time that it was typed.
        _, rest, occurrences = command.make_parser(context).parse_args(list(arguments))
    except click.UsageError:  # Click reports this error later, when it does the real parse
        return
    for option, times in Counter(occurrences).items():
        if times > 1 and isinstance(option, click.Option) and _takes_one_value(option):
            raise click.UsageError(f"{option.opts[-1]} takes one value, so give it once", context)
    # A group's parser stops at the subcommand's name, and leaves the words from there in `rest`.
    if isinstance(command, click.Group) and rest and rest[0] in command.commands:
        subcommand = command.commands[rest[0]]
        refuse_repeats(subcommand, rest[1:], click.Context(subcommand, context, rest[0]))


def _takes_one_value(option: click.Option) -> bool:
    return not option.is_flag and not option.multiple
