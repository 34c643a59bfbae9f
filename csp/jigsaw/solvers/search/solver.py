"""The exact search as a solver. It shares the tiles and the rules with CP-SAT, and no more.

Its effort is measured in slices. A slice is a fixed amount of work on the tree, about 10 ms.
"""

import os
from collections.abc import Generator, Iterator
from concurrent.futures import Executor
from contextlib import closing, nullcontext
from itertools import chain, count, islice, repeat

from csp.base.grid import Layout, square_order
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.symmetry import same_up_to_symmetry
from csp.jigsaw.solvers.interface import Answer, Turns, efforts, has_another_by_swapping
from csp.jigsaw.solvers.search.orders import best_plan, row_order
from csp.jigsaw.solvers.search.parallel import explore_shared, process_pool
from csp.jigsaw.solvers.search.plan import Plan, Planner
from csp.jigsaw.solvers.search.tree import BATCH_EFFORT, SLICE_EFFORT, Progress, explore, root
from csp.jigsaw.verifier import rule_faults

SECOND_LOOK_SLICES = 3  # spent, beyond the trial's, on looking for a second layout
SLICES_A_TASK = 5  # a worker's task counts for so many slices, since it is far longer
# Nodes. The hardest tree that we hope to exhaust has 10**12, and boards of few colours over 10**18.
VAST = 1e15
# The best of the batches from 128 to 32,768 on five shapes of board.
RESTART_BATCH = 1024
CELLS_A_SLICE = 12  # a restart gets a slice for so many cells, which takes it down a few times
LISTED_A_SLICE = 1000  # a slice of a count ends early once it has found so many layouts

Slices = Generator[list[Layout]]  # for each slice, the layouts that it found; mostly none


class Search:
    """Depth-first backtracking, in this process or shared among workers."""

    def __init__(self, workers: int | None, executor: Executor | None) -> None:
        if workers is None and executor is not None:
            workers = os.cpu_count()
        self.workers = workers or 1
        self.executor = executor

    def solve(self, problem: Problem, watch: Watch, first_turn: float | None) -> Turns:
        with closing(self._slices(problem, watch, enough=1)) as slices:
            for layouts, ends_turn in zip(slices, self._turn_ends(first_turn), strict=False):
                if layouts:
                    answer = Answer(layouts[0], "search")
                    yield answer
                    yield answer._replace(unique=self._is_unique(problem, layouts, slices))
                    return
                if ends_turn:
                    yield None

    def layouts(self, problem: Problem, watch: Watch, first_turn: float | None) -> Turns:
        with closing(self._slices(problem, watch, LISTED_A_SLICE)) as slices:
            for layouts, ends_turn in zip(slices, self._turn_ends(first_turn), strict=False):
                for layout in watch.ticking(layouts):
                    yield Answer(layout, "search")
                if ends_turn:
                    yield None

    def decide_briefly(self, problem: Problem, watch: Watch, extra_slices: int) -> bool | None:
        """Whether a layout exists, if a fixed amount of effort can tell."""
        most = _trial_slices(problem) + extra_slices
        for done, layouts in enumerate(self._slices(problem, watch, enough=1)):
            if layouts:
                return True
            if done == most:
                return None
        return False

    def _turn_ends(self, first_turn: float | None) -> Iterator[bool]:
        """For each slice, whether a turn ends with it."""
        if first_turn is None:
            yield from repeat(False)
            return
        if self.workers > 1:
            first_turn /= SLICES_A_TASK
        for effort in efforts(first_turn):
            yield from repeat(False, round(effort) - 1)
            yield True

    def _is_unique(self, problem: Problem, found: list[Layout], rest: Slices) -> bool | None:
        """Search on for a little, unless workers would make the outcome a matter of luck."""
        first = found[0]
        if has_another_by_swapping(problem, first):
            return False
        most = _trial_slices(problem) + SECOND_LOOK_SLICES if self.workers == 1 else 0
        for done, layouts in enumerate(chain([found], rest)):
            if not all(same_up_to_symmetry(problem.puzzle, first, other) for other in layouts):
                return False
            if done == most:
                return None
        return True

    def _slices(self, problem: Problem, watch: Watch, enough: int) -> Slices:
        watch.enter("plan")
        planner = Planner(problem, watch)
        if planner.is_hopeless():
            return
        counters = watch.figures.setdefault("search", {})
        with closing(self._exploring(planner, watch, enough)) as slices:
            for plan, progress in slices:
                counters["nodes"] = counters.get("nodes", 0) + progress.nodes
                layouts = [planner.layout(plan, path) for path in watch.ticking(progress.paths)]
                if problem.rules:  # those that span cells are held only against finished layouts
                    with watch.enforced():
                        layouts = [
                            each
                            for each in watch.ticking(layouts)
                            if not rule_faults(problem, each)
                        ]
                yield layouts

    def _exploring(
        self, planner: Planner, watch: Watch, enough: int
    ) -> Generator[tuple[Plan, Progress]]:
        """Explore the tree a slice at a time, in the way that suits its size."""
        problem = planner.problem

        # First a short trial, since an easy tree is done before a better way could be found.
        trial_plan = planner.plan(square_order(problem.board))
        trial = _alone(trial_plan, watch, enough)
        if self.executor is None:
            for plan, progress in islice(trial, _trial_slices(problem)):
                yield plan, progress
                if not progress.stack:
                    return

        with watch.during("plan"):
            plan, tree_size = best_plan(planner, watch)
        if self.workers > 1 or self.executor is not None:
            yield from self._shared(plan, watch, enough)
        elif enough == 1 and tree_size > VAST:
            trial.close()
            yield from _with_restarts(planner, watch)
        elif _order_of(plan) == _order_of(trial_plan):
            yield from trial
        else:
            yield from _alone(plan, watch, enough)

    def _shared(self, plan: Plan, watch: Watch, enough: int) -> Generator[tuple[Plan, Progress]]:
        watch.enter("solve")
        pool = nullcontext(self.executor) if self.executor else process_pool(self.workers)
        with pool as executor:
            tasks = explore_shared(plan, executor, self.workers, enough, watch)
            with closing(tasks):
                for progress in tasks:
                    yield plan, progress


def _alone(
    plan: Plan, watch: Watch, enough: int, batch: int | None = None
) -> Generator[tuple[Plan, Progress]]:
    """Explore a plan's whole tree in this process."""
    watch.enter("solve")
    stack = root(plan)
    while stack:
        watch.tick()
        progress = explore(plan, stack, enough, batch)
        yield plan, progress
        stack = progress.stack


def _with_restarts(planner: Planner, watch: Watch) -> Generator[tuple[Plan, Progress]]:
    """In a vast tree, one early mistake is never undone. So start afresh, by Luby's schedule."""
    board = planner.problem.board
    shortest = 1 + board.area // CELLS_A_SLICE
    for number in count(1):
        planner.shuffle(number)
        shuffled = planner.plan(row_order(board, last_rows=board.rows // 2))
        slices = _alone(shuffled, watch, enough=1, batch=RESTART_BATCH)
        for plan, progress in islice(slices, shortest * _luby(number)):
            yield plan, progress
            if not progress.stack:
                return


def _luby(number: int) -> int:
    """Luby's sequence, counted from 1: 1, 1, 2, 1, 1, 2, 4, 1 and so on.

    It is made by writing all that there is so far twice, and then the next power of two.
    """
    power: int = 2 ** (number.bit_length() - 1)  # the greatest that is not above the number
    if number == 2 * power - 1:
        return power
    return _luby(number - power + 1)


def _order_of(plan: Plan) -> list[tuple[int, int]]:
    return [step.cell for step in plan.steps]


def _trial_slices(problem: Problem) -> int:
    """Enough slices to walk straight down the tree three times, and two more."""
    one_walk = problem.board.area * BATCH_EFFORT
    return 3 * one_walk // SLICE_EFFORT + 2
