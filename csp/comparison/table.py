"""Format a comparison's results as a text table that fits in 100 columns.

Each row is a "series": the runs of one variant and solver, over all the files and seeds. With
one file and one run in each series, the table shows the answers. Otherwise it shows medians and
ranges.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import median
from textwrap import wrap

from csp.base.columns import GAP, table
from csp.base.errors import plural, printable
from csp.comparison.outcomes import (
    CONFLICT_LIMIT,
    TIMED_OUT,
    complaint_about,
    failure_of,
    name_of_run,
    once_each,
    seconds_of,
)
from csp.comparison.plans import BASE
from csp.result import DECIDED, Result
from csp.result.report import NOTHING_TO_DECIDE

WIDTH = 100
WIDEST_CELL = 24  # characters; a longer answer is truncated, but `--json` has all of it

_WORST_FIRST = ("disagrees", "other-layout", "agrees", "stuck", "skipped")


def by_series(runs: Sequence[Result]) -> dict[tuple[str, str], list[Result]]:
    """The runs of each variant and solver, over all the files and seeds."""
    series: dict[tuple[str, str], list[Result]] = {}
    for run in runs:
        if run.series:  # a result with no series reports an error or an interruption
            series.setdefault(run.series, []).append(run)
    return series


def has_variants(runs: Sequence[Result]) -> bool:
    return any(run.variant not in (None, BASE) for run in runs)


def lines(runs: Sequence[Result]) -> list[str]:
    """The table, and the notes below it."""
    series = list(by_series(runs).values())
    notes = [*terms_of(runs), *_on_unequal_runs(runs), *_on_failures(runs)]
    rows = []
    if series:
        is_summary = (
            any(len(each) > 1 for each in series)
            or len({run.file for run in runs if run.series}) > 1
        )
        rows = _summary_rows(series) if is_summary else _single_rows(series)
        rows, shared_solver = _with_names(rows, series, has_variants(runs))
        if is_summary:
            notes.insert(0, "Each figure is the median, with the least and the most after it.")
        if shared_solver:
            notes.insert(0, f"Every run is by {shared_solver}.")
    wrapped = [line for note in dict.fromkeys(notes) for line in wrap(printable(note), WIDTH)]
    blank_line = [""] if rows and notes else []
    return [*_fitted(rows), *blank_line, *wrapped]


def _with_names(
    rows: list[list[str]], series: list[list[Result]], names_variants: bool
) -> tuple[list[list[str]], str | None]:
    """Prefix each row with its variant, its solver or both.

    If all the variants use one solver, its column is left out, and its name is returned as the
    second value. Otherwise that value is None.
    """
    variants = ["variant", *(str(runs[0].variant) for runs in series)]
    solvers = ["solver", *(_solver_of(runs) for runs in series)]
    shared = None
    if not names_variants:
        columns = [solvers]
    elif len(set(solvers[1:])) == 1:
        columns, shared = [variants], solvers[1]
    else:
        columns = [variants, [_cut_short(solver) for solver in solvers]]
    names = zip(*columns, strict=True)
    return [[*name, *row] for name, row in zip(names, rows, strict=True)], shared


def _conflicts_of(run: Result) -> int | None:
    conflicts: int | None = run.stats.get("search", {}).get("conflicts")
    return conflicts


def _solver_of(runs: list[Result]) -> str:
    """Name a series' solver, such as "cpsat joins". The default encoding may vary by file."""
    encodings = dict.fromkeys(run.encoding for run in runs if run.encoding)
    return f"{runs[0].solver} {'/'.join(encodings)}".strip()


def _single_rows(series: list[list[Result]]) -> list[list[str]]:
    rows = [["part 1", "part 2", "check", "conflicts", "seconds"]]
    for [run] in series:
        part1 = "no layout" if run.status == "infeasible" else failure_of(run) or "-"
        if run.part1 is not None:
            part1 = _answer(run.part1)
        part2 = "-" if run.part2 is None else _answer(run.part2)
        conflicts = _conflicts_of(run)
        conflicts_text = "-" if conflicts is None else _count(conflicts)
        rows.append([part1, part2, run.check, conflicts_text, _time(seconds_of(run))])
    return rows


def _answer(answer: int | str) -> str:
    """A user's function may answer with a drawing, or with an empty string."""
    text = str(answer)
    return "a drawing" if "\n" in text else _cut_short(text or "''")


def _summary_rows(series: list[list[Result]]) -> list[list[str]]:
    rows = [["solved", "check", "conflicts", "seconds"]]
    for runs in series:
        solved = f"{sum(run.status in ('solved', 'partial') for run in runs)} of {len(runs)}"
        if refuted := sum(run.status == "infeasible" for run in runs):
            solved += f" ({refuted} no layout)"
        check = min((run.check for run in runs), key=_WORST_FIRST.index)
        conflicts = "-"
        if any(_conflicts_of(run) is not None for run in runs):
            conflicts = _spread(runs, lambda run: _conflicts_of(run) or 0, _count)
        rows.append([solved, check, conflicts, _spread(runs, seconds_of, _time)])
    return rows


def _spread(
    runs: list[Result], measure: Callable[[Result], float], format_value: Callable[[float], str]
) -> str:
    """Format as "median (least to most)". A run that hit a limit counts as infinitely large."""
    runs = _measured(runs)
    values = [measure(run) if run.status in DECIDED else math.inf for run in runs]
    failures = {failure_of(run) for run in runs} - {None}
    unfinished = str(failures.pop()) if len(failures) == 1 else "unsolved"

    def word(value: float) -> str:
        return "limit" if value == math.inf else format_value(value)

    if min(values) == math.inf:
        return unfinished
    return f"{word(median(values))} ({word(min(values))} to {word(max(values))})"


def _measured(runs: list[Result]) -> list[Result]:
    """The runs behind a row's figures. A dead end or a crash says nothing of a solve's length."""
    if not any(run.status in DECIDED for run in runs):
        return runs
    limits = (TIMED_OUT, CONFLICT_LIMIT)
    return [run for run in runs if run.status in DECIDED or failure_of(run) in limits]


def _count(value: float) -> str:
    """Format a count. It is a float because a median may end in .5."""
    return f"{value:,.1f}".removesuffix(".0")


def _time(seconds: float) -> str:
    return f"{seconds:.3f}" if seconds < 10 else f"{seconds:.1f}"


def _cut_short(text: str) -> str:
    text = printable(text)
    return text if len(text) <= WIDEST_CELL else f"{text[: WIDEST_CELL - 3]}..."


def _fitted(rows: list[list[str]]) -> list[str]:
    """Align the rows. A name that would make the table too wide goes on a line above its row."""
    if not rows:
        return []
    names = [printable(row[0]) for row in rows]
    figures = table([row[1:] for row in rows])
    room_for_name = WIDTH - len(GAP) - max(map(len, figures))
    name_width = max((len(name) for name in names if len(name) <= room_for_name), default=0)
    lines = []
    for name, line in zip(names, figures, strict=True):
        if len(name) > room_for_name:
            lines += wrap(name, WIDTH)
            name = ""
        lines.append(f"{name.ljust(name_width)}{GAP}{line}")
    return lines


# The notes below the table.


def terms_of(runs: Sequence[Result]) -> list[str]:
    """What was changed from what the user asked for, in one note for all the jigsaws."""
    on_folds = {run.terms: None for run in runs if run.terms and run.puzzle == "fold"}
    terms = {run.terms for run in runs if run.series and run.puzzle != "fold"}
    notes = [note for note in terms if note]
    if len(notes) > 1:
        notes = [
            "For equal terms, the runs on a puzzle go without any help that one of them lacks. "
            "Compare one puzzle to see which."
        ]
    elif notes and len(terms) > 1:
        notes = [f"On some of the puzzles: {notes[0]}"]
    return [*notes, *on_folds]


def _on_unequal_runs(runs: Sequence[Result]) -> list[str]:
    """Point out what differs between the rows and might be overlooked."""
    notes = []
    pruned = [run for run in runs if run.stats.get("pruning")]
    if idle_runs := sum(bool(run.stats.get("nothing_to_decide")) for run in runs):
        notes.append(
            f"In {plural(idle_runs, 'run')}, {NOTHING_TO_DECIDE}. "
            "Add --no-prune to see what the model does alone."
        )
    if any(run.encoding == "joins" for run in pruned) and any(
        "arcs" in run.stats["pruning"] for run in pruned
    ):
        notes.append("Only the cell encodings have the pruning steps corner and arcs.")
    own_models = [run for run in runs if "model" in run.stats and run.encoding is None]
    if pruned and own_models:
        notes.append(
            f"Our models are pruned, and {own_models[0].solver} is not; --no-prune evens that."
        )

    base_rules = {rule for run in runs if run.variant == BASE for rule in run.rules}
    base_encodings = {run.encoding for run in runs if run.variant == BASE and run.encoding}
    for run in runs:
        has_other_encoding = bool(base_encodings) and run.encoding not in base_encodings
        if run.left_out and has_other_encoding:  # no one encoding had all that was left out
            notes.append(f"{run.variant}: its encoding differs from the base's too.")
        if not base_rules.issuperset(run.rules) and run.variant != BASE:
            notes.append(f"{run.variant}: its rules differ, so its answer may differ too.")
    return notes


def _on_failures(runs: Sequence[Result]) -> list[str]:
    """Say how runs crashed or disagreed, and count the ways in which a row's runs fell short."""
    notes = []
    for series in by_series(runs).values():
        wrong = [run for run in series if run.fault or run.status in ("disagreement", "error")]
        complaints = [(str(complaint_about(run)), run.file) for run in wrong]
        if len(series) == 1:
            notes += [complaint for complaint, _ in complaints]
            continue
        notes += once_each(complaints, "run", len(series))
        endings = Counter(failure_of(run) for run in series if failure_of(run))
        measured = len(_measured(series))
        if len(endings) > 1 or measured < len(series):
            counts = ", ".join(f"{ending} {count:,}" for ending, count in endings.items())
            note = f"{name_of_run(series[0])}: {counts}."
            if measured < len(series):
                note += f" Its figures are from {measured:,} of its {len(series):,} runs."
            notes.append(note)
    on_boards = [(why, run.file) for run in runs for why in run.reasons if "give --size" in why]
    notes += once_each(on_boards, "run", len(runs))
    if any(run.status == "interrupted" for run in runs):
        notes.append("Interrupted: these are the runs that had finished.")
    if timed_out := sum(failure_of(run) == TIMED_OUT for run in runs):
        notes.append(f"{plural(timed_out, 'run')} timed out, under --each or --time-limit.")
    if stopped := sum(failure_of(run) == CONFLICT_LIMIT for run in runs):
        notes.append(f"{plural(stopped, 'run')} stopped at the limit on conflicts.")
    return notes
