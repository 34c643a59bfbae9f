"""`csp compare`."""

import csv
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import click

from csp.base.errors import printable
from csp.base.watch import Watch
from csp.cli import flags as shared
from csp.cli.console import say, table
from csp.cli.jobs import EXIT_STATUS, Command, deliver
from csp.cli.wording import NOTHING_TO_DECIDE
from csp.jigsaw.solvers.table import ENCODINGS
from csp.options import Options
from csp.reading import Puzzle
from csp.result import DECIDED, Result

_ANSWERS = ("file", "solver", "encoding", "status", "part1", "part2", "check")
_SIZES = ("candidates", "variables", "constraints")
_PHASES = ("graph", "prune", "build", "solve", "total")
_FORMULA_STARTS = ("=", "+", "-", "@")


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=shared.PATH)
@click.option(
    "--solver",
    "--solvers",
    "solvers",
    metavar="NAMES",
    multiple=True,
    help="Repeat it, or use commas. Default: all that can obey the rules.",
)
@click.option(
    "--encoding",
    "--encodings",
    "encodings",
    metavar="NAMES",
    multiple=True,
    help=f"Likewise. Default: {', '.join(ENCODINGS)}.",
)
@shared.as_json
@click.option("--csv", "as_csv", is_flag=True, help="The table as CSV.")
@shared.problem
@shared.model
@shared.running
def compare(files: tuple[str, ...], as_csv: bool, **flags: Any) -> int:
    """Run solvers and encodings side by side.

    A file's runs share its time limit; without one, each run has 60 s.

    \b
    Examples:
      csp compare inputs/jigsaw.txt inputs/jigsaw-repeated.txt
      csp compare inputs/jigsaw-small.txt --solver cpsat --no-prune --csv
    """
    if as_csv and flags["as_json"]:
        raise click.UsageError("choose one of --json and --csv")
    command, rows, status = Command(flags), list[list[str]](), 0
    for file in files:
        results = _results(command, file)
        _tell(results, flags["as_json"])
        rows += map(_row, results)
        status = max(status, _exit_status(results))
        if status == EXIT_STATUS["interrupted"]:
            break
    header = [*_ANSWERS, *_SIZES, *(f"{phase}_s" for phase in _PHASES), "note"]
    if as_csv:
        _write_csv([header, *rows])
    elif not flags["as_json"]:
        say(table([header, *([cell or "-" for cell in row] for row in rows)]))
    return status


def _results(command: Command, file: str) -> list[Result]:
    """The runs that finished; and after them, whatever stopped the rest."""
    finished: list[Result] = []
    ending = command.attempt(Result, file, partial(_run_all, command.flags, finished))
    return finished if ending.status == "solved" else [*finished, ending]


def _run_all(
    flags: shared.Flags, finished: list[Result], puzzle: Puzzle, options: Options, watch: Watch
) -> Result:
    from csp.comparison import agreement, runs

    try:
        finished += runs(
            puzzle, options, watch, _names(flags["solvers"]), _names(flags["encodings"])
        )
    finally:
        finished[:] = agreement(puzzle, finished)
    return Result(status="solved")


def _tell(results: list[Result], as_json: bool) -> None:
    said: set[str] = set()  # the runs of a file mostly warn of the same things
    for result in results:
        news = [warning for warning in result.warnings if as_json or warning not in said]
        deliver(replace(result, warnings=news), as_json)
        said.update(news)


def _names(given: Sequence[str]) -> list[str]:
    return [name.strip() for text in given for name in text.split(",")]


def _exit_status(results: list[Result]) -> int:
    """A run that is stuck or out of time is only a row, so long as another decides the file."""
    statuses = {result.status for result in results}
    if statuses.intersection(DECIDED):
        statuses.discard("unknown")
    return max(EXIT_STATUS[status] for status in statuses)


def _row(result: Result) -> list[str]:
    answers = (getattr(result, name) for name in _ANSWERS)
    model, seconds = result.stats.get("model", {}), result.stats.get("seconds", {})
    return [
        *("" if answer is None else str(answer) for answer in answers),
        *(str(model.get(name, "")) for name in _SIZES),
        *(f"{seconds[phase]:.3f}" if phase in seconds else "" for phase in _PHASES),
        NOTHING_TO_DECIDE if result.stats.get("nothing_to_decide") else "",
    ]


def _write_csv(rows: list[list[str]]) -> None:
    """A leading quote keeps a spreadsheet from running a file's name as a formula."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    for row in rows:
        cells = map(printable, row)
        writer.writerow(f"'{c}" if c.lstrip().startswith(_FORMULA_STARTS) else c for c in cells)
