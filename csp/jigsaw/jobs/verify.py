"""Judge a layout that a user brings."""

from collections.abc import Generator
from dataclasses import replace

from csp.base.errors import InputError, plural
from csp.base.grid import Layout
from csp.base.watch import Watch
from csp.jigsaw.formats.layouts import PartialLayout, as_it_lies, as_partial_layout
from csp.jigsaw.jobs.completion import completed, misfits
from csp.jigsaw.jobs.prepare import Request
from csp.jigsaw.jobs.report import scene_of, with_problem
from csp.jigsaw.problem import Problem
from csp.jigsaw.verifier import Inspection, broken_seams, inspect, local_faults
from csp.result import Verdict
from csp.stopping import last_of


def verify(request: Request, source: object, watch: Watch) -> Verdict:
    puzzle = request.puzzle
    if request.own:
        raise InputError("the verifier cannot check own constraints, only rules; see csp.rule")
    given = as_it_lies(puzzle) if source is None else as_partial_layout(source, puzzle)
    if given is None:
        raise InputError("give a layout to verify; only a board link holds one of its own")
    blank = Verdict(
        file=puzzle.name, puzzle=puzzle.kind, status="unknown", warnings=list(puzzle.warnings)
    )
    return last_of(_steps(request, given, blank, watch), blank, watch)


def _steps(
    request: Request, given: PartialLayout, blank: Verdict, watch: Watch
) -> Generator[Verdict]:
    """Without a size, any board will do that holds every tile."""
    size, count = request.options.size, len(request.puzzle.tiles)
    board, verdict = size or given.board, replace(blank, status="infeasible")
    if size is None and board.area != count:
        fault = f"the layout has {plural(board.area, 'cell')} for {plural(count, 'tile')}"
        advice = f"; give --size {board} to allow spare tiles" if board.area < count else ""
        yield replace(verdict, faults=[fault + advice])
        return
    problem = request.problem_on(board)
    verdict = with_problem(verdict, problem)
    if faults := misfits(given, problem):
        yield replace(verdict, faults=faults, broken=[], mismatches=0)
        return
    layout = completed(given, problem, watch)
    found = inspect(problem, layout) if given.is_full else _inspect_part(problem, layout, given)
    empty = frozenset(board.cells()) - given.tiles.keys()
    yield replace(
        verdict,
        status="infeasible" if found.all_faults else "solved",
        valid=not found.all_faults,
        layout=layout if given.is_full else None,
        faults=found.all_faults,
        broken=found.broken,
        mismatches=len(found.broken),
        unmet=problem.unmet(layout) if given.is_full else None,
        scene=scene_of(problem, layout, found.broken, empty),
    )


def _inspect_part(problem: Problem, layout: Layout, given: PartialLayout) -> Inspection:
    """The placed tiles alone. A rule that spans cells cannot be judged yet."""
    empty = [cell for cell in problem.board.cells() if cell not in given.tiles]
    faults = [f"cell {row},{col} is empty" for row, col in empty]
    broken = [x for x in broken_seams(problem, layout) if given.tiles.keys() >= set(x.cells)]
    return Inspection(faults + local_faults(problem, layout, given.tiles), broken)
