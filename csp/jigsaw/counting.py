"""Count layouts. A solver finds at least one of each symmetric set; its images are added here."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from hashlib import blake2b

from csp import limits
from csp.errors import InputError, LimitError, StuckError
from csp.grid import Layout
from csp.jigsaw.job import Job
from csp.jigsaw.problem import Problem
from csp.jigsaw.reporting import disputed, with_problem
from csp.jigsaw.symmetry import image
from csp.jigsaw.verifier import inspect
from csp.options import check_range
from csp.result import Report
from csp.stopping import last_of


@dataclass(frozen=True, kw_only=True)
class Count(Report):
    """How many layouts obey the rules. Unless `complete`, there may be more."""

    total: int = 0
    distinct: int = 0
    complete: bool = False
    layouts: list[Layout] | None = field(default=None, repr=False)


def count(job: Job, limit: int | None, listed: bool) -> Count:
    check_range("limit", limit, 1)
    if job.options.best:
        raise InputError("--best looks for one layout; it cannot be counted")
    if job.solver_name == "greedy":
        raise InputError("the greedy solver cannot count; choose cpsat or search")
    blank = replace(job.blank(Count), layouts=[] if listed else None)
    return last_of(_steps(job, blank, limit), blank, job.watch)


def _steps(job: Job, blank: Count, limit: int | None) -> Generator[Count]:
    for problem in job.problems():
        tally, report = _Tally(problem), with_problem(blank, problem)
        yield report
        with closing(job.exact_solver.layouts(problem, job.watch)) as found:
            for layout in (new for each in found for new in tally.new_images(each)):
                if faults := inspect(problem, layout).against(problem):
                    yield disputed(report, job.solver_name, faults)
                    return
                report = _counted(report, tally, layout)
                job.watch.news = f"{report.total:,} layouts"
                yield replace(report, status="solved") if report.total == limit else report
                if report.total == limit:
                    return
        if report.total:
            yield replace(report, status="solved", complete=True)
            return
    yield from (replace(each, complete=True) for each in job.explained(report, problem))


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
