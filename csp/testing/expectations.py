"""What we expect of any solver on a case, whether it is a program or a function."""

from csp.api import run_solve
from csp.base.grid import size_of
from csp.base.watch import Watch
from csp.generate import Case
from csp.marking.marker import Marker
from csp.options import Options

# The ways in which a file may end, each with its name. A solver may need any one of them.
ENDINGS = {"\n\n": "a blank line", "\n": "one newline", "": "no newline"}
UNLIKE_REAL_INPUTS = "no real input is like this one"

_CHECKPOINT_NAMES = {
    "corners": "corners",
    "monsters": "monsters",
    "filled": "# in the picture",
    "dots": "dots after each fold",
}


def served_ending(case: Case) -> str:
    """How the site's own files end."""
    return "\n" if case.puzzle.kind == "fold" else "\n\n"


def with_ending(case: Case, ending: str) -> str:
    return case.text.rstrip("\n") + ending


def marker_for(case: Case) -> Marker:
    board = size_of(case.layout) if case.layout else None
    solver = "greedy" if case.fair else None  # greedy spares us the import of OR-Tools
    options = Options(size=board, solver=solver, check=False)
    return Marker(case.puzzle, options, run_solve(case.puzzle, options, Watch()), Watch())


def checkpoint_lines(marker: Marker) -> list[str]:
    """What a right solver finds on its way, such as "expected monsters: 27"."""
    lines = []
    for key, value in marker.checkpoints().items():
        if key in _CHECKPOINT_NAMES:
            shown = " ".join(map(str, value)) if isinstance(value, list) else value
            lines.append(f"expected {_CHECKPOINT_NAMES[key]}: {shown}")
    return lines
