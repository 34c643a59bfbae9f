"""Judge a layout that a user brings."""

from dataclasses import dataclass, field, replace

from csp.errors import plural
from csp.grid import Layout, Mismatch, board_of
from csp.jigsaw.posing import problem_on
from csp.jigsaw.reporting import with_problem
from csp.jigsaw.tiles import Jigsaw
from csp.jigsaw.verifier import inspect
from csp.options import Options
from csp.result import Report


@dataclass(frozen=True, kw_only=True)
class Verdict(Report):
    """What is wrong with a layout; nothing, if it is `valid`."""

    valid: bool = False
    faults: list[str] = field(default_factory=list)
    broken: list[Mismatch] | None = None
    mismatches: int | None = None

    def __bool__(self) -> bool:
        return self.valid


def judge(puzzle: Jigsaw, layout: Layout, options: Options) -> Verdict:
    """Without a size, any board will do that holds every tile."""
    verdict = Verdict(
        file=puzzle.name, puzzle=puzzle.kind, status="infeasible", warnings=list(puzzle.warnings)
    )
    board, count = options.board or board_of(layout), len(puzzle.tiles)
    if options.board is None and board.area != count:
        fault = f"the layout has {plural(board.area, 'cell')} for {plural(count, 'tile')}"
        advice = f"; give --size {board} to allow spare tiles" * (board.area < count)
        return replace(verdict, faults=[fault + advice])
    problem = problem_on(puzzle, board, options)
    inspection = inspect(problem, layout)
    return replace(
        with_problem(verdict, problem),
        status="infeasible" if inspection.all_faults else "solved",
        valid=not inspection.all_faults,
        faults=inspection.all_faults,
        broken=inspection.broken,
        mismatches=len(inspection.broken),
    )
