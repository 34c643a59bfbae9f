"""`csp compare`: read the flags and files, call `csp.comparison`, and print or plot the runs."""

import shlex
from collections.abc import Sequence
from importlib.util import find_spec
from inspect import isfunction
from types import ModuleType
from typing import Any, NamedTuple, cast

import click

from csp.base.errors import InputError
from csp.base.limits import check_choice
from csp.base.signals import uninterrupted
from csp.base.watch import Watch
from csp.cli import flags as shared
from csp.cli.command import EXIT_STATUS, Command
from csp.cli.console import complain, say, say_json
from csp.cli.csv_output import csv_lines
from csp.cli.files import check_image, write_whole
from csp.cli.flags import refuse_repeats
from csp.cli.pictures import say_not_written
from csp.comparison import table
from csp.comparison.outcomes import complaint_about, once_each, seconds_of, warnings_of
from csp.comparison.plans import (
    BadVariantError,
    Experiment,
    Run,
    Variant,
    blaming_variant,
    plans_for,
    variants_from,
)
from csp.comparison.results import Comparison
from csp.comparison.running import run_all
from csp.marking.own_solvers import OwnSolver
from csp.options import ENCODINGS, SOLVERS, Options
from csp.reading import Puzzle
from csp.result import DECIDED, Result


class _Ready(NamedTuple):
    """A file that has been read, with the runs to make on it."""

    puzzle: Puzzle
    plans: list[Run]
    seconds_per_run: float | None  # from --each


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=shared.PATH)
@click.option(
    "--solver",
    "--solvers",
    "solvers",
    metavar="NAMES",
    multiple=True,
    help="Ours, or functions of a --load file. Default: all that can; with variants, cpsat.",
)
@click.option(
    "--encoding",
    "--encodings",
    "encodings",
    metavar="NAMES",
    multiple=True,
    help=f"Default: {', '.join(ENCODINGS)}; with variants, the usual one.",
)
@click.option(
    "--variant",
    "variants",
    metavar="OPTIONS",
    multiple=True,
    help="One more run, with these options added. Repeatable.",
)
@click.option("--seeds", type=int, metavar="N", help="Make every run with seeds 0 to N - 1.")
@shared.as_json
@click.option("--csv", "as_csv", is_flag=True, help="Every run as a row of CSV.")
@click.option("--each", type=float, metavar="SECONDS", help="For each run. Default: 60.")
@shared.file_option("--image", help="Plot runs solved against time.")
@shared.problem
@shared.model
@shared.running
def compare(files: tuple[str, ...], as_csv: bool, **flags: Any) -> int:
    """Run solvers, encodings and variants side by side.

    Repeat --solver and --encoding, or use commas. --each limits every run,
    and a file's runs share any --time-limit.

    \b
    Examples:
      csp generate jigsaw --size 4x4 --edges repeated -o sample-4x4.txt
      csp compare sample-4x4.txt
      csp compare sample-4x4.txt --solver cpsat,greedy --csv
      csp compare sample-4x4.txt --variant "--no-prune" --seeds 3
    """
    if as_csv and flags["as_json"]:
        raise click.UsageError("choose one of --json and --csv")
    image = flags["image"]
    if image is not None:
        check_image(image, (".png", ".svg", ".pdf"), [*files, *shared.inputs_of(flags)])
        if find_spec("matplotlib") is None:
            raise InputError("--image needs matplotlib; install this project with [plot]")

    command = Command(flags)
    runs = Comparison()
    status = 0
    for file, ready_or_failure in _read_all(command, files):
        if isinstance(ready_or_failure, Result):
            results = [ready_or_failure]
        else:
            results = _results(command, file, ready_or_failure)
        runs += results
        status = max(status, _exit_status(results))
        for result in results:
            if result.series is None:  # it is about the file, and is no run
                command.deliver(result)
            elif flags["as_json"]:
                say_json(result.to_dict())
        if status == EXIT_STATUS["interrupted"]:
            break
    has_table = not as_csv and not flags["as_json"]
    for line in _remarks([run for run in runs if run.series], has_table):
        complain(line)
    if as_csv:
        say(csv_lines(runs))
    elif has_table:
        say(table.lines(runs))
    if image is not None:
        _write_plot(image, runs)
    return status


def _remarks(runs: list[Result], has_table: bool) -> list[str]:
    """For stderr: each kind of warning once and, if no table has them, the terms and the errors."""
    remarks = [f"warning: {warning}" for warning in warnings_of(runs)]
    if not has_table:
        errors = [(str(complaint_about(run)), run.file) for run in runs if run.error]
        remarks += [*table.terms_of(runs), *once_each(errors, "run", len(runs))]
    return remarks


def _read_all(command: Command, files: Sequence[str]) -> list[tuple[str, _Ready | Result]]:
    """Run the runs on every file before any run starts, so that a bad variant wastes no time.

    Each file's name is paired with its plans, or with a `Result` that says why planning failed.
    After Ctrl-C, only the interrupted file is returned, so that nothing is run.
    """
    # Holds the one experiment, once built. A variant may name a pipe, which cannot be read twice.
    experiments: list[Experiment] = []
    # `attempt` turns an error into one file's report, but a bad variant must stop the command.
    refusals: list[BadVariantError] = []

    def plan(puzzle: Puzzle, options: Options, watch: Watch) -> _Ready:
        try:
            if not experiments:
                experiments.append(_experiment(command))
            [experiment] = experiments
            return _Ready(puzzle, plans_for(puzzle, options, experiment, watch), experiment.each)
        except BadVariantError as error:
            refusals.append(error)
            raise

    planned: list[tuple[str, _Ready | Result]] = []
    for file in files:
        ready_or_failure = command.attempt(Result, file, plan)
        if refusals:
            raise refusals[0]
        if isinstance(ready_or_failure, Result) and ready_or_failure.status == "interrupted":
            return [(file, ready_or_failure)]
        planned.append((file, ready_or_failure))
    return planned


def _experiment(command: Command) -> Experiment:
    flags, loaded = command.flags, command.loaded
    encodings = [shared.encoding_named(loaded, name) for name in _names(flags["encodings"])]
    variants = read_variants(flags["variants"], loaded)
    solvers = [_solver_named(loaded, name) for name in _names(flags["solvers"])]
    return Experiment.of(solvers, encodings, variants, flags["seeds"], flags["each"])


def _solver_named(loaded: list[ModuleType], name: str) -> str | OwnSolver:
    """One of our solvers stays a name. Any other is a function of a `--load` file."""
    functions = {
        key: value
        for module in loaded
        for key, value in vars(module).items()
        if isfunction(value) and value.__module__ == module.__name__
    }
    if name in (*SOLVERS, "direct"):
        if name in functions:
            complain(f"warning: --solver {name} is ours; rename your function to run that instead")
        return name
    for module in reversed(loaded):
        if callable(function := getattr(module, name, None)):
            return cast(OwnSolver, function)
    return check_choice("solver", name, [*SOLVERS, "direct", *functions])


def _names(given: Sequence[str]) -> list[str]:
    """Split at commas: ["cpsat,search", "greedy"] gives three names."""
    return [name.strip() for text in given for name in text.split(",")]


def _results(command: Command, file: str, ready: _Ready) -> list[Result]:
    """Make a file's runs. If they were cut short, one last result says why."""
    results: list[Result] = []

    def work(puzzle: Puzzle, options: Options, watch: Watch) -> None:
        run_all(puzzle, ready.plans, ready.seconds_per_run, watch, results)

    failure = command.attempt(Result, file, work, ready.puzzle)
    return results if failure is None else [*results, failure]


def _exit_status(results: list[Result]) -> int:
    """Give one file's exit status. An undecided run is ignored if another run decides the file."""
    statuses = {result.status for result in results}
    if statuses.intersection(DECIDED):
        statuses.discard("unknown")
    # Unless runs contradict each other, "infeasible" beside "solved" is put down to a variant.
    runs_agree = all(result.check != "disagrees" for result in results)
    if "solved" in statuses and runs_agree:
        statuses.discard("infeasible")
    return max(EXIT_STATUS[status] for status in statuses)


def _write_plot(name: str, runs: Comparison) -> None:
    series = table.by_series(runs)
    if not series:
        say_not_written(name, "no run finished")
        return
    with uninterrupted():
        from csp.draw.plot import solved_against_time  # a lazy import of matplotlib

    label_needs_solver = not table.has_variants(runs) or len({solver for _, solver in series}) > 1
    seconds = {}
    for (variant, solver), results in series.items():
        label = variant if table.has_variants(runs) else ""
        if label_needs_solver:
            label = f"{label} {solver}".strip()
        if refuted := sum(run.status == "infeasible" for run in results):
            label += f" ({refuted} with no layout)"
        seconds[label] = [seconds_of(run) for run in results if run.status in DECIDED]
    most_runs = max(len(results) for results in series.values())
    _, _, extension = name.lower().rpartition(".")
    write_whole(name, solved_against_time(seconds, most_runs, extension))


# The text of a variant, such as "--encoding joins --no-prune".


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
        advice = "put a rule's words in quotes"
        if isinstance(error, click.BadParameter) and error.param and error.param.name == "solver":
            advice = "to run a function of a --load file, name it outside the variant"
        raise InputError(f"{error.format_message().removesuffix('.')}; {advice}") from None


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
