"""The exact search as a solver. It shares the tiles and the rules with CP-SAT, and no more."""

import os
from collections.abc import Generator, Iterator
from concurrent.futures import Executor
from contextlib import closing, nullcontext
from itertools import chain, islice

from csp.base.grid import Layout, square_order
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.symmetry import same_up_to_symmetry
from csp.jigsaw.solvers.interface import Answer, Events, Run, efforts, has_another_by_swapping
from csp.jigsaw.solvers.search.orders import best_plan
from csp.jigsaw.solvers.search.parallel import explore_shared, own_pool
from csp.jigsaw.solvers.search.plan import Plan, Planner
from csp.jigsaw.solvers.search.tree import BATCH_EFFORT, SLICE_EFFORT, Progress, explore, root
from csp.jigsaw.verifier import rule_faults

SECOND_LOOK_SLICES = 3
FIRST_RUN = 100  # slices, which take about a second
FIRST_SHARED_RUN = 20  # workers' tasks are far longer than slices
_COUNTED_AT_ONCE = 1000


class Search:
    def __init__(self, workers: int | None = None, executor: Executor | None = None) -> None:
        self.workers = workers or (1 if executor is None else os.cpu_count() or 1)
        self.executor = executor

    def solve(self, problem: Problem, watch: Watch) -> Events:
        with closing(self._runs(problem, watch, enough=1)) as runs:
            for found in runs:
                if isinstance(found, Run):
                    yield found
                elif found:
                    yield Answer(found[0])
                    yield Answer(found[0], unique=self._is_unique(problem, found, runs))
                    return

    def layouts(self, problem: Problem, watch: Watch) -> Events:
        with closing(self._runs(problem, watch, _COUNTED_AT_ONCE)) as runs:
            for found in runs:
                yield from [found] if isinstance(found, Run) else map(Answer, watch.each(found))

    def _is_unique(
        self, problem: Problem, found: list[Layout], rest: Iterator[Run | list[Layout]]
    ) -> bool | None:
        """Search on for a little, unless workers would make the outcome a matter of luck."""
        slices = (each for each in rest if not isinstance(each, Run))
        most = _trial_slices(problem) + SECOND_LOOK_SLICES if self.workers == 1 else 0
        if has_another_by_swapping(problem, found[0]):
            return False
        for count, layouts in enumerate(chain([found], slices)):
            if not all(same_up_to_symmetry(problem.puzzle, found[0], x) for x in layouts):
                return False
            if count == most:
                return None
        return True

    def _runs(self, problem: Problem, watch: Watch, enough: int) -> Generator[Run | list[Layout]]:
        """The layouts of each slice, and a `Run` at the start of each run of slices."""
        first = FIRST_RUN if self.workers == 1 else FIRST_SHARED_RUN
        if enough > 1:  # in a count the search is nearly always the quicker by far
            first *= 4
        with closing(self._slices(problem, watch, enough)) as slices:
            for length in map(round, efforts(first)):
                yield Run("search")
                for _ in range(length):
                    if (layouts := next(slices, None)) is None:
                        return
                    yield layouts

    def decide_briefly(self, problem: Problem, watch: Watch, slices: int) -> bool | None:
        """Whether a layout exists, if a fixed amount of effort can tell."""
        most = slices + _trial_slices(problem)
        for count, layouts in enumerate(self._slices(problem, watch, enough=1)):
            if layouts:
                return True
            if count == most:
                return None
        return False

    def _slices(self, problem: Problem, watch: Watch, enough: int) -> Generator[list[Layout]]:
        """The layouts found by each slice of effort; mostly none."""
        watch.enter("plan")
        planner = Planner(problem, watch)
        if planner.is_hopeless():
            return
        counters = watch.figures.setdefault("search", {})
        with closing(self._progress(planner, watch, enough)) as slices:
            for plan, progress in slices:
                counters["nodes"] = counters.get("nodes", 0) + progress.nodes
                layouts = (planner.layout(plan, path) for path in watch.each(progress.paths))
                # Rules that span cells are only held against finished layouts.
                with watch.enforced():
                    kept = [x for x in layouts if not (problem.rules and rule_faults(problem, x))]
                yield kept

    def _progress(
        self, planner: Planner, watch: Watch, enough: int
    ) -> Generator[tuple[Plan, Progress]]:
        if self.executor is None:
            # An easy tree is done before orders could be compared or workers started.
            plan = planner.plan(square_order(planner.problem.board))
            for progress in islice(_alone(plan, watch, enough), _trial_slices(planner.problem)):
                yield plan, progress
                if not progress.stack:
                    return
        watch.enter("plan")
        plan = best_plan(planner, watch)
        if self.workers == 1 and self.executor is None:
            yield from ((plan, progress) for progress in _alone(plan, watch, enough))
            return
        watch.enter("solve")
        with (
            nullcontext(self.executor) if self.executor else own_pool(self.workers) as executor,
            closing(explore_shared(plan, executor, self.workers, enough, watch)) as shared,
        ):
            yield from ((plan, progress) for progress in shared)


def _alone(plan: Plan, watch: Watch, enough: int) -> Generator[Progress]:
    watch.enter("solve")
    stack = root(plan)
    while stack:
        watch.tick()
        progress = explore(plan, stack, enough)
        yield progress
        stack = progress.stack


def _trial_slices(problem: Problem) -> int:
    """Enough to walk straight down the tree a few times."""
    return 2 + 3 * problem.board.area * BATCH_EFFORT // SLICE_EFFORT
