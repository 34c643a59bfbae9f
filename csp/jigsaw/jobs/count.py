"""Count layouts. A solver finds at least one of each symmetric set; its images are added here."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from hashlib import blake2b

from csp.base import limits
from csp.base.checks import check_range
from csp.base.errors import InputError, LimitError, StuckError
from csp.base.grid import Layout
from csp.jigsaw.jobs.job import Job
from csp.jigsaw.jobs.lineup import named_solver
from csp.jigsaw.jobs.report import disputed, with_turn
from csp.jigsaw.puzzle.problem import Problem
from csp.jigsaw.puzzle.symmetry import image
from csp.jigsaw.puzzle.verifier import inspect
from csp.jigsaw.solvers.interface import Turn
from csp.result import Count
from csp.stopping import last_of


def count(job: Job, limit: int | None, listed: bool) -> Count:
    if job.options.best:
        raise InputError("--best looks for one layout; it cannot be counted")
    blank = replace(job.blank(Count), layouts=[] if listed else None)
    attempt = partial(_attempt, job, check_range("limit", limit, 1))
    return last_of(job.reports(attempt, blank), blank, job.watch)


def _attempt(job: Job, limit: int | None, problem: Problem, report: Count) -> Generator[Count]:
    solver, tally = named_solver(job.solver_name, job.options, job.watch), _Tally(problem)
    with closing(solver.layouts(problem, job.watch)) as events:
        for event in events:
            if isinstance(event, Turn):
                report = with_turn(report, event)
                yield report
                continue
            for layout in tally.new_images(event.layout):
                if faults := inspect(problem, layout).against(problem):
                    yield disputed(report, str(report.solver), faults)
                    return
                report = _counted(report, tally, layout)
                job.watch.news = f"{report.total:,} layouts"
                if report.total == limit:
                    yield replace(report, status="solved")
                    return
                yield report
    yield replace(report, status="solved" if report.total else "infeasible", complete=True)


def _counted(report: Count, tally: "_Tally", layout: Layout) -> Count:
    try:
        limits.LAYOUTS.check(len(tally.seen))
        if report.layouts is not None:
            limits.LISTED_CELLS.check(len(tally.seen) * tally.problem.board.area)
            report.layouts.append(layout)
    except LimitError as error:
        raise StuckError(f"stopped {error}") from None  # the count so far is still worth having
    return replace(report, total=len(tally.seen), distinct=len(tally.classes))


class _Tally:
    """Layouts are remembered by a 128-bit digest, so that millions fit."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.seen: set[bytes] = set()
        self.classes: set[bytes] = set()

    def new_images(self, layout: Layout) -> Iterator[Layout]:
        if _digest(layout) in self.seen:
            return
        problem = self.problem
        images = {pose: image(problem.puzzle, layout, pose) for pose in problem.board.symmetries}
        digests = {pose: _digest(each) for pose, each in images.items()}
        self.classes.add(min(digests.values()))
        for pose in problem.symmetries:
            if digests[pose] not in self.seen:
                self.seen.add(digests[pose])
                yield images[pose]


def _digest(layout: Layout) -> bytes:
    numbers = [8 * tile + 4 * flipped + turns for row in layout for tile, turns, flipped in row]
    return blake2b(repr(numbers).encode(), digest_size=16).digest()
