"""The `count` job.

A solver breaks symmetry, so it may find only one of each set of symmetric layouts. This file adds
the rest of the set: the layout's images, and its swaps of twins.
"""

from collections import defaultdict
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
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import Twins, image
from csp.jigsaw.verifier import inspect
from csp.jobs.cross_check import with_second_listing
from csp.jobs.job import Job
from csp.jobs.reporting import by_solver_of, disputed
from csp.jobs.request import Request
from csp.result.tallies import Count


def count(request: Request, watch: Watch, limit: int | None, listed: bool) -> Count:
    """Count the layouts, up to `limit`. With `listed`, the report holds the layouts too."""
    job = Job(request, watch, counting=True)
    work = partial(_counts, limit=check_range("limit", limit, least=1))

    def attempt(problem: Problem, template: Count) -> Generator[Count]:
        return with_second_listing(work, job, problem, template)

    return job.run(attempt, Count, layouts=[] if listed else None)


def _counts(job: Job, problem: Problem, template: Count, limit: int | None) -> Generator[Count]:
    """Yield the count as it grows. In a portfolio each solver has a tally; the highest is shown."""
    new_tally = partial(_Tally, problem, keeps_layouts=template.layouts is not None)
    tallies: dict[str, _Tally] = defaultdict(new_tally)
    with closing(job.solver.layouts(problem, job.watch)) as answers:
        for answer in answers:
            tally = tallies[answer.solver]
            named = by_solver_of(answer, template)
            for layout in job.watch.ticking(tally.new_layouts(answer.layout)):
                if faults := inspect(problem, layout).against(problem):
                    yield disputed(tally.reported(named), answer.solver, faults)
                    return
                tally.add(layout)
                if tally.total == limit:
                    yield replace(tally.reported(named), status="solved")
                    return
                is_in_the_lead = tally.total == max(other.total for other in tallies.values())
                if is_in_the_lead:
                    job.watch.progress = f"{tally.total:,} layouts"
                    yield tally.reported(named)
    finished = job.with_last_solver(problem, template)
    final = tallies[str(finished.solver)].reported(finished)
    yield replace(final, status="solved" if final.total else "infeasible", complete=True)


class _Tally:
    """The layouts that one solver has found. Each is kept as a digest, so that millions fit."""

    def __init__(self, problem: Problem, keeps_layouts: bool) -> None:
        self.problem = problem
        self.identical = Twins(problem.puzzle, POSES)  # unlike `problem.twins`, ignores the rules
        self.seen: set[bytes] = set()  # one digest for each layout
        self.distinct: set[bytes] = set()  # the same, but a layout's images share a digest
        self.essential: set[bytes] = set()  # the same, but swaps of twins share a digest too
        self.layouts: list[Layout] | None = [] if keeps_layouts else None

    @property
    def total(self) -> int:
        return len(self.seen)

    def new_layouts(self, found: Layout) -> Iterator[Layout]:
        """Yield the unseen images and twin swaps of `found`; update `distinct` and `essential`."""
        if _digest(found) in self.seen:
            return
        problem = self.problem
        puzzle, all_poses = problem.puzzle, problem.board.symmetries
        if self.identical.kinds:
            # A `pattern` is one row of placements, which all swaps of twins have in common.
            patterns = [self.identical.pattern(image(puzzle, found, pose)) for pose in all_poses]
            self.essential.add(min(_digest([pattern]) for pattern in patterns))
        for layout in problem.twins.swaps(found):
            images = {pose: image(puzzle, layout, pose) for pose in all_poses}
            digests = {pose: _digest(posed) for pose, posed in images.items()}
            self.distinct.add(min(digests.values()))
            for pose in problem.symmetries:  # only these are sure to obey the rules
                if digests[pose] not in self.seen:
                    yield images[pose]

    def add(self, layout: Layout) -> None:
        try:
            limits.LAYOUTS.check(self.total + 1)
            if self.layouts is not None:
                limits.LISTED_CELLS.check((self.total + 1) * self.problem.board.area)
                self.layouts.append(layout)
        except LimitError as error:
            raise StuckError(f"stopped {error}") from None  # the count so far is worth having
        self.seen.add(_digest(layout))

    def reported(self, report: Count) -> Count:
        essential = self.essential if self.identical.kinds else self.distinct
        return replace(
            report,
            total=self.total,
            distinct=len(self.distinct),
            essential=len(essential),
            layouts=self.layouts,
        )


def _digest(layout: Layout) -> bytes:
    """A 128-bit hash of a layout, which is long enough to make collisions negligible."""
    # One number for a placement is far quicker to print than the placement itself.
    numbers = [8 * tile + 4 * flipped + turns for row in layout for tile, turns, flipped in row]
    return blake2b(repr(numbers).encode(), digest_size=16).digest()
