"""Solve and enumerate with CP-SAT. `CpSat.from_tiles_to_layouts` is the table of contents."""

from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel

from csp.base.errors import StuckError
from csp.base.grid import Layout
from csp.base.watch import Watch, Work
from csp.cpsat.build import advising_joins, make_variables, post_constraints, prune
from csp.cpsat.formulation import Formulation
from csp.cpsat.prune.steps import Adjacency, adjacency_of
from csp.cpsat.runner import ENUMERATING, IN_RANDOM_ORDER, Runner
from csp.cpsat.settings import Settings, Shared
from csp.cpsat.solutions import Found, Reader, layout_in, layouts_in, optimise
from csp.jigsaw.answer import FalseSolutionError, Turns, efforts, has_another_by_swapping
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import image

# The search for a second layout runs only on a model with at most this many open choices, where it
# adds a fraction of a second.
UNIQUENESS_CHOICES = 3_000
UNIQUENESS_EFFORT = 0.1  # in CP-SAT's deterministic seconds, so that the result is reproducible
# An enumeration restarts once repeated layouts outnumber distinct layouts by more than this.
REPEATS = 50
SEEDS = 2**31  # CP-SAT's seed is a 32-bit integer


class Task(NamedTuple):
    """What is asked of CP-SAT."""

    is_listing: bool  # whether every layout is wanted, and not just the best
    first_turn: float | None  # the effort of its first turn in a portfolio


class CpSat:
    """The exact solver that models a problem in the encoding of its settings."""

    def __init__(self, settings: Settings, shared: Shared) -> None:
        self.settings = settings
        self.shared = shared
        self.runner = Runner.tuned(
            settings.params,
            settings.log,
            num_workers=settings.workers or 1,
            random_seed=settings.seed,
        )

    def from_tiles_to_layouts(self, problem: Problem, task: Task, watch: Watch) -> Turns:
        """Every stage of the work: graph, pruning, variables, constraints, solve and layout."""
        graph = self.graph_of(problem, watch)
        with advising_joins(problem, graph, self.settings):
            domains = prune(problem, graph, self.settings, watch)
            model = make_variables(problem, domains, self.settings, watch)
        post_constraints(model, self.settings, self.shared.own_code)
        solutions = self._solutions(model, problem, task, watch)
        yield from layouts_in(solutions)

    def solve(self, problem: Problem, watch: Watch, first_turn: float | None) -> Turns:
        return self._answers(problem, Task(is_listing=False, first_turn=first_turn), watch)

    def layouts(self, problem: Problem, watch: Watch, first_turn: float | None) -> Turns:
        return self._answers(problem, Task(is_listing=True, first_turn=first_turn), watch)

    def unsolved_model(self, problem: Problem, watch: Watch) -> Formulation:
        """The first four stages alone, for `csp.Model` and `csp export`."""
        graph = self.graph_of(problem, watch)
        with advising_joins(problem, graph, self.settings):
            domains = prune(problem, graph, self.settings, watch)
            model = make_variables(problem, domains, self.settings, watch)
        post_constraints(model, self.settings, self.shared.own_code)
        return model

    def graph_of(self, problem: Problem, watch: Watch) -> Adjacency | None:
        """The adjacency graph; None if seams need not match."""
        return adjacency_of(problem, self.shared.graphs, watch) if problem.match_seams else None

    def _answers(self, problem: Problem, task: Task, watch: Watch) -> Turns:
        """Own constraints may run only once, so their model is reused even under other rules.

        `Formulation.under` then switches the right rules on.
        """
        model = self.shared.own_code.model or self.shared.constrained_model
        if model and problem.own_constraints:
            return layouts_in(self._solutions(model, problem, task, watch))
        return self.from_tiles_to_layouts(problem, task, watch)

    def _solutions(
        self, model: Formulation, problem: Problem, task: Task, watch: Watch
    ) -> Generator[Found | None]:
        """Run CP-SAT. In a portfolio None ends a turn, and the next restarts with more effort."""
        if problem.own_constraints:
            self.shared.constrained_model = model
        goals = {} if task.is_listing else model.goals(problem)
        watch.figures["model"] = model.size()
        runner = self._runner_for(model, task, watch)
        find = _all_solutions if task.is_listing else _best_solutions
        if task.first_turn is None:
            yield from find(Reader(model, problem, goals, runner, watch))
            return
        for number, effort in enumerate(efforts(task.first_turn)):
            restart = runner.with_overrides(
                max_deterministic_time=effort,
                random_seed=(self.settings.seed + number) % SEEDS,
                permute_variable_randomly=number % 2 == 1,
            )
            with suppress(StuckError):
                yield from find(Reader(model, problem, goals, restart, watch))
                return
            yield None

    def _runner_for(self, model: Formulation, task: Task, watch: Watch) -> Runner:
        # Presolve could remove the solution that a user's hint or decision strategy aims at.
        presolve = self.settings.presolve and not model.is_steered
        runner = self.runner.with_defaults(**model.parameters, cp_model_presolve=presolve)
        if self.settings.seed != model.seed:
            # A seed normally shuffles the model as it is built. A `csp.Model` was built before this
            # seed was given, so CP-SAT must do the shuffling.
            runner = runner.with_defaults(preferred_variable_order=IN_RANDOM_ORDER)
        return runner.overruling(ENUMERATING, "in a count", watch) if task.is_listing else runner


def _best_solutions(reader: Reader) -> Generator[Found]:
    """One solution or, under goals, ever better ones."""
    model, problem, goals, runner, watch = reader
    cp = model.under(problem) if problem.own_constraints or goals else model.cp
    if problem.start:
        model.hint(cp, problem.start)
    watch.enter("solve")
    if goals or cp.has_objective():
        best = None
        with closing(optimise(cp, goals, runner, watch)) as solutions:
            for best in solutions:
                yield Found(best, reader)
        if best:
            yield Found(best, reader, is_final=True)
    elif solution := runner.first(cp, watch):
        yield Found(solution, reader, is_final=True)
        with watch.during("unique"):
            unique = _is_unique(model, problem, layout_in(solution, model, problem), runner, watch)
        yield Found(solution, reader, is_final=True, unique=unique)


def _all_solutions(reader: Reader) -> Generator[Found]:
    """Every solution.

    If a user's changes leave some variables free, one layout has many solutions. Once most
    solutions repeat a layout, the enumeration restarts with all the layouts seen so far forbidden.
    """
    model, problem, _, runner, watch = reader
    watch.enter("solve")
    may_repeat = bool(problem.left_out) or not problem.is_stated_by_rules
    seen: dict[str, Layout] = {}
    while True:
        cp = _forbidding(seen.values(), model, problem)
        repeats = 0
        with closing(runner.solutions(cp, watch)) as solutions:
            for solution in solutions:
                yield Found(solution, reader)
                watch.spend(Work.LAID_TILE * problem.board.area)
                if not may_repeat:
                    continue
                layout = model.decode(solution.values)
                if repr(layout) in seen:
                    repeats += 1
                seen[repr(layout)] = layout
                if repeats > len(seen) + REPEATS:
                    break
            else:  # the solutions ran out, so no restart is needed
                return


def _is_unique(
    model: Formulation, problem: Problem, layout: Layout, runner: Runner, watch: Watch
) -> bool | None:
    """Whether every layout is an image of this layout, or None if a brief solve cannot tell."""
    if has_another_by_swapping(problem, layout):
        return False
    if model.is_rigid():  # it plainly has at most one layout, up to images and swaps of twins
        return True
    if model.open_choices() > UNIQUENESS_CHOICES:
        return None
    images = [image(problem.puzzle, layout, pose) for pose in problem.board.symmetries]
    brief = runner.on_the_side().with_overrides(max_deterministic_time=UNIQUENESS_EFFORT)
    try:
        other = brief.first(_forbidding(images, model, problem), watch)
        if other is None:
            return True
        layout_in(other, model, problem)  # raises if the solution is not a valid layout
    except StuckError:
        return None
    except FalseSolutionError:
        watch.warn("this layout is valid, but the model also admits a solution that is no layout")
        return None
    return False


def _forbidding(layouts: Iterable[Layout], model: Formulation, problem: Problem) -> CpModel:
    """A copy of the model that excludes some layouts, and has no objective."""
    conjunctions = [model.literals_for(layout) for layout in layouts]
    cp = model.under(problem)
    cp.proto.clear_objective()
    cp.proto.clear_floating_point_objective()
    for literals in conjunctions:
        if literals is not None:  # None means that pruning has excluded the layout already
            cp.add_bool_or([~literal for literal in literals])
    return cp
