"""The exact search as a solver. It shares the tiles and the rules with CP-SAT, and no more."""

import os
from collections.abc import Generator, Iterator
from concurrent.futures import Executor
from contextlib import closing, nullcontext
from itertools import chain, count, islice

from csp.base.grid import Layout, square_order
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.symmetry import same_up_to_symmetry
from csp.jigsaw.solvers.interface import Answer, Events, Run, efforts, has_another_by_swapping
from csp.jigsaw.solvers.search.orders import best_plan, row_order
from csp.jigsaw.solvers.search.parallel import explore_shared, own_pool
from csp.jigsaw.solvers.search.plan import Plan, Planner
from csp.jigsaw.solvers.search.tree import BATCH_EFFORT, SLICE_EFFORT, Progress, explore, root
from csp.jigsaw.verifier import rule_faults

SECOND_LOOK_SLICES = 3
SLICES_A_TASK = 5  # a worker's task counts for so many slices, since it is far longer
# Nodes. The hardest tree that we hope to exhaust has 10**12, and boards of few colours over 10**18.
VAST = 1e15
# The best of batches from 128 to 32,768 on five shapes of board, with time to go down a few times.
RESTART_BATCH, CELLS_A_SLICE = 1024, 12
_COUNTED_AT_ONCE = 1000


class Search:
    def __init__(self, first_run: float, workers: int | None, executor: Executor | None) -> None:
        self.workers = workers or (1 if executor is None else os.cpu_count() or 1)
        self.first_run, self.executor = first_run, executor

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
        for done, layouts in enumerate(chain([found], slices)):
            if not all(same_up_to_symmetry(problem.puzzle, found[0], x) for x in layouts):
                return False
            if done == most:
                return None
        return True

    def _runs(self, problem: Problem, watch: Watch, enough: int) -> Generator[Run | list[Layout]]:
        """The layouts of each slice, and a `Run` at the start of each run of slices."""
        first = self.first_run / (1 if self.workers == 1 else SLICES_A_TASK)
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
        for done, layouts in enumerate(self._slices(problem, watch, enough=1)):
            if layouts:
                return True
            if done == most:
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
        board, is_alone = planner.problem.board, self.workers == 1 and self.executor is None
        first = planner.plan(square_order(board))
        trial = _alone(first, watch, enough)
        # An easy tree is done before orders could be compared or workers started.
        for progress in islice(trial, 0 if self.executor else _trial_slices(planner.problem)):
            yield first, progress
            if not progress.stack:
                return
        with watch.during("plan"):
            plan, size = best_plan(planner, watch)
        if is_alone and enough == 1 and size > VAST:
            trial.close()
            yield from _restarting(planner, watch)
            return
        if is_alone:
            is_same = all(a.cell == b.cell for a, b in zip(plan.steps, first.steps, strict=True))
            yield from ((plan, x) for x in (trial if is_same else _alone(plan, watch, enough)))
            return
        watch.enter("solve")
        with (
            nullcontext(self.executor) if self.executor else own_pool(self.workers) as executor,
            closing(explore_shared(plan, executor, self.workers, enough, watch)) as shared,
        ):
            yield from ((plan, progress) for progress in shared)


def _alone(plan: Plan, watch: Watch, enough: int, batch: int | None = None) -> Generator[Progress]:
    watch.enter("solve")
    stack = root(plan)
    while stack:
        watch.tick()
        progress = explore(plan, stack, enough, batch)
        yield progress
        stack = progress.stack


def _restarting(planner: Planner, watch: Watch) -> Generator[tuple[Plan, Progress]]:
    """In a vast tree, one early mistake is never undone. So start afresh, by Luby's schedule."""
    board = planner.problem.board
    for number in count(1):
        planner.shuffle(number)
        plan = planner.plan(row_order(board, last_rows=board.rows // 2))
        slices = _luby(number) * (1 + board.area // CELLS_A_SLICE)
        for progress in islice(_alone(plan, watch, 1, RESTART_BATCH), slices):
            yield plan, progress
            if not progress.stack:
                return


def _luby(number: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, 1 and so on."""
    half = 1 << number.bit_length() - 1
    return half if number == 2 * half - 1 else _luby(number - half + 1)


def _trial_slices(problem: Problem) -> int:
    """Enough to walk straight down the tree a few times."""
    return 2 + 3 * problem.board.area * BATCH_EFFORT // SLICE_EFFORT
