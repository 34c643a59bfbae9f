"""Format the runs of `csp compare --csv`, with one row for each run."""

import csv
from collections.abc import Sequence
from io import StringIO

from csp.base.errors import printable
from csp.cli.stats import NOTHING_TO_DECIDE
from csp.comparison.table import seconds_of
from csp.result import Result

_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_lines(runs: Sequence[Result]) -> list[str]:
    rows = [_row(run) for run in runs]
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(rows[0].keys())
    for row in rows:
        writer.writerow(_as_text(value) for value in row.values())
    return text.getvalue().splitlines()


def _row(run: Result) -> dict[str, object]:
    row: dict[str, object] = {
        name: getattr(run, name)
        for name in ("file", "solver", "encoding", "status", "part1", "part2", "check")
    }
    for name in ("candidates", "variables", "constraints"):
        row[name] = run.stats.get("model", {}).get(name)
    seconds = run.stats.get("seconds", {})
    for phase in ("graph", "prune", "build", "solve"):
        row[f"{phase}_s"] = f"{seconds[phase]:.3f}" if phase in seconds else None
    row["total_s"] = f"{seconds_of(run):.3f}" if seconds else None
    row["size"] = run.size
    row["labels"] = run.stats.get("census", {}).get("labels")
    for name in ("branches", "conflicts"):
        row[name] = run.stats.get("search", {}).get(name)
    row["note"] = _note(run)
    row["variant"] = run.variant
    row["seed"] = run.seed
    return row


def _note(run: Result) -> str | None:
    if run.dead_end:
        return "dead end"
    if run.status == "unknown":
        return "; ".join(run.reasons)
    if run.model_is_too_weak:
        return run.cause
    return NOTHING_TO_DECIDE if run.stats.get("nothing_to_decide") else None


def _as_text(value: object) -> str:
    """Format a value. Text that a spreadsheet would run as a formula gets a leading quote."""
    text = "" if value is None else printable(str(value))
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
