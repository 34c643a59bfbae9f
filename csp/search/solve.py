"""The exact search as an `ExactSolver`. It shares no code with CP-SAT but the tiles and rules.

Its effort is measured in slices. A slice is a fixed amount of work on the tree, about 10 ms, and it
ends early once it has found `enough` layouts: one in a solve, and many in a count.

A jigsaw grows from one tile (`growth.py`) wherever that pays. Any other run starts from a corner,
with a short *trial* in a default order of cells, which finishes an easy tree. (A run on a user's
executor skips the trial.) The run then estimates the tree's size, and goes on in one of three ways:
depth first in this process, with random restarts, or shared among workers.
"""

import os
from collections.abc import Generator, Iterator
from concurrent.futures import Executor
from contextlib import closing, nullcontext
from itertools import chain, count, islice, repeat

from csp.base.grid import Layout, square_order
from csp.base.watch import Watch, Work
from csp.jigsaw.answer import Answer, Turns, efforts, has_another_by_swapping
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import same_up_to_symmetry
from csp.jigsaw.verifier import rule_faults
from csp.search.growth import Growth, growth_for
from csp.search.orders import best_plan, row_order
from csp.search.parallel import explore_shared, process_pool
from csp.search.plan import Plan, Planner
from csp.search.tree import BATCH_EFFORT, SLICE_EFFORT, Progress, explore, root

# The search for a second layout gets this many slices more than a trial.
UNIQUENESS_SLICES = 3
# A jigsaw's answers depend on it, so where sides must be equal it goes on. This is enough for a
# 20x20 of 7-pixel tiles. Under a tolerance, a tree that is not tiny is far too large to exhaust.
UNIQUENESS_SLICES_FOR_EQUAL_SIDES = 300
SLICES_PER_TASK = 5  # a worker's task is far longer than a slice, so it counts as this many
# A tree of more nodes than this is searched with restarts. The hardest tree that we hope to exhaust
# has 10**12 nodes, and boards of few colours have over 10**18.
RESTART_ABOVE_NODES = 1e15
# States per batch under restarts: the best size from 128 to 32,768, on five shapes of board.
RESTART_BATCH = 1024
# The shortest restart gets one slice for this many cells, enough to descend the tree a few times.
CELLS_PER_SLICE = 12
STEPS_PER_SLICE = 2500  # of growth's plain backtracking, which tries about 250,000 looks a second
LAYOUTS_PER_SLICE = 1000  # in a count, a slice ends early once it has found this many layouts

Slices = Generator[list[Layout]]  # for each slice, the layouts that it found (usually none)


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
                    with watch.during("unique"):
                        unique = self._is_unique(problem, layouts, slices)
                    yield answer._replace(unique=unique)
                    return
                if ends_turn:
                    yield None

    def layouts(self, problem: Problem, watch: Watch, first_turn: float | None) -> Turns:
        with closing(self._slices(problem, watch, enough=LAYOUTS_PER_SLICE)) as slices:
            for layouts, ends_turn in zip(slices, self._turn_ends(first_turn), strict=False):
                for layout in watch.ticking(layouts):
                    yield Answer(layout, "search")
                if ends_turn:
                    yield None

    def is_unique(self, problem: Problem, layout: Layout, watch: Watch) -> bool | None:
        """Whether every layout is an image of this one, or None if a short search cannot tell."""
        with closing(self._slices(problem, watch, enough=1)) as slices:
            return self._is_unique(problem, [layout], slices)

    def _turn_ends(self, first_turn: float | None) -> Iterator[bool]:
        """For each slice, whether a turn ends with it."""
        if first_turn is None:
            yield from repeat(False)
            return
        if self.workers > 1:
            first_turn /= SLICES_PER_TASK
        for effort in efforts(first_turn):
            yield from repeat(False, round(effort) - 1)
            yield True

    def _is_unique(self, problem: Problem, found: list[Layout], rest: Slices) -> bool | None:
        """Whether every layout is an image of `found[0]`, or None if a short search cannot tell.

        With several workers the search does not go on, because the result would depend on timing.
        """
        first = found[0]
        if has_another_by_swapping(problem, first):
            return False
        most_slices = 0 if self.workers > 1 else _uniqueness_slices(problem)
        for done, layouts in enumerate(chain([found], rest)):
            if not all(same_up_to_symmetry(problem.puzzle, first, other) for other in layouts):
                return False
            if done == most_slices:
                return None
        return True

    def _slices(self, problem: Problem, watch: Watch, enough: int) -> Slices:
        """Run the search, and yield each slice's layouts that obey all the rules."""
        watch.enter("plan")
        watch.spend(Work.PLANNED_TILE * len(problem.puzzle.tiles))
        with closing(self._exploring(problem, watch, enough)) as slices:
            for layouts in slices:
                # A rule that spans cells is checked only on finished layouts. So is any, in growth.
                yield _obeying_rules(problem, layouts, watch) if problem.rules else layouts
                watch.spend(Work.SLICE + Work.LAID_TILE * len(layouts) * problem.board.area)

    def _exploring(self, problem: Problem, watch: Watch, enough: int) -> Slices:
        """Explore the tree a slice at a time, in the way that suits it."""
        has_rules = any(not rule.form.is_setting for rule in problem.rules)
        if not has_rules and (growth := growth_for(problem, watch)):
            yield from self._from_a_tile(growth, watch, enough)
            return

        planner = Planner(problem, watch)
        if planner.is_hopeless():
            return
        # The trial comes first, since an easy tree takes less time to search than to estimate.
        trial_plan = planner.plan(square_order(problem.board))
        trial = _alone(trial_plan, watch, enough)
        if self.executor is None:
            for plan, progress in islice(trial, _trial_slices(problem)):
                yield planner.layouts(plan, progress.paths)
                if not progress.stack:  # the tree is exhausted
                    return

        # The rules have not made it easy. On a torus they could be met by any of its many shifts.
        if has_rules and not problem.wrap and (growth := growth_for(problem, watch)):
            yield from self._from_a_tile(growth, watch, enough)
            return

        with watch.during("plan"):
            plan, tree_size = best_plan(planner, watch)
        wants_one_layout = enough == 1  # restarts would only repeat a count's work
        if self.workers > 1 or self.executor is not None:
            rest = self._shared(plan, watch, enough)
        elif wants_one_layout and tree_size > RESTART_ABOVE_NODES:
            trial.close()
            rest = _with_restarts(planner, watch)
        elif _order_of(plan) == _order_of(trial_plan):
            rest = trial  # resume it, so that its work is not lost
        else:
            rest = _alone(plan, watch, enough)
        with closing(rest):
            for plan, progress in rest:
                yield planner.layouts(plan, progress.paths)

    def _from_a_tile(self, growth: Growth, watch: Watch, enough: int) -> Slices:
        """Find the seeds, which is the part that workers share, and follow each in this process."""
        is_worth_workers = self.workers > 1 and growth.nodes > SLICES_PER_TASK * SLICE_EFFORT
        explorer = self._shared if is_worth_workers or self.executor else _alone
        with closing(explorer(growth.plan, watch, enough=1)) as slices:
            for _, progress in slices:
                steps = chain.from_iterable(growth.layouts(seed) for seed in progress.paths)
                yield from _in_slices(steps, watch, enough)

    def _shared(self, plan: Plan, watch: Watch, enough: int) -> Generator[tuple[Plan, Progress]]:
        watch.enter("solve")
        pool = nullcontext(self.executor) if self.executor else process_pool(self.workers)
        with pool as executor:
            tasks = explore_shared(plan, executor, self.workers, enough, watch)
            with closing(tasks):
                for progress in tasks:
                    _count_nodes(progress.nodes, watch)
                    yield plan, progress


def _in_slices(steps: Iterator[Layout | None], watch: Watch, enough: int) -> Slices:
    """Cut the steps of plain backtracking into slices. There is at least one."""
    layouts: list[Layout] = []
    for number, step in enumerate(watch.ticking(steps), 1):
        if step is None:
            _count_nodes(1, watch)
        else:
            layouts.append(step)
        if len(layouts) == enough or number % STEPS_PER_SLICE == 0:
            yield layouts
            layouts = []
    yield layouts


def _count_nodes(nodes: int, watch: Watch) -> None:
    counters = watch.figures.setdefault("search", {})
    counters["nodes"] = counters.get("nodes", 0) + nodes


def _obeying_rules(problem: Problem, layouts: list[Layout], watch: Watch) -> list[Layout]:
    with watch.enforced():
        return [layout for layout in watch.ticking(layouts) if not rule_faults(problem, layout)]


def _alone(
    plan: Plan, watch: Watch, enough: int, batch: int | None = None
) -> Generator[tuple[Plan, Progress]]:
    """Explore a plan's whole tree in this process."""
    watch.enter("solve")
    stack = root(plan)
    while stack:
        watch.tick()
        progress = explore(plan, stack, enough, batch)
        _count_nodes(progress.nodes, watch)
        yield plan, progress
        stack = progress.stack


def _with_restarts(planner: Planner, watch: Watch) -> Generator[tuple[Plan, Progress]]:
    """Restart on Luby's schedule: in a vast tree, backtracking never undoes an early mistake."""
    board = planner.problem.board
    shortest = 1 + board.area // CELLS_PER_SLICE
    for number in count(1):
        planner.shuffle(seed=number)
        shuffled = planner.plan(row_order(board, last_rows=board.rows // 2))
        slices = _alone(shuffled, watch, enough=1, batch=RESTART_BATCH)
        for plan, progress in islice(slices, shortest * _luby(number)):
            yield plan, progress
            if not progress.stack:
                return


def _luby(number: int) -> int:
    """The term of Luby's sequence at position `number`, counted from 1: 1, 1, 2, 1, 1, 2, 4, 1 ...

    The sequence grows by repeating all its terms so far, and then appending the next power of two.
    """
    power: int = 2 ** (number.bit_length() - 1)  # the greatest power of two that is <= number
    if number == 2 * power - 1:
        return power
    return _luby(number - power + 1)


def _order_of(plan: Plan) -> list[tuple[int, int]]:
    return [step.cell for step in plan.steps]


def _trial_slices(problem: Problem) -> int:
    """The trial's length: enough slices to descend the tree three times, plus two slices."""
    one_walk = problem.board.area * BATCH_EFFORT
    return 3 * one_walk // SLICE_EFFORT + 2


def _uniqueness_slices(problem: Problem) -> int:
    has_equal_sides = problem.puzzle.has_pixels and not problem.fit.tolerance
    extra = UNIQUENESS_SLICES_FOR_EQUAL_SIDES if has_equal_sides else UNIQUENESS_SLICES
    return _trial_slices(problem) + extra
