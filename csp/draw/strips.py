"""Turn rows of coloured text into terminal lines.

Wrapping would garble a picture. So a picture that is too wide is cut into vertical strips, which
are printed one below another.
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

import click

from csp.draw.palette import Colour

# The xterm 256-colour palette has a 6 x 6 x 6 colour cube, starting at index 16. The cube's levels
# of red, green and blue are 0, 95, 135, 175, 215 and 255.
_FIRST_IN_CUBE = 16
_HALFWAY_BETWEEN_LEVELS = (48, 115, 155, 195, 235)


class Span(NamedTuple):
    """A run of text in one style. `ink` is the foreground, and None means the default colour."""

    text: str
    ink: Colour | None = None
    background: Colour | None = None


Rows = Sequence[Sequence[Span]]


def in_strips(rows: Rows, width: int, coloured: bool, spans_per_column: int = 1) -> list[str]:
    """Give the lines of each strip from left to right, with a blank line between strips.

    `width` is the terminal's, in characters. A strip is cut only between columns, where a column is
    `spans_per_column` spans of each row. All columns must be equally wide.
    """
    if not rows:
        return []
    column_width = sum(len(span.text) for span in rows[0][:spans_per_column])
    columns_per_strip = max(1, width // column_width)
    spans_per_strip = columns_per_strip * spans_per_column
    lines = []
    for start in range(0, len(rows[0]), spans_per_strip):
        if start > 0:
            lines.append("")
        for row in rows:
            spans = row[start : start + spans_per_strip]
            line = _styled(spans) if coloured else _plain(spans)
            lines.append(line.rstrip())
    return lines


def _plain(spans: Sequence[Span]) -> str:
    return "".join(span.text for span in spans)


def _styled(spans: Sequence[Span]) -> str:
    """Join spans with their colours. Adjacent spans of the same style share one escape code."""
    parts = []
    for (ink, background), alike in groupby(spans, key=lambda span: (span.ink, span.background)):
        text = _plain(list(alike))
        if ink or background:
            text = click.style(text, fg=_xterm_number(ink), bg=_xterm_number(background))
        parts.append(text)
    return "".join(parts)


@cache
def _xterm_number(colour: Colour | None) -> int | None:
    """Give the number of the nearest colour in the terminal's cube."""
    if colour is None:
        return None
    red, green, blue = (bisect_right(_HALFWAY_BETWEEN_LEVELS, part) for part in colour)
    return _FIRST_IN_CUBE + 36 * red + 6 * green + blue  # the levels are digits in base 6
