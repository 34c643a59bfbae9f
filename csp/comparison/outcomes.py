"""What the runs of a comparison came to: how each ended, and what there is to say of them all."""

import re
from collections.abc import Iterable, Sequence

from csp.base.errors import OUT_OF_CONFLICTS, plural
from csp.result import DECIDED, Result
from csp.result.interruption import OUT_OF_TIME

TIMED_OUT = "timed out"
CONFLICT_LIMIT = "conflict limit"
# These phases are our own work around a solver, which a user's function is spared.
_NOT_THE_SOLVERS = ("import", "verify", "unique", "check", "mistake", "explain")


def seconds_of(run: Result) -> float:
    phases = run.stats.get("seconds", {})
    return float(phases.get("total", 0) - sum(phases.get(name, 0) for name in _NOT_THE_SOLVERS))


def failure_of(run: Result) -> str | None:
    """In a word or two, why a run did not finish; None if it did."""
    if run.status in DECIDED:
        return "not proved best" if run.optimal is False else None
    if run.reasons == [OUT_OF_TIME]:
        return TIMED_OUT
    if run.reasons == [OUT_OF_CONFLICTS]:
        return CONFLICT_LIMIT
    if run.dead_end:
        return "dead end"
    if run.model_is_too_weak:
        return "not a layout"
    if run.status == "error" and run.check == "disagrees":
        return "crashed"
    return {"unknown": "undecided", "disagreement": "disputed"}.get(run.status, run.status)


def name_of_run(run: Result) -> str:
    """Such as "cpsat joins", with its variant if that is not the base."""
    variant, solver = run.series or ("base", str(run.solver or run.file))
    return solver if variant == "base" else f"{solver} with {variant}"


def complaint_about(run: Result) -> str | None:
    """Who failed and how, in one line; None if the run finished and agrees."""
    failure = failure_of(run)
    if failure is None and run.check != "disagrees" and not run.fault:
        return None
    name = name_of_run(run)
    if run.error:
        return run.error if run.error.startswith(f"{run.solver} ") else f"{name}: {run.error}"
    if run.dead_end:
        row, col = run.dead_end["cell"]
        return f"{name}: stuck at cell {row},{col}"
    return f"{name}: {run.fault or '; '.join(run.reasons[:2]) or failure}"


def once_each(remarks: Iterable[tuple[str, str | None]], noun: str, total: int) -> list[str]:
    """Give each kind of remark once, with its count. Remarks of a kind differ only in numbers.

    A remark comes with the name of its file, which is dropped from its start.
    """
    kinds: dict[str, list[tuple[str, str | None]]] = {}
    for remark, file in remarks:
        kind = re.sub(r"[0-9][0-9,]*( \w+?)?s?\b", "N", remark.removeprefix(f"{file}:"))
        kinds.setdefault(kind, []).append((remark, file))
    lines = []
    for (remark, file), *others in kinds.values():
        where = f", first in {file}" if file else ""
        lines.append(f"{remark} ({len(others) + 1:,} of {plural(total, noun)}{where})")
    return lines


def warnings_of(runs: Sequence[Result]) -> list[str]:
    """The runs' warnings, with each kind given once."""
    warnings = [(warning, run.file) for run in runs for warning in run.warnings]
    return once_each(warnings, "run", len(runs))
