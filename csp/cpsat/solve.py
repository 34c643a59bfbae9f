"""Solve and enumerate with CP-SAT: build the model, run it, and read layouts from its solutions."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress

from ortools.sat.python.cp_model import CpModel

from csp.base.errors import StuckError
from csp.base.grid import Layout
from csp.base.watch import Watch
from csp.cpsat.build import build
from csp.cpsat.formulation import Formulation
from csp.cpsat.prune.steps import Pruner
from csp.cpsat.runner import ENUMERATING, IN_RANDOM_ORDER, Runner
from csp.cpsat.solutions import Reader, layout_in, optimise
from csp.jigsaw.answer import (
    Answer,
    Answers,
    Cache,
    FalseSolutionError,
    Strategy,
    Turns,
    efforts,
    has_another_by_swapping,
)
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import image

# The search for a second layout runs only on a model with at most this many open choices, where it
# adds a fraction of a second.
UNIQUENESS_CHOICES = 3_000
UNIQUENESS_EFFORT = 0.1  # in CP-SAT's deterministic seconds, so that the result is reproducible
# An enumeration restarts once repeated layouts outnumber distinct layouts by more than this.
REPEATS = 50
SEEDS = 2**31  # CP-SAT's seed is a 32-bit integer

Work = Callable[[Formulation, Problem, Runner, Watch], Answers]  # `_solve` or `_enumerate`


class CpSat:
    """The exact solver that models a problem in the strategy's encoding."""

    def __init__(
        self,
        strategy: Strategy,
        cache: Cache,
        params: Mapping[str, object] | None,
        log: Callable[[str], None] | None,
        workers: int | None,
        seed: int,
    ) -> None:
        self.strategy = strategy
        self.cache = cache
        self.seed = seed
        self.pruner = Pruner(strategy.pruning, cache.graphs)
        self.runner = Runner.tuned(params, log, num_workers=workers or 1, random_seed=seed)

    def solve(self, problem: Problem, watch: Watch, first_turn: float | None) -> Turns:
        return self._run(self._solve, self.runner, problem, watch, first_turn)

    def layouts(self, problem: Problem, watch: Watch, first_turn: float | None) -> Turns:
        runner = self.runner.overruling(ENUMERATING, "in a count", watch)
        return self._run(self._enumerate, runner, problem, watch, first_turn)

    def model(self, problem: Problem, watch: Watch) -> Formulation:
        """Build the problem's model, or reuse the model that has the user's own constraints.

        Own constraints may run only once, so their model is reused even if the rules have changed.
        `Formulation.under` then switches the right rules on.
        """
        own = problem.own_constraints
        model: Formulation | None = None
        if own:
            model = own.model or self.cache.constrained_model
        if model is None:
            model = build(problem, self.strategy, self.pruner, self.seed, watch)
            if own and own.constrain:
                own.constrain(model)
                self.cache.constrained_model = model
        watch.figures["model"] = model.size()
        return model

    def _run(
        self, work: Work, runner: Runner, problem: Problem, watch: Watch, first_turn: float | None
    ) -> Turns:
        """Run `work` on the model. In a portfolio, each turn restarts it with more effort."""
        model = self.model(problem, watch)
        # Presolve could remove the solution that a user's hint or decision strategy aims at.
        presolve = self.strategy.presolve and not model.is_steered
        runner = runner.with_defaults(**model.parameters, cp_model_presolve=presolve)
        if self.seed != model.seed:
            # A seed normally shuffles the model as it is built. A `csp.Model` was built before this
            # seed was given, so CP-SAT must do the shuffling.
            runner = runner.with_defaults(preferred_variable_order=IN_RANDOM_ORDER)
        if first_turn is None:
            yield from work(model, problem, runner, watch)
            return
        for number, effort in enumerate(efforts(first_turn)):
            restart = runner.with_overrides(
                max_deterministic_time=effort,
                random_seed=(self.seed + number) % SEEDS,
                permute_variable_randomly=number % 2 == 1,
            )
            with suppress(StuckError):
                yield from work(model, problem, restart, watch)
                return
            yield None

    def _solve(self, model: Formulation, problem: Problem, runner: Runner, watch: Watch) -> Answers:
        goals = model.goals(problem)
        watch.figures["model"] = model.size()  # the goals may have added to it
        cp = model.under(problem) if problem.own_constraints or goals else model.cp
        if problem.start:
            model.hint(cp, problem.start)
        reader = Reader(model, problem, goals, runner, watch)
        watch.enter("solve")
        if goals or cp.has_objective():
            best = None
            with closing(optimise(cp, goals, runner, watch)) as solutions:
                for best in solutions:
                    yield reader.answer(best, is_final=False)
            if best:
                yield reader.answer(best, is_final=True)
        elif solution := runner.first(cp, watch):
            answer = reader.answer(solution, is_final=True)
            yield answer
            yield answer._replace(unique=_is_unique(model, problem, answer.layout, runner, watch))

    def _enumerate(
        self, model: Formulation, problem: Problem, runner: Runner, watch: Watch
    ) -> Answers:
        """Yield the layout of every solution.

        If a user's changes leave some variables free, one layout has many solutions. Once most
        solutions repeat a layout, the enumeration restarts with all the layouts seen so far
        forbidden.
        """
        watch.enter("solve")
        may_repeat = bool(problem.left_out) or not problem.is_stated_by_rules
        seen: dict[str, Layout] = {}
        while True:
            cp = _forbidding(seen.values(), model, problem)
            repeats = 0
            with closing(runner.solutions(cp, watch)) as solutions:
                for solution in solutions:
                    layout = layout_in(solution, model, problem)
                    yield Answer(layout, "cpsat", model.encoding)
                    if not may_repeat:
                        continue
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
    brief = runner.quiet().with_overrides(max_deterministic_time=UNIQUENESS_EFFORT)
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
