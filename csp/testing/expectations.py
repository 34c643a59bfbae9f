"""The expected answers and input formats that `csp test` and `assert_solves` share."""

from csp.api import run_solve
from csp.base.grid import size_of
from csp.base.watch import Watch
from csp.generate import Case
from csp.marking.marker import Marker
from csp.options import Options

# The trailing newlines that an input may have, with their descriptions. A solver passes if it
# handles any one of them.
ENDINGS = {"\n\n": "a blank line", "\n": "one newline", "": "no newline"}
UNLIKE_REAL_INPUTS = "no real input is like this one"

_CHECKPOINT_NAMES = {
    "corners": "corners",
    "monsters": "monsters",
    "filled": "# in the picture",
    "dots": "dots after each fold",
}


def served_ending(case: Case) -> str:
    """Give the ending of the real inputs that the Advent of Code site serves."""
    return "\n" if case.puzzle.kind == "fold" else "\n\n"


def with_ending(case: Case, ending: str) -> str:
    return case.text.rstrip("\n") + ending


def marker_for(case: Case) -> Marker:
    """Solve a case, and give the `Marker` that checks other answers against our result."""
    board = size_of(case.layout) if case.layout else None
    for solver in ("greedy", None):  # greedy avoids the slow import of OR-Tools
        options = Options(size=board, solver=solver, check=False)
        result = run_solve(case.puzzle, options, Watch())
        if (result.part1, result.part2) == (case.part1, case.part2):
            break
    return Marker(case.puzzle, options, result, Watch())


def checkpoint_lines(marker: Marker) -> list[str]:
    """List the intermediate values of a correct solver, such as "expected monsters: 27"."""
    lines = []
    for key, value in marker.checkpoints().items():
        if key in _CHECKPOINT_NAMES:
            shown = " ".join(map(str, value)) if isinstance(value, list) else value
            lines.append(f"expected {_CHECKPOINT_NAMES[key]}: {shown}")
    return lines
