"""`assert_solves`, which tests a user's Python function on a case and says what went wrong.

An "ending" is the trailing newlines of the input. Each ending is tried, and one pass is enough.
"""

from numbers import Number
from pathlib import Path
from traceback import extract_tb
from typing import NamedTuple

from csp.base.errors import InputError
from csp.base.limits import is_whole
from csp.base.watch import Watch
from csp.generate import Case
from csp.marking.marker import Marker
from csp.marking.own_solvers import (
    OwnSolver,
    called,
    lent_solver,
    marked,
    name_of,
)
from csp.marking.returned import claim_in, is_pair_of_answers, misuse_of, quoted
from csp.options import Options
from csp.result import DECIDED, Result
from csp.testing.expectations import (
    ENDINGS,
    UNLIKE_REAL_INPUTS,
    checkpoint_lines,
    marker_for,
    with_ending,
)

_MOST_LINES = 40  # how many faults are reported; a wrong layout may have hundreds


class _Failure(NamedTuple):
    """How a solver failed on one ending of the file."""

    lines: list[str]
    error: BaseException | None = None  # the exception that the solver raised, if any

    @property
    def progress(self) -> tuple[bool, list[int]]:
        """A sort key for how far the solver got.

        Returning beats raising, and raising at a later line of its source beats an earlier one.
        """
        if self.error is None:
            return True, []
        return False, [frame.lineno or 0 for frame in extract_tb(self.error.__traceback__)]


def assert_solves(solver: OwnSolver, case: Case, part: int | None = None) -> None:
    """Raise `AssertionError`, with a diagnosis, unless the `solver` gets the `case` right.

    The solver takes the puzzle's text. It returns either a layout or `(part1, part2)`, with None
    for a part not attempted. Given a `part`, it returns that part's answer alone. The text is tried
    with no, one and two trailing newlines, and the solver need only handle one of these.

    A number in an answer may be an int, its digits as a string, or a float that equals it exactly.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    _check_arguments(solver, case, part)
    marker = marker_for(case)
    texts = [case.text, *(with_ending(case, ending) for ending in ENDINGS)]
    failures = []
    for text in dict.fromkeys(texts):
        failure = _failure_on(text, solver, marker, part)
        if failure is None:
            return
        failures.append(failure)

    furthest = max(failures, key=lambda failure: failure.progress)
    lines = [f"{name_of(solver)} fails the case {case.name}:", *furthest.lines[:_MOST_LINES]]
    lines += checkpoint_lines(marker)
    if not case.fair:
        lines.append(UNLIKE_REAL_INPUTS)
    raise AssertionError("\n  ".join(lines)) from furthest.error


def _check_arguments(solver: object, case: object, part: object) -> None:
    if not callable(solver):
        raise InputError(
            "assert_solves takes a function of the puzzle's text, and then a case; "
            f"its first argument is of type {type(solver).__name__}"
        )
    if not isinstance(case, Case):
        raise InputError(
            "assert_solves takes one case, such as an item of csp.testing.cases('fold') or "
            "what csp.generate.jigsaw() gives; "
            f"its second argument is of type {type(case).__name__}"
        )
    if part is not None and not (is_whole(part) and part in (1, 2)):
        raise InputError(f"part must be 1 or 2, not {part!r}")
    if part == 2 and case.puzzle.kind == "pieces":
        raise InputError("coloured pieces have no picture, and so no part 2")


def _failure_on(text: str, solver: OwnSolver, marker: Marker, part: int | None) -> _Failure | None:
    lent = lent_solver(solver, Options(), Watch())
    try:
        returned = called(solver, text, lent)
    except (Exception, SystemExit) as error:
        if lent and lent.why_invalid:
            return _Failure([f"it has an invalid model: {lent.why_invalid}"], error)
        frame = extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}, line {frame.lineno}"
        return _Failure([f"it raised {error!r} at {place}"], error)

    if lent and lent.why_invalid:
        return _Failure([f"it has an invalid model: {lent.why_invalid}"])
    if lent and returned is None and lent.why_stopped:
        return _Failure([lent.why_stopped])
    if advice := _advice_on_parts(returned, marker, part):
        return _Failure([f"it returned {quoted(returned)}; {advice}"])
    if part is None and (misuse := misuse_of(returned, marker.puzzle)):
        return _Failure([f"it {misuse}"])
    pair = (returned, None) if part == 1 else (None, returned)
    claim = claim_in(pair if part else returned, marker.puzzle)
    verdict = marked(Result(status="unknown", solver=name_of(solver)), claim, marker)
    if verdict.status in DECIDED:
        return None
    return _Failure(list(verdict.reasons) or [str(verdict.error)])


def _advice_on_parts(returned: object, marker: Marker, part: int | None) -> str | None:
    """Give advice if the returned value has the wrong shape for the `part` argument."""
    if part is None:
        if isinstance(returned, str | Number):
            return "return (part1, part2), or give part=1 or part=2 for one answer alone"
    elif returned is None or is_pair_of_answers(returned, marker.puzzle):
        return f"with part={part}, return that part's answer alone"
    return None
