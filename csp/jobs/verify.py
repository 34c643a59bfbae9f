"""The `verify` job: check a user's layout or picture, and name each of its faults."""

from collections.abc import Generator
from dataclasses import replace

from csp.base.errors import InputError, plural
from csp.base.grid import Layout
from csp.base.text import Text
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.tiles import Jigsaw
from csp.jigsaw.verifier import Inspection, broken_seams, inspect, local_faults
from csp.jobs.completion import completed, misfits
from csp.jobs.display import scene_of
from csp.jobs.reporting import with_problem
from csp.jobs.request import Request
from csp.jobs.verify_picture import picture_verdict
from csp.reading.layout_file import (
    NOT_A_ROW,
    PartialLayout,
    as_it_lies,
    as_partial_layout,
    text_or_object,
)
from csp.reading.picture_file import Printed, as_picture
from csp.result.interruption import last_of
from csp.result.verdicts import Verdict


def verify(request: Request, source: object, watch: Watch) -> Verdict:
    """Check `source`, a layout or a picture. If it is None, check the layout of a link puzzle."""
    puzzle = request.puzzle
    if request.own_constraints:
        raise InputError("the verifier cannot check own constraints, only rules; see csp.rule")
    given = _read(source, puzzle)
    template = Verdict(
        file=puzzle.name, puzzle=puzzle.kind, status="unknown", warnings=list(puzzle.warnings)
    )

    def reports() -> Generator[Verdict]:
        if isinstance(given, Printed):
            yield picture_verdict(request, given, template, watch)
        else:
            yield _verdict(request, given, template, watch)

    return last_of(reports(), template, watch)


def _read(source: object, puzzle: Jigsaw) -> PartialLayout | Printed:
    if source is None:
        if link := as_it_lies(puzzle):
            return link
        raise InputError("give a layout or a picture to verify; only a board link holds its own")
    source = text_or_object(source)
    if isinstance(source, Text) and not any(source.numbered()):  # as from a program that crashed
        raise InputError("is empty, and should hold a layout or a picture", source.name)
    if picture := as_picture(source, puzzle):
        return picture
    try:
        return as_partial_layout(source, puzzle)
    except InputError as error:
        if not puzzle.has_pixels or not error.cause.startswith(NOT_A_ROW):
            raise
        cause = error.cause.replace(NOT_A_ROW, f"{NOT_A_ROW}, or of a picture in # and .", 1)
        raise InputError(cause, error.file, error.line) from None


def _verdict(request: Request, given: PartialLayout, template: Verdict, watch: Watch) -> Verdict:
    verdict = replace(template, status="infeasible")  # until the layout has passed every test
    tile_count = len(request.puzzle.tiles)
    # Without `--size`, the layout's own board is used, and must have one cell for each tile.
    if request.options.size is None and given.board.area != tile_count:
        return replace(verdict, faults=[_wrong_area(given, request.puzzle)])

    problem = request.problem_on(request.options.size or given.board)
    verdict = with_problem(verdict, problem)
    if faults := misfits(given, problem):
        return replace(verdict, faults=faults, broken=[], mismatches=0)

    layout = completed(given, problem, watch)  # chooses missing poses, and pads empty cells
    if given.is_full:
        inspection = inspect(problem, layout)
        verdict = replace(verdict, layout=layout, unmet=problem.unmet(layout))
    else:
        inspection = _inspect_part(problem, layout, given)
    empty = frozenset(problem.board.cells()) - given.tiles.keys()
    verdict = replace(
        verdict,
        faults=inspection.all_faults,
        broken=inspection.broken,
        mismatches=len(inspection.broken),
        scene=scene_of(problem, layout, inspection.broken, empty),
    )
    return verdict if verdict.faults else replace(verdict, status="solved", valid=True)


def _wrong_area(given: PartialLayout, puzzle: Jigsaw) -> str:
    board, tile_count = given.board, len(puzzle.tiles)
    if puzzle.has_pixels and given.tiles and puzzle.by_id.keys().isdisjoint(given.tiles.values()):
        return "it holds no picture, and none of its numbers is the id of a tile"
    fault = f"the layout has {plural(board.area, 'cell')} for {plural(tile_count, 'tile')}"
    if board.area < tile_count:
        fault += f"; give --size {board} to allow spare tiles"
    return fault


def _inspect_part(problem: Problem, layout: Layout, given: PartialLayout) -> Inspection:
    """Inspect a partial layout. Only local rules, and seams between given tiles, can be checked."""
    empty = [cell for cell in problem.board.cells() if cell not in given.tiles]
    faults = [f"cell {row},{col} is empty" for row, col in empty]
    faults += local_faults(problem, layout, given.tiles)
    return Inspection(faults, broken_seams(problem, layout, frozenset(empty)))
