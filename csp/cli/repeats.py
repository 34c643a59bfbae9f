"""Refuse an option that takes one value and is given twice. Click would just keep the last."""

from collections import Counter

import click


def refuse_repeats(command: click.Command, arguments: list[str], context: click.Context) -> None:
    try:
        _, rest, given = command.make_parser(context).parse_args(list(arguments))
    except click.UsageError:  # Click reports it when it parses the arguments in earnest
        return
    for option, times in Counter(given).items():
        if times > 1 and isinstance(option, click.Option) and _takes_one_value(option):
            raise click.UsageError(f"{option.opts[-1]} takes one value, so give it once", context)
    if isinstance(command, click.Group) and rest and rest[0] in command.commands:
        inner = command.commands[rest[0]]
        refuse_repeats(inner, rest[1:], click.Context(inner, context, rest[0]))


def _takes_one_value(option: click.Option) -> bool:
    return not option.is_flag and not option.multiple
