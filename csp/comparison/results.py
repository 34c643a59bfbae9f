"""`Comparison`, which is what `csp.compare` returns."""

from collections import defaultdict
from typing import Any

from csp.base.errors import plural, printable
from csp.comparison import table
from csp.comparison.outcomes import complaint_about, failure_of, seconds_of, warnings_of
from csp.result import Result
from csp.result.report import NOTHING_TO_DECIDE

LONGEST_REPR = 240  # characters; pytest cuts the middle out of a longer one


class Comparison(list[Result]):
    """A list with a `Result` for each run. It prints as the table of `csp compare`."""

    def __bool__(self) -> bool:
        """True only if every run finished, and none contradicts another."""
        return len(self) > 0 and not any(complaint_about(run) for run in self)

    def __getitem__(self, index: Any) -> Any:
        """A slice is a comparison too, since a plain list would be true whatever its runs did."""
        item = super().__getitem__(index)
        return Comparison(item) if isinstance(index, slice) else item

    def __add__(self, other: Any) -> Any:
        return Comparison([*self, *other])

    def __radd__(self, other: Any) -> "Comparison":
        return Comparison([*other, *self])

    def __mul__(self, times: Any) -> "Comparison":
        return Comparison(list(self) * times)

    __rmul__ = __mul__

    def copy(self) -> "Comparison":
        return Comparison(self)

    def __repr__(self) -> str:
        """One line, which says why if the comparison is false, since that is what pytest shows."""
        start = f"<Comparison of {plural(len(self), 'run')}"
        failed = [run for run in self if complaint_about(run)]
        if self and _answers_differ(self):
            return f"{start}, which are all valid, but give different answers>"
        if self and all(run.check == "skipped" for run in self) and not failed:
            return f"{start}, which finished unchecked>"
        if not failed:
            return f"{start}, which all agree>" if self else f"{start}>"
        # A wrong answer or a crash says more than a run that merely did not finish.
        failed.sort(key=lambda run: run.check != "disagrees")
        where = f" in {failed[0].file}," if len({run.file for run in self}) > 1 else ""
        line = printable(f"{start}:{where} {complaint_about(failed[0])}")
        if failed[0].puzzle == "fold" and failed[0].terms:  # it may speak of a solver never named
            line += f". {failed[0].terms.removesuffix('.')}"
        end = f"; and {len(failed) - 1:,} more failed>" if len(failed) > 1 else ">"
        room = LONGEST_REPR - len(end)
        return (line if len(line) <= room else f"{line[: room - 3]}...") + end

    def __str__(self) -> str:
        return "\n".join(printable(line) for line in table.lines(self))

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        """IPython and Jupyter show what this writes."""
        warnings = [printable(f"warning: {warning}") for warning in warnings_of(self)]
        printer.text("\n".join([*warnings, str(self)]))

    def rows(self) -> list[dict[str, Any]]:
        """A dictionary for each run, with the columns of the CSV as keys, as pandas takes them."""
        return [_row(run) for run in self]


def _answers_differ(runs: Comparison) -> bool:
    """Whether two runs on a jigsaw differ, as valid layouts or other rules can make them do."""
    answers = defaultdict(set)
    for run in runs:
        for key in ("part1", "part2") if run.puzzle != "fold" else ():
            if run.status == "infeasible" or getattr(run, key) is not None:
                answers[run.file, key].add(getattr(run, key))
    return any(len(each) > 1 for each in answers.values())


def _row(run: Result) -> dict[str, Any]:
    model, search = run.stats.get("model", {}), run.stats.get("search", {})
    seconds, puzzle = run.stats.get("seconds", {}), run.stats.get("puzzle", {})
    return {
        "file": run.file,
        "solver": run.solver,
        "encoding": run.encoding,
        "status": run.status,
        "part1": run.part1,
        "part2": run.part2,
        "check": run.check,
        "candidates": model.get("candidates"),
        "variables": model.get("variables"),
        "constraints": model.get("constraints"),
        "graph_s": seconds.get("graph"),
        "prune_s": seconds.get("prune"),
        "build_s": seconds.get("build"),
        "solve_s": seconds.get("solve"),
        "total_s": round(seconds_of(run), 4) if seconds else None,
        "size": "x".join(map(str, run.size)) if run.size else None,
        "labels": puzzle.get("labels"),
        "branches": search.get("branches"),
        "conflicts": search.get("conflicts"),
        "note": _note(run),
        "variant": run.variant,
        "seed": run.seed,
        "tiles": puzzle.get("tiles"),
        "tile_size": puzzle.get("tile_size"),
        "edges": puzzle.get("edges"),
        "deterministic_s": run.stats.get("deterministic_s"),
    }


def _note(run: Result) -> str | None:
    if run.dead_end:
        return "dead end"
    if run.status == "unknown":
        return "; ".join(run.reasons)
    if failure_of(run):
        return run.error or run.cause or run.fault or "; ".join(run.reasons[:1]) or failure_of(run)
    return NOTHING_TO_DECIDE if run.stats.get("nothing_to_decide") else None
