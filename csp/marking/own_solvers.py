"""Run a user's Python function as a solver, and mark what it returns.

`csp.compare` and `csp.testing.assert_solves` use this. A `row` is the `Result` that reports the
function's run, as one row of a comparison.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from csp.api import run_verify
from csp.base.errors import InputError, excerpt
from csp.base.grid import Layout
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.symmetry import same_up_to_symmetry
from csp.marking.marker import Marker
from csp.marking.output import normalised
from csp.result import DECIDED, Check, Result
from csp.result.interruption import OUT_OF_TIME

# A user's solver takes the puzzle's text. It returns either a layout or `(part1, part2)`, with
# None for a part that it does not attempt.
OwnSolver = Callable[[str], Any]


def name_of(solver: OwnSolver) -> str:
    """The name of a function, of the function in a `partial`, or of a callable object's class."""
    function = solver.func if isinstance(solver, partial) else solver
    return getattr(function, "__name__", type(function).__name__)


def own_run(solver: OwnSolver, marker: Marker, watch: Watch) -> Result:
    """Call a user's solver within the time limit, and give its row of a comparison."""
    puzzle = marker.puzzle
    text = str(puzzle)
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
    row = replace(row, size=marker.result.size, stats=watch.stats())
    return marked(row, returned, marker)


def marked(row: Result, returned: Any, marker: Marker) -> Result:
    """Fill in the row with what a solver returned, and with our verdict."""
    if is_pair_of_answers(returned, marker):
        return marked_answers(row, returned, marker)
    return _marked_layout(row, returned, marker)


def is_pair_of_answers(returned: object, marker: Marker) -> bool:
    """Whether a solver returned `(part1, part2)`. A layout of two rows also has length 2."""
    if not isinstance(returned, list | tuple) or len(returned) != 2:
        return False
    return marker.puzzle.kind == "fold" or not isinstance(returned[0], list | tuple)


def marked_answers(row: Result, pair: Sequence[object], marker: Marker) -> Result:
    """Fill in the row with a solver's `(part1, part2)`, and with our verdict."""
    answers = {part: answer for part, answer in enumerate(pair, 1) if answer is not None}
    row = replace(row, part1=_for_a_table(pair[0]), part2=_for_a_table(pair[1]))
    if not answers:
        return replace(row, reasons=["neither part was attempted"])
    if marker.result.status not in DECIDED:
        return replace(row, reasons=["we have no answer of our own to compare this with"])
    is_right = marker.is_right(answers)
    if is_right is None:  # unknown
        return replace(row, reasons=["we could not rule out that another layout gives this"])
    unlike_ours = {
        part: answer for part, answer in answers.items() if not marker.is_ours(part, answer)
    }
    if is_right:
        return replace(row, status="solved", check="other-layout" if unlike_ours else "agrees")
    faults = ["no layout exists"] if marker.result.part1 is None else marker.faults(unlike_ours)
    return replace(row, status="disagreement", check="disagrees", reasons=faults)


def _marked_layout(row: Result, returned: Any, marker: Marker) -> Result:
    # To `run_verify`, None would mean the layout that a link puzzle holds.
    layout = [] if returned is None else returned
    try:
        verdict = run_verify(
            marker.puzzle, marker.options, marker.watch.for_side_job("mark"), layout
        )
    except InputError as error:
        cause = f"{row.solver} must return (part1, part2) or a layout, not {excerpt(str(returned))}"
        return replace(row, status="error", error=f"{cause}: {error.cause}")
    if verdict.status == "unknown":
        return replace(row, check="stuck", reasons=verdict.reasons)
    if not verdict.valid:
        return replace(row, status="disagreement", check="disagrees", reasons=verdict.faults)
    assert verdict.layout is not None
    answers = marker.answers_of(verdict.layout)
    return replace(
        row,
        status="solved",
        check=_check_of(verdict.layout, marker),
        layout=verdict.layout,
        size=verdict.size,
        part1=answers[1],
        part2=answers[2],
    )


def _check_of(layout: Layout, marker: Marker) -> Check:
    """Compare a valid layout with ours, up to symmetry."""
    assert marker.puzzle.kind != "fold"  # the verifier has already refused a fold
    if not marker.result.layout:
        return "skipped"
    if same_up_to_symmetry(marker.puzzle, marker.result.layout, layout):
        return "agrees"
    return "other-layout"


def _for_a_table(answer: object) -> Any:
    """Convert an answer to a number or a string, for JSON and the table."""
    if answer is None:
        return None
    if isinstance(answer, list | tuple):
        return "/".join(map(str, answer))
    return normalised(answer)
