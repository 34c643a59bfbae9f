"""Start a job on a puzzle, and solve a puzzle of either kind.

`api.py` has the other jobs, which a solve has no need to import.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from csp.base.errors import in_file
from csp.base.signals import uninterrupted
from csp.base.watch import Watch
from csp.fold.solve import solve as solve_sheet
from csp.jobs.request import Request
from csp.jobs.solve import solve as solve_jigsaw
from csp.options import Options
from csp.reading import Puzzle, as_jigsaw
from csp.result import Result


def run_solve(puzzle: Puzzle, options: Options, watch: Watch) -> Result:
    if puzzle.kind == "fold":
        return solve_sheet(puzzle, options, watch)
    with requesting(puzzle, options, "solve") as request:
        return solve_jigsaw(request, watch)


@contextmanager
def requesting(puzzle: Puzzle, options: Options, verb: str) -> Iterator[Request]:
    """Give the `Request` for a jigsaw job, and add the puzzle's file name to errors that lack one.

    `verb` names the job in the error for a fold puzzle: "there is nothing to count".
    """
    jigsaw = as_jigsaw(puzzle, verb)
    has_own_encoding = not isinstance(options.encoding, str | None)
    with in_file(jigsaw.name):
        if options.constraints or has_own_encoding:
            with uninterrupted():
                from csp.open_model import request_for  # imported late, since it imports OR-Tools
            yield request_for(jigsaw, options)
        else:
            yield Request(jigsaw, options)
