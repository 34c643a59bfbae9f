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
from typing import Any

from csp.base.columns import GAP, table
from csp.base.errors import plural, printable
from csp.comparison.plans import BASE
from csp.result import DECIDED, Result
from csp.result.interruption import OUT_OF_TIME
from csp.result.report import sentence

WIDTH = 100
WIDEST_CELL = 24  # characters; a longer answer is truncated, but `--json` has all of it
TIMED_OUT = "timed out"

_WORST_FIRST = ("disagrees", "other-layout", "agrees", "stuck", "skipped")


class Comparison(list[Result]):
    """A list with a `Result` for each run. It prints as the table of `csp compare`."""

    def __str__(self) -> str:
        return "\n".join(printable(line) for line in self.lines())

    def __repr__(self) -> str:
        return f"<Comparison of {plural(len(self), 'run')}>"

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        """IPython and Jupyter show what this writes."""
        printer.text(str(self))

    def by_series(self) -> dict[tuple[str, str], list[Result]]:
        """The runs of each variant and solver, over all the files and seeds."""
        series: dict[tuple[str, str], list[Result]] = {}
        for run in self:
            if run.series:  # a result with no series reports an error or an interruption
                series.setdefault(run.series, []).append(run)
        return series

    @property
    def has_variants(self) -> bool:
        return any(run.variant not in (None, BASE) for run in self)

    def lines(self) -> list[str]:
        series = list(self.by_series().values())
        notes = _notes(self)
        rows = []
        if series:
            files = {run.file for runs in series for run in runs}
            is_summary = len(files) > 1 or any(len(runs) > 1 for runs in series)
            rows = _summary_rows(series) if is_summary else _single_rows(series)
            rows, shared_solver = self._with_names(rows, series)
            if is_summary:
                notes.insert(0, "Each figure is the median, with the least and the most after it.")
            if shared_solver:
                notes.insert(0, f"Every run is by {shared_solver}.")
        wrapped = [line for note in notes for line in wrap(printable(note), WIDTH)]
        blank_line = [""] if rows and notes else []
        return [*_fitted(rows), *blank_line, *wrapped]

    def _with_names(
        self, rows: list[list[str]], series: list[list[Result]]
    ) -> tuple[list[list[str]], str | None]:
        """Prefix each row with its variant, its solver or both.

        If all the variants use one solver, its column is left out, and its name is returned as the
        second value. Otherwise that value is None.
        """
        variants = ["variant", *(str(runs[0].variant) for runs in series)]
        solvers = ["solver", *(_solver_of(runs) for runs in series)]
        shared = None
        if not self.has_variants:
            columns = [solvers]
        elif len(set(solvers[1:])) == 1:
            columns, shared = [variants], solvers[1]
        else:
            columns = [variants, [_cut_short(solver) for solver in solvers]]
        names = zip(*columns, strict=True)
        return [[*name, *row] for name, row in zip(names, rows, strict=True)], shared


def seconds_of(run: Result) -> float:
    """Give a run's time, without the time to import a solver or to trace greedy's mistake."""
    phases = run.stats.get("seconds", {})
    return float(phases.get("total", 0) - phases.get("import", 0) - phases.get("mistake", 0))


def _conflicts_of(run: Result) -> int | None:
    conflicts: int | None = run.stats.get("search", {}).get("conflicts")
    return conflicts


def _solver_of(runs: list[Result]) -> str:
    """Name a series' solver, such as "cpsat joins". The default encoding may vary by file."""
    encodings = dict.fromkeys(run.encoding for run in runs if run.encoding)
    return f"{runs[0].solver} {'/'.join(encodings)}".strip()


def failure_of(run: Result) -> str | None:
    """In a word or two, why a run did not decide its puzzle."""
    if run.status in DECIDED:
        return None
    if run.reasons == [OUT_OF_TIME]:
        return TIMED_OUT
    if run.dead_end:
        return "dead end"
    if run.model_is_too_weak:
        return "not a layout"
    return {"unknown": "undecided", "disagreement": "disputed"}.get(run.status, run.status)


def _single_rows(series: list[list[Result]]) -> list[list[str]]:
    rows = [["part 1", "part 2", "check", "conflicts", "seconds"]]
    for [run] in series:
        part1 = "no layout" if run.status == "infeasible" else failure_of(run) or "-"
        if run.part1 is not None:
            part1 = _cut_short(str(run.part1))
        part2 = "-" if run.part2 is None else _cut_short(str(run.part2))
        conflicts = _conflicts_of(run)
        conflicts_text = "-" if conflicts is None else _count(conflicts)
        rows.append([part1, part2, run.check, conflicts_text, _time(seconds_of(run))])
    return rows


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
    """Format as "median (least to most)". An undecided run counts as infinitely large."""
    values = [measure(run) if run.status in DECIDED else math.inf for run in runs]
    failures = {failure_of(run) for run in runs} - {None}
    unfinished = TIMED_OUT if failures == {TIMED_OUT} else "unsolved"

    def word(value: float) -> str:
        return unfinished if value == math.inf else format_value(value)

    if min(values) == math.inf:
        return unfinished
    return f"{word(median(values))} ({word(min(values))} to {word(max(values))})"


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


def _notes(runs: Sequence[Result]) -> list[str]:
    """Give the notes that go below the table, without duplicates."""
    notes = []
    # CP-SAT is idle in a run where pruning alone decides the puzzle.
    idle_runs = sum(bool(run.stats.get("nothing_to_decide")) for run in runs)
    if idle_runs:
        notes.append(
            f"In {plural(idle_runs, 'run')}, pruning left CP-SAT nothing to decide. "
            "Add --no-prune to see what the model does alone."
        )
    base_rules = {rule for run in runs if run.variant == BASE for rule in run.rules}
    base_encodings = {run.encoding for run in runs if run.variant == BASE and run.encoding}
    for run in runs:
        has_other_encoding = bool(base_encodings) and run.encoding not in base_encodings
        if run.left_out and has_other_encoding:  # `--without` may choose an encoding unasked
            notes.append(
                f"{run.variant}: its encoding differs from the base's too. "
                f"Add --encoding {run.encoding} to compare like with like."
            )
        has_extra_rules = not base_rules.issuperset(run.rules)
        if has_extra_rules and run.variant != BASE:
            notes.append(f"{run.variant}: its rules differ, so its answer may differ too.")
        if run.status == "disagreement":
            notes.append(sentence(run.reasons[0]))
        elif run.status == "interrupted":
            notes.append("Interrupted: these are the runs that had finished.")
    timed_out = Counter(run.series for run in runs if failure_of(run) == TIMED_OUT)
    if timed_out:
        notes.append(f"{plural(timed_out.total(), 'run')} timed out; --each gives a run longer.")
    return list(dict.fromkeys(notes))
