"""`csp compare`."""

import csv
from collections.abc import Sequence
from importlib.util import find_spec
from io import StringIO
from typing import Any

import click

from csp.base.errors import InputError, printable
from csp.base.tables import table
from csp.base.watch import Watch
from csp.cli import flags as shared
from csp.cli.console import say
from csp.cli.files import check_image, write_whole
from csp.cli.jobs import EXIT_STATUS, Command
from csp.cli.stats import NOTHING_TO_DECIDE
from csp.options import ENCODINGS, Options
from csp.reading import Puzzle
from csp.result import DECIDED, Result
from csp.stopping import OUT_OF_TIME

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
@click.option("--each", type=float, metavar="SECONDS", help="For each run. Default: 60.")
@shared.file_option("--image", help="Plot instances solved against time.")
@shared.problem
@shared.model
@shared.running
def compare(files: tuple[str, ...], as_csv: bool, **flags: Any) -> int:
    """Run solvers and encodings side by side.

    --each limits every run, and a file's runs share any --time-limit.

    \b
    Examples:
      csp compare inputs/jigsaw.txt inputs/jigsaw-repeated.txt
      csp compare inputs/jigsaw-small.txt --solver cpsat --no-prune --csv
    """
    if as_csv and flags["as_json"]:
        raise click.UsageError("choose one of --json and --csv")
    if flags["image"] is not None:
        check_image(flags["image"], (".png", ".svg", ".pdf"), [*files, *shared.inputs_of(flags)])
        if find_spec("matplotlib") is None:
            raise InputError("--image needs matplotlib; install this project with [plot]")
    command, runs, status = Command(flags), list[Result](), 0
    for file in files:
        results = _results(command, file)
        for result in results:
            command.deliver(result)
        runs += results
        status = max(status, _exit_status(results))
        if status == EXIT_STATUS["interrupted"]:
            break
    rows = [list(_row(run).values()) for run in runs]
    header = list(_row(runs[0]))
    if as_csv:
        _write_csv([header, *rows])
    elif not flags["as_json"]:
        say(table([header, *([cell or "-" for cell in row] for row in rows)]))
    if flags["image"] is not None and status != EXIT_STATUS["interrupted"]:
        _write_plot(flags["image"], runs, len(files))
    return status


def _results(command: Command, file: str) -> list[Result]:
    """The runs that finished; and after them, whatever stopped the rest."""
    from csp.comparison import Comparison

    comparison = Comparison(command.flags["each"])

    def work(puzzle: Puzzle, options: Options, watch: Watch) -> None:
        names = _names(command.flags["encodings"])
        encodings = [shared.encoding_named(command.loaded, name) for name in names]
        comparison.run(puzzle, options, watch, _names(command.flags["solvers"]), encodings)

    ending = command.attempt(Result, file, work)
    return [*comparison.results, ending] if ending else list(comparison.results)


def _names(given: Sequence[str]) -> list[str]:
    return [name.strip() for text in given for name in text.split(",")]


def _exit_status(results: list[Result]) -> int:
    """A run that is stuck or out of time is only a row, so long as another decides the file."""
    statuses = {result.status for result in results}
    if statuses.intersection(DECIDED):
        statuses.discard("unknown")
    return max(EXIT_STATUS[status] for status in statuses)


def _row(result: Result) -> dict[str, str]:
    stats, seconds = result.stats, result.stats.get("seconds", {})
    cells = {
        **{name: getattr(result, name) for name in _ANSWERS},
        **{name: stats.get("model", {}).get(name) for name in _SIZES},
        **{
            f"{phase}_s": f"{seconds[phase]:.3f}" if phase in seconds else None for phase in _PHASES
        },
        "size": result.size,
        "labels": stats.get("census", {}).get("labels"),
        **{name: stats.get("search", {}).get(name) for name in ("branches", "conflicts")},
        "note": _note(result),
    }
    return {name: "" if cell is None else str(cell) for name, cell in cells.items()}


def _note(result: Result) -> str | None:
    if result.status == "unknown":
        is_dead_end = result.solver == "greedy" and result.reasons != [OUT_OF_TIME]
        return "dead end" if is_dead_end else "; ".join(result.reasons)
    return NOTHING_TO_DECIDE if result.stats.get("nothing_to_decide") else None


def _write_plot(name: str, runs: list[Result], instances: int) -> None:
    seconds: dict[str, list[float]] = {}
    for run in (run for run in runs if run.solver):
        line = seconds.setdefault(f"{run.solver} {run.encoding or ''}".strip(), [])
        if run.status in DECIDED:
            line.append(run.stats["seconds"]["total"])
    from csp.draw.plot import solved_against_time

    write_whole(name, solved_against_time(seconds, instances, name.lower().rpartition(".")[2]))


def _write_csv(rows: list[list[str]]) -> None:
    """A leading quote keeps a spreadsheet from running a file's name as a formula."""
    writer = csv.writer(text := StringIO(), lineterminator="\n")
    for row in rows:
        cells = map(printable, row)
        writer.writerow(f"'{c}" if c.lstrip().startswith(_FORMULA_STARTS) else c for c in cells)
    say(text.getvalue().splitlines())
