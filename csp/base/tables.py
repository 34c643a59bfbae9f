"""Rows of text, lined up in columns."""

from collections.abc import Sequence

from csp.base.errors import printable

GAP = "  "  # between columns


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Give a line for each row. Control characters are escaped first, since that widens a cell."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        lines.append(GAP.join(cells).rstrip())
    return lines
