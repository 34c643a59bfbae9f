"""`csp compare`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import click

from csp.cli import flags as shared
from csp.cli.console import say, table
from csp.cli.jobs import EXIT_STATUS, attempt, deliver
from csp.comparison import DECIDED, agreement, runs
from csp.errors import printable
from csp.options import ENCODINGS, SOLVERS, Options, check_choice
from csp.reading import Puzzle
from csp.result import Result
from csp.watch import Watch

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
    solvers = _names("solver", flags["solvers"], SOLVERS)
    encodings = _names("encoding", flags["encodings"], ENCODINGS)
    rows, status = list[list[str]](), 0
    for file in files:
        results = _results(file, solvers, encodings, flags)
        said: set[str] = set()
        for result in results:
            if flags["as_json"]:
                deliver(result, True, list)
            else:  # the runs of a file mostly warn of the same things
                deliver(
                    replace(result, warnings=[w for w in result.warnings if w not in said]),
                    False,
                    list,
                )
                said.update(result.warnings)
        rows += map(_row, results)
        status = max(status, _exit_status(results))
        if status == EXIT_STATUS["interrupted"]:
            break
    header = [*_ANSWERS, *_SIZES, *(f"{phase}_s" for phase in _PHASES)]
    if as_csv:
        _write_csv([header, *rows])
    elif not flags["as_json"]:
        say(table([header, *([cell or "-" for cell in row] for row in rows)]))
    return status


def _results(
    file: str, solvers: list[str], encodings: list[str], flags: shared.Flags
) -> list[Result]:

    finished: list[Result] = []

    def work(puzzle: Puzzle, options: Options, watch: Watch) -> Result:
        try:
            finished.extend(runs(puzzle, solvers, encodings, options, watch))
        finally:
            finished[:] = agreement(puzzle, finished)
        return finished.pop()

    last = attempt(Result, file, flags, work)
    return [*finished, last]


def _names(kind: str, given: Sequence[str], choices: Sequence[str]) -> list[str]:
    names = [name.strip() for text in given for name in text.split(",")]
    for name in names:
        check_choice(kind, name, choices)
    return names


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
    ]


def _write_csv(rows: list[list[str]]) -> None:
    """A leading quote keeps a spreadsheet from running a file's name as a formula."""
    import csv

    writer = csv.writer(sys.stdout, lineterminator="\n")
    for row in rows:
        cells = map(printable, row)
        writer.writerow(f"'{c}" if c.lstrip().startswith(_FORMULA_STARTS) else c for c in cells)
