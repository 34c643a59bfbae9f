"""Parse the text of a `csp compare --variant`, such as "--encoding joins --no-prune"."""

import shlex
from types import ModuleType
from typing import Any

import click

from csp.base.errors import InputError
from csp.cli import flags as shared
from csp.cli.repeats import refuse_repeats
from csp.comparison.plans import Variant, blaming_variant, variants_from
from csp.options import SOLVERS


@click.command(add_help_option=False)
@click.option("--solver", type=click.Choice([*SOLVERS, "direct"]))  # "direct" is for folds
@shared.no_check
@shared.encoding
@shared.rule
@shared.rules
@shared.model
@shared.running
def _variant(**flags: Any) -> None:
    """Never run. It only says which options a variant may hold."""


def read_variants(texts: tuple[str, ...], loaded: list[ModuleType]) -> list[Variant]:
    """Parse each text into a variant. The text also serves as the variant's name."""
    keywords = {}
    for text in texts:
        with blaming_variant(text):
            keywords[text] = shared.keywords_from(_flags_in(text), loaded)
    return variants_from(keywords)


def _flags_in(text: str) -> shared.Flags:
    words = _words(text)
    try:
        refuse_repeats(_variant, words, click.Context(_variant))
        return _variant.make_context("variant", words).params
    except click.NoSuchOption as error:
        allowed = ", ".join(option.opts[0] for option in _variant.params)
        cause = f"it cannot hold {error.option_name}; a variant takes only {allowed}"
        raise InputError(f"{cause}, and any other option goes outside it") from None
    except click.UsageError as error:
        raise InputError(f"{error.format_message()}; put a rule's words in quotes") from None


def _words(text: str) -> list[str]:
    """Split as a shell does, but keep backslashes, which Windows paths contain."""
    reader = shlex.shlex(text, posix=True)
    reader.whitespace_split = True
    reader.commenters = reader.escape = ""
    try:
        words = list(reader)
    except ValueError:
        raise InputError("a quote is not closed") from None
    if not words:
        raise InputError("it holds no option")
    return words
