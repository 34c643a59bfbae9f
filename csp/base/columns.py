"""Rows of text, lined up in columns."""

from collections.abc import Sequence

from csp.base.errors import printable

GAP = "  "  # between columns


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Give a line for each row, with any control characters escaped."""
    # Escaping lengthens a text, so it comes before the columns are measured.
    rows = [[printable(text) for text in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        padded = [text.ljust(width) for text, width in zip(row, widths, strict=True)]
        lines.append(GAP.join(padded).rstrip())
    return lines
