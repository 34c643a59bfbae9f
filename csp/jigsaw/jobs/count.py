"""Count layouts. A solver finds at least one of each symmetric set; its images are added here."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from hashlib import blake2b

from csp.base import limits
from csp.base.errors import LimitError, StuckError
from csp.base.grid import POSES, Layout
from csp.base.limits import check_range
from csp.base.watch import Watch
from csp.jigsaw.jobs.job import Job
from csp.jigsaw.jobs.prepare import Request
from csp.jigsaw.jobs.report import disputed, with_run
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.symmetry import Twins, image
from csp.jigsaw.solvers.interface import Run
from csp.jigsaw.verifier import inspect
from csp.result import Count


def count(request: Request, watch: Watch, limit: int | None, listed: bool) -> Count:
    job = Job(request, watch, counting=True)
    attempt = partial(_attempt, job, check_range("limit", limit, 1))
    return job.run(attempt, Count, layouts=[] if listed else None)


def _attempt(job: Job, limit: int | None, problem: Problem, blank: Count) -> Generator[Count]:
    """In a portfolio each solver counts for itself, and the report is of the one ahead."""
    tallies: dict[Run, _Tally] = {}
    with closing(job.solver.layouts(problem, job.watch)) as events:
        for event in events:
            if isinstance(event, Run):
                tally = tallies.setdefault(event, _Tally(problem, with_run(blank, event)))
                yield max([tally, *tallies.values()], key=len).report()
                continue
            for layout in job.watch.each(tally.new_layouts(event.layout)):
                if faults := inspect(problem, layout).against(problem):
                    yield disputed(tally.report(), str(tally.blank.solver), faults)
                    return
                tally.add(layout)
                if len(tally) == limit:
                    yield replace(tally.report(), status="solved")
                    return
                if len(tally) == max(map(len, tallies.values())):
                    job.watch.news = f"{len(tally):,} layouts"
                    yield tally.report()
    yield replace(tally.report(), status="solved" if len(tally) else "infeasible", complete=True)


class _Tally:
    """Layouts are remembered by a 128-bit digest, so that millions fit."""

    def __init__(self, problem: Problem, blank: Count) -> None:
        self.problem, self.blank = problem, blank
        self.seen: set[bytes] = set()
        self.distinct: set[bytes] = set()
        self.twins = Twins(problem.puzzle, POSES)  # all of them, whatever the rules tell apart
        self.essential: set[bytes] = set()
        self.listed: list[Layout] | None = None if blank.layouts is None else []

    def __len__(self) -> int:
        return len(self.seen)

    def new_layouts(self, found: Layout) -> Iterator[Layout]:
        """What a solver's layout stands for: its images, with twins swapped in every way."""
        if _digest(found) in self.seen:
            return
        problem = self.problem
        if self.twins.kinds:
            images = (image(problem.puzzle, found, pose) for pose in problem.board.symmetries)
            self.essential.add(min(_digest([self.twins.pattern(each)]) for each in images))
        for layout in problem.twins.swaps(found):
            posed = {p: image(problem.puzzle, layout, p) for p in problem.board.symmetries}
            digests = {pose: _digest(each) for pose, each in posed.items()}
            self.distinct.add(min(digests.values()))
            yield from (posed[p] for p in problem.symmetries if digests[p] not in self.seen)

    def add(self, layout: Layout) -> None:
        try:
            limits.LAYOUTS.check(len(self) + 1)
            if self.listed is not None:
                limits.LISTED_CELLS.check((len(self) + 1) * self.problem.board.area)
                self.listed.append(layout)
        except LimitError as error:
            raise StuckError(f"stopped {error}") from None  # the count so far is worth having
        self.seen.add(_digest(layout))

    def report(self) -> Count:
        return replace(
            self.blank,
            total=len(self),
            distinct=len(self.distinct),
            essential=len(self.essential or self.distinct),
            layouts=self.listed,
        )


def _digest(layout: Layout) -> bytes:
    numbers = [8 * tile + 4 * flipped + turns for row in layout for tile, turns, flipped in row]
    return blake2b(repr(numbers).encode(), digest_size=16).digest()
