"""Run a user's function as a solver, and mark what it returns."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from csp.api import run_verify
from csp.base.errors import InputError, excerpt
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.puzzle.symmetry import same_up_to_symmetry
from csp.marking.marker import Marker
from csp.marking.output import word
from csp.result import DECIDED, Check, Result
from csp.stopping import OUT_OF_TIME

# From the puzzle's text to `(part1, part2)`, with None for a part not attempted; or to a layout.
OwnSolver = Callable[[str], Any]


def name_of(solver: OwnSolver) -> str:
    return getattr(getattr(solver, "func", solver), "__name__", type(solver).__name__)


def own_run(solver: OwnSolver, marker: Marker, watch: Watch) -> Result:
    puzzle, text = marker.puzzle, str(marker.puzzle)
    row = Result(file=puzzle.name, puzzle=puzzle.kind, status="unknown", solver=name_of(solver))
    try:
        watch.enter("solve")
        with watch.enforced():
            returned = solver(text)
    except OutOfTime:
        return replace(row, check="stuck", reasons=[OUT_OF_TIME], stats=watch.stats())
    except (Exception, SystemExit) as error:
        cause = f"{row.solver} raised {type(error).__name__}: {error}"
        return replace(row, status="error", error=cause, stats=watch.stats())
    return marked(replace(row, size=marker.result.size, stats=watch.stats()), returned, marker)


def marked(row: Result, returned: object, marker: Marker) -> Result:
    if _is_answers(returned, marker):
        return _with_answers(row, returned, marker)
    try:
        layout = [] if returned is None else returned
        verdict = run_verify(marker.puzzle, marker.options, marker.watch.aside("mark"), layout)
    except InputError as error:
        cause = f"{row.solver} must return (part1, part2) or a layout, not {excerpt(str(returned))}"
        return replace(row, status="error", error=f"{cause}: {error.cause}")
    if verdict.status == "unknown":
        return replace(row, check="stuck", reasons=verdict.reasons)
    if not verdict:
        return replace(row, status="disagreement", check="disagrees", reasons=verdict.faults)
    assert marker.puzzle.kind != "fold"  # or the verifier would have refused
    assert verdict.layout is not None
    answers, ours = marker.answers_of(verdict.layout), marker.result.layout
    is_ours = ours and same_up_to_symmetry(marker.puzzle, ours, verdict.layout)
    check: Check = "agrees" if is_ours else "other-layout" if ours else "skipped"
    row = replace(row, status="solved", check=check, layout=verdict.layout, size=verdict.size)
    return replace(row, part1=answers[1], part2=answers[2])


def _is_answers(returned: object, marker: Marker) -> bool:
    """A pair, unless it is a layout of two rows."""
    if not isinstance(returned, list | tuple) or len(returned) != 2:
        return False
    return marker.puzzle.kind == "fold" or not isinstance(returned[0], list | tuple)


def _with_answers(row: Result, pair: Any, marker: Marker) -> Result:
    answers = {part: answer for part, answer in enumerate(pair, 1) if answer is not None}
    row = replace(row, part1=_shown(pair[0]), part2=_shown(pair[1]))
    if not answers:
        return replace(row, reasons=["neither part was attempted"])
    if marker.result.status not in DECIDED:
        return replace(row, reasons=["we have no answer of our own to compare this with"])
    is_right = marker.is_right(answers)
    if is_right is None:
        return replace(row, reasons=["we could not rule out that another layout gives this"])
    if is_right:
        is_ours = all(marker.is_ours(part, answer) for part, answer in answers.items())
        return replace(row, status="solved", check="agrees" if is_ours else "other-layout")
    wrong = {part: answer for part, answer in answers.items() if not marker.is_ours(part, answer)}
    faults = marker.faults(wrong) if marker.result.part1 is not None else ["no layout exists"]
    return replace(row, status="disagreement", check="disagrees", reasons=faults)


def _shown(answer: object) -> Any:
    """As JSON and a table can hold it."""
    if answer is None:
        return None
    text = "/".join(map(str, answer)) if isinstance(answer, list | tuple) else word(answer)
    return int(text) if text.isascii() and text.isdigit() and len(text) < 1000 else text
