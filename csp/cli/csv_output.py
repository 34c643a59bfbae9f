"""Format the runs of `csp compare --csv`, with one row for each run."""

import csv
from io import StringIO

from csp.base.errors import printable
from csp.comparison.results import Comparison

_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_lines(runs: Comparison) -> list[str]:
    rows = runs.rows()
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(rows[0].keys())
    for row in rows:
        writer.writerow(_as_text(value) for value in row.values())
    return text.getvalue().splitlines()


def _as_text(value: object) -> str:
    """Format a value. Text that a spreadsheet would run as a formula gets a leading quote."""
    if isinstance(value, float):  # deterministic seconds may be very small
        return f"{value:.6f}"
    text = "" if value is None else printable(str(value))
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
