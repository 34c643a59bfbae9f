"""Judge a layout that a user brings."""

from dataclasses import replace

from csp.base.errors import InputError, plural
from csp.base.grid import Layout, board_of
from csp.jigsaw.jobs.prepare import Request
from csp.jigsaw.jobs.report import with_problem
from csp.jigsaw.puzzle.verifier import inspect
from csp.result import Verdict


def verify(request: Request, layout: Layout) -> Verdict:
    """Without a size, any board will do that holds every tile."""
    puzzle, options = request.puzzle, request.options
    if request.own:
        raise InputError(
            "the verifier cannot check own constraints, only seams and rules; see csp.rule"
        )
    verdict = Verdict(
        file=puzzle.name, puzzle=puzzle.kind, status="infeasible", warnings=list(puzzle.warnings)
    )
    board, count = options.size or board_of(layout), len(puzzle.tiles)
    if options.size is None and board.area != count:
        fault = f"the layout has {plural(board.area, 'cell')} for {plural(count, 'tile')}"
        advice = f"; give --size {board} to allow spare tiles" if board.area < count else ""
        return replace(verdict, faults=[fault + advice])
    problem = request.problem_on(board)
    inspection = inspect(problem, layout)
    return replace(
        with_problem(verdict, problem),
        status="infeasible" if inspection.all_faults else "solved",
        layout=layout,
        valid=not inspection.all_faults,
        faults=inspection.all_faults,
        broken=inspection.broken,
        unmet=None if inspection.faults else problem.unmet(layout),
        mismatches=len(inspection.broken),
    )
