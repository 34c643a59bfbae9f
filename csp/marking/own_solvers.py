"""Run a user's Python function as a solver, and mark what it returns.

`csp.compare` and `csp.testing.assert_solves` use this. A `row` is the `Result` that reports the
function's run, as one row of a comparison.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from inspect import signature
from pathlib import Path
from traceback import extract_tb
from typing import TYPE_CHECKING, Any, NamedTuple

from csp.api import run_verify
from csp.base.errors import InputError, message_of
from csp.base.grid import Layout, Size, size_of
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.problem import Aid
from csp.jigsaw.side_questions import Undecided
from csp.jigsaw.symmetry import same_up_to_symmetry
from csp.marking.marker import Marker
from csp.marking.output import normalised
from csp.marking.returned import (
    Claim,
    answer_in_words,
    claim_in,
    for_a_table,
    misuse_of,
    wrong_shape,
)
from csp.options import Options
from csp.reading import Puzzle
from csp.result import DECIDED, Check, Result
from csp.result.interruption import OUT_OF_TIME

if TYPE_CHECKING:
    from csp.cpsat.lent_solver import LentSolver

LONGEST_MESSAGE = 100  # characters of an exception; pytest shows only 240 of a comparison's `repr`
ROUNDING = 0.05  # seconds by which CP-SAT may stop ahead of its time limit

# A user's solver takes the puzzle's text, and a `CpSolver` if it has a parameter named `solver`. It
# returns a layout, or `(part1, part2)` with None for a part that it does not attempt, or a result
# with both. None by itself says that no layout exists.
OwnSolver = Callable[..., Any]


class Call(NamedTuple):
    """A call of a user's solver, before it is marked."""

    row: Result  # already final if the function crashed or ran out of time
    returned: Any = None


def name_of(solver: OwnSolver) -> str:
    """The name of a function, of the function in a `partial`, or of a callable object's class."""
    function = solver.func if isinstance(solver, partial) else solver
    return getattr(function, "__name__", type(function).__name__)


def takes_a_solver(function: OwnSolver) -> bool:
    """Whether it has a parameter `solver`, other than the text and with no value of its own."""
    try:
        _, *others = signature(function).parameters.values()
    except ValueError:  # it has no parameter, or is built in
        return False
    return any(each.name == "solver" and each.default in (None, each.empty) for each in others)


def lends_presolve(options: Options) -> bool:
    """As in our own runs, `--no-prune` switches CP-SAT's presolve off too."""
    return bool(options.prune) and Aid.PRESOLVE not in options.withheld


def lent_solver(function: OwnSolver, options: Options, watch: Watch) -> LentSolver | None:
    """A `CpSolver` that is set up as ours are, if the function wants one."""
    if not takes_a_solver(function):
        return None
    with watch.importing():
        from csp.cpsat.lent_solver import LentSolver
        from csp.cpsat.runner import Runner

    workers, seed = options.workers or 1, options.seed
    runner = Runner.tuned(options.params, options.log, num_workers=workers, random_seed=seed)
    return LentSolver(runner.with_defaults(cp_model_presolve=lends_presolve(options)), seed, watch)


def called(function: OwnSolver, text: str, solver: LentSolver | None) -> Any:
    return function(text, solver=solver) if solver else function(text)


def crash_in_words(error: BaseException, name: str) -> str:
    """The exception's type and message, and the innermost line of the function's own file."""
    frames = extract_tb(error.__traceback__)
    own_frames = [frame for frame in frames if frame.filename != __file__]
    in_own_file = [frame for frame in own_frames if frame.filename == own_frames[0].filename]
    words = f"{name} raised {type(error).__name__}"
    if message := " ".join(message_of(error).split()):
        words += f": {message[:LONGEST_MESSAGE]}"
    if in_own_file:
        words += f" ({Path(in_own_file[-1].filename).name}, line {in_own_file[-1].lineno})"
    return words


def call(function: OwnSolver, name: str, puzzle: Puzzle, options: Options, watch: Watch) -> Call:
    """Call a user's solver within the time limit."""
    text = str(puzzle)
    solver = lent_solver(function, options, watch)
    returned = crash = None
    stopped = None
    try:
        watch.enter("build" if solver else "solve")
        with watch.enforced():
            returned = called(function, text, solver)
    except OutOfTime:
        stopped = OUT_OF_TIME
    except (Exception, SystemExit) as error:
        crash = crash_in_words(error, name)
        stopped = OUT_OF_TIME if watch.remaining < 0 else None  # it may have wrapped our alarm
    row = Result(
        file=puzzle.name,
        puzzle=puzzle.kind,
        status="unknown",
        solver=name,
        stats=watch.stats(),
        warnings=watch.warnings,
    )
    # Once its solver has stopped at a limit, a function may read or return any nonsense.
    if solver and solver.why_stopped and not stopped:
        stopped = OUT_OF_TIME if watch.remaining < ROUNDING else solver.why_stopped
    if stopped:
        row = replace(row, check="stuck", reasons=[stopped])
        if stopped == OUT_OF_TIME:
            return Call(row)
        return Call(replace(row, error=crash and f"{crash}, after {stopped}"), returned)
    if solver and solver.why_invalid:
        return Call(_failed(row, f"{name} has an invalid model: {solver.why_invalid}"))
    if crash:
        return Call(_failed(row, crash))
    return Call(row, returned)


def row_of(made: Call, puzzle: Puzzle, get_marker: Callable[[], Marker]) -> Result:
    """Give a call's row. The marker may cost a solve, so it is fetched only for an answer."""
    row = made.row
    if row.check == "stuck" and made.returned is not None:  # it may have gone on by other means
        unstopped = replace(row, check="skipped", reasons=[])
        answered = row_of(Call(unstopped, made.returned), puzzle, get_marker)
        return answered if answered.check in ("agrees", "other-layout") else row
    if row.check != "skipped":
        return row
    if misuse := misuse_of(made.returned, puzzle):
        return _failed(row, f"{row.solver} {misuse}")
    marker = get_marker()
    return marked(replace(row, size=marker.result.size), claim_in(made.returned, puzzle), marker)


def _failed(row: Result, error: str) -> Result:
    return replace(row, status="error", check="disagrees", error=error)


def _disputed(row: Result, fault: str, details: Sequence[str] = ()) -> Result:
    return replace(
        row, status="disagreement", check="disagrees", fault=fault, reasons=list(details or [fault])
    )


def marked(row: Result, claim: Claim, marker: Marker) -> Result:
    """Fill in the row with what a solver claims, and with our verdict.

    There is one rule: a layout is right if it does not fall short of ours, and answers are right if
    they are those of such a layout.
    """
    if claim.status == "infeasible":
        return _marked_as_infeasible(row, marker.result)
    if claim.status not in DECIDED:
        return replace(row, check="stuck", reasons=[f"it returned the status {claim.status}"])
    row = replace(
        row, part1=for_a_table(claim.answers.get(1)), part2=for_a_table(claim.answers.get(2))
    )
    if claim.layout is None:
        return _marked_answers(row, claim.answers, marker)
    return _marked_layout(row, claim, marker)


def _marked_as_infeasible(row: Result, ours: Result) -> Result:
    if ours.status == "infeasible":
        return replace(row, status="infeasible", check="agrees", conflict=[])
    if ours.status not in DECIDED:
        return replace(row, reasons=["it finds no layout, and we could not check that"])
    return _disputed(
        row, f"it says that no layout exists (as None does), and {ours.solver} has a layout"
    )


def _marked_answers(row: Result, answers: dict[int, object], marker: Marker) -> Result:
    ours = marker.result
    if not answers:
        return replace(row, reasons=["neither part was attempted"])
    if ours.status not in DECIDED or (ours.merit and not ours.optimal):
        return replace(row, reasons=["we have no answer of our own to compare this with"])
    is_right = marker.is_right(answers)
    if isinstance(is_right, Undecided):
        return replace(row, reasons=["we could not rule out that another layout gives this"])
    unlike_ours = {
        part: answer for part, answer in answers.items() if not marker.is_ours(part, answer)
    }
    if is_right:
        return replace(row, status=ours.status, check="other-layout" if unlike_ours else "agrees")
    if ours.part1 is None:
        proof = f"{ours.solver} proves that the {Size(*ours.size or ())} board has no layout"
        return _disputed(row, f"it gives an answer, and {proof}")
    part = min(unlike_ours)
    given = answer_in_words(part, answers[part], marker)
    fault = f"part {part} is {given}, and {ours.solver} has {marker.expected_in_words(part)}"
    return _disputed(row, fault, marker.faults(unlike_ours))


def _marked_layout(row: Result, claim: Claim, marker: Marker) -> Result:
    watch = marker.watch.for_part("mark")
    try:
        verdict = run_verify(
            marker.puzzle, replace(marker.options, constraints=()), watch, claim.layout
        )
    except InputError as error:
        return _failed(
            row, f"{row.solver} {wrong_shape(claim.layout, marker.puzzle)}: {error.cause}"
        )
    if verdict.status == "unknown":
        return replace(row, check="stuck", reasons=verdict.reasons)
    allowed = (verdict.mismatches or 0) if marker.options.best else 0  # which come last
    if verdict.layout is None or len(verdict.faults) > allowed:
        return _disputed(row, f"its layout is not valid: {verdict.faults[0]}", verdict.faults)

    answers = marker.answers_of(verdict.layout)
    for part, given in claim.answers.items():
        if normalised(given) != answers[part]:
            in_words = answer_in_words(part, given, marker)
            return _disputed(
                row, f"part {part} is {in_words}, and its layout gives {answers[part]}"
            )
    row = replace(row, layout=verdict.layout, size=verdict.size, part1=answers[1], part2=answers[2])
    shortfall = marker.shortfall(verdict.layout, watch)
    has_goal = marker.result.merit or marker.options.constraints
    if isinstance(shortfall, str) and has_goal and verdict.subject != "picture":
        # If it gave bare ids, then the poses were our choice, and others may do better.
        posed = marker.pinned_to(claim.layout, size_of(verdict.layout), watch)
        if isinstance(posed, Undecided):
            shortfall = posed
        elif posed.layout and posed.layout != verdict.layout:
            return _marked_layout(row, claim._replace(layout=posed.layout), marker)
    if isinstance(shortfall, Undecided):
        return replace(row, reasons=["we could not tell whether its layout is as good as can be"])
    if shortfall:
        return _disputed(row, f"its layout {shortfall}")
    return replace(
        row, status="partial" if allowed else "solved", check=_check_of(verdict.layout, marker)
    )


def _check_of(layout: Layout, marker: Marker) -> Check:
    """Compare a valid layout with ours, up to symmetry."""
    assert marker.puzzle.kind != "fold"  # `misuse_of` lets only a pair through for a fold
    if not marker.result.layout:
        return "skipped"
    if same_up_to_symmetry(marker.puzzle, marker.result.layout, layout):
        return "agrees"
    return "other-layout"
