"""Hold a function to a case, and say what went wrong."""

from csp.api import run_solve
from csp.base.grid import size_of
from csp.base.watch import Watch
from csp.generate import Case
from csp.marking import Marker
from csp.options import Options
from csp.own_solvers import OwnSolver, marked, name_of
from csp.result import Result

_CHECKPOINTS = {
    "part1": "part 1",
    "part2": "part 2",
    "corners": "corners",
    "monsters": "monsters",
    "filled": "# in the picture",
    "dots": "dots after each fold",
}


def assert_solves(solver: OwnSolver, case: Case) -> None:
    """Raise `AssertionError`, with a diagnosis, unless `solver(case.text)` is right.

    The solver returns `(part1, part2)`, with None for a part not attempted; or a layout.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    marker, name = marker_for(case), name_of(solver)
    try:
        returned = solver(case.text)
    except Exception as error:
        raise AssertionError(_diagnosis(name, case, marker, [f"it raised {error!r}"])) from error
    row = marked(Result(status="unknown", solver=name), returned, marker)
    if row.status != "solved":
        raise AssertionError(_diagnosis(name, case, marker, row.reasons or [str(row.error)]))


def marker_for(case: Case) -> Marker:
    options = Options(size=size_of(case.layout) if case.layout else None, check=False)
    return Marker(case.puzzle, options, run_solve(case.puzzle, options, Watch()))


def checkpoint_lines(marker: Marker) -> list[str]:
    expected = marker.checkpoints()
    values = {words: expected[key] for key, words in _CHECKPOINTS.items() if key in expected}
    return [
        f"expected {words}: {' '.join(map(str, value)) if isinstance(value, list) else value}"
        for words, value in values.items()
    ]


def _diagnosis(name: str, case: Case, marker: Marker, faults: list[str]) -> str:
    purpose = [f"the case is built to show this: {case.purpose}"] if case.purpose else []
    lines = [*faults[:10], *checkpoint_lines(marker), *purpose]
    return "\n  ".join([f"{name} fails the case {case.name}:", *lines])
