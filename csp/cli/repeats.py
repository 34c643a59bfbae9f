"""Refuse a single-valued option that is given twice. Click would silently keep the last value."""

from collections import Counter

import click


def refuse_repeats(command: click.Command, arguments: list[str], context: click.Context) -> None:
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
