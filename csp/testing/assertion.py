"""Hold a function to a case, and say what went wrong."""

from csp.api import run_solve
from csp.base.grid import size_of
from csp.base.watch import Watch
from csp.generate import Case
from csp.marking.marker import Marker
from csp.marking.solvers import OwnSolver, marked, name_of
from csp.options import Options
from csp.result import Result

_CHECKPOINTS = {
    "corners": "corners",
    "monsters": "monsters",
    "filled": "# in the picture",
    "dots": "dots after each fold",
}
# The site serves a jigsaw with the first of these, and a sheet with the second.
ENDINGS = {"\n\n": "a blank line", "\n": "one newline", "": "no newline"}


def assert_solves(solver: OwnSolver, case: Case) -> None:
    """Raise `AssertionError`, with a diagnosis, unless a `solver` of the text of a `case` is right.

    The solver returns `(part1, part2)`, with None for a part not attempted; or a layout. It may
    expect any ending of the file.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    marker, name = marker_for(case), name_of(solver)
    failures: list[tuple[Exception | None, list[str]]] = []
    for text in dict.fromkeys([case.text, *(case.text.rstrip("\n") + end for end in ENDINGS)]):
        try:
            returned = solver(text)
        except Exception as error:
            failures.append((error, [f"it raised {error!r}"]))
            continue
        row = marked(Result(status="unknown", solver=name), returned, marker)
        if row.status == "solved":
            return
        failures.append((None, row.reasons[:20] or [str(row.error)]))
    cause, faults = min(failures, key=lambda failure: failure[0] is not None)  # an answer, if any
    lines = [f"{name} fails the case {case.name}:", *faults, *checkpoint_lines(marker)]
    raise AssertionError("\n  ".join(lines)) from cause


def marker_for(case: Case) -> Marker:
    size, solver = size_of(case.layout) if case.layout else None, "greedy" if case.fair else None
    options = Options(size=size, solver=solver, check=False)  # greedy has nothing to import
    return Marker(case.puzzle, options, run_solve(case.puzzle, options, Watch()), Watch())


def checkpoint_lines(marker: Marker) -> list[str]:
    expected = marker.checkpoints()
    values = {words: expected[key] for key, words in _CHECKPOINTS.items() if key in expected}
    return [
        f"expected {words}: {' '.join(map(str, value)) if isinstance(value, list) else value}"
        for words, value in values.items()
    ]
