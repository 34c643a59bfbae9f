"""Solve and enumerate with CP-SAT: prune, build, run, and read the layout from the solution."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from functools import partial

from ortools.sat.python.cp_model import CpModel

from csp.base.errors import StuckError
from csp.base.grid import Layout
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.prune.steps import Pruner, on_closed_blocks, with_one_pose_fixed
from csp.jigsaw.puzzle.graph import edges_of
from csp.jigsaw.puzzle.symmetry import image
from csp.jigsaw.solvers.cpsat import cells, joins
from csp.jigsaw.solvers.cpsat.answers import Reader
from csp.jigsaw.solvers.cpsat.formulation import Formulation
from csp.jigsaw.solvers.cpsat.goals import optimise
from csp.jigsaw.solvers.cpsat.placements import Placements
from csp.jigsaw.solvers.cpsat.runner import ENUMERATING, Runner
from csp.jigsaw.solvers.cpsat.variables import Cells
from csp.jigsaw.solvers.interface import (
    Answer,
    Answers,
    Cache,
    Strategy,
    Turns,
    efforts,
    has_another_by_swapping,
)

# A second layout is looked for only where that adds a fraction of a second.
SECOND_LOOK_CHOICES = 3_000
SECOND_LOOK_EFFORT = 0.1  # in CP-SAT's deterministic seconds, so that every run says the same
REPEATS = 50  # of layouts already seen, before enumeration starts afresh without them

Work = Callable[[Formulation, Problem, Runner, Watch], Answers]


class CpSat:
    def __init__(
        self,
        strategy: Strategy,
        cache: Cache,
        params: Mapping[str, object] | None,
        log: Callable[[str], None] | None,
        workers: int | None,
        seed: int,
    ) -> None:
        self.strategy, self.cache, self.seed = strategy, cache, seed
        self.pruner = Pruner(strategy.pruning, cache.graphs)
        self.runner = Runner.tuned(params, log, num_workers=workers or 1, random_seed=seed)

    def solve(self, problem: Problem, watch: Watch, first_turn: float | None) -> Turns:
        return self._restarting(self._solve, self.runner, problem, watch, first_turn)

    def layouts(self, problem: Problem, watch: Watch, first_turn: float | None) -> Turns:
        runner = self.runner.overruling(ENUMERATING, "in a count", watch)
        return self._restarting(self._enumerate, runner, problem, watch, first_turn)

    def model(self, problem: Problem, watch: Watch) -> Formulation:
        """Own constraints run once, so their model is kept, whatever rules a later problem has."""
        own = problem.own_constraints
        model: Formulation | None = (own.model or self.cache.constrained_model) if own else None
        if model is None:
            model = build(problem, self.strategy, self.pruner, watch)
            if own and own.constrain:
                own.constrain(model)
                self.cache.constrained_model = model
        watch.figures["model"] = model.size()
        return model

    def _restarting(
        self, work: Work, runner: Runner, problem: Problem, watch: Watch, first_turn: float | None
    ) -> Turns:
        """In a portfolio or a brief try, each run starts afresh with a new seed and more effort."""
        model = self.model(problem, watch)
        # Presolve could set aside the solution to which a user steers.
        presolve = self.strategy.presolve and not model.is_steered
        runner = runner.with_defaults(**model.parameters, cp_model_presolve=presolve)
        if first_turn is None:
            yield from work(model, problem, runner, watch)
            return
        for number, effort in enumerate(efforts(first_turn)):
            restart = runner.with_overrides(
                max_deterministic_time=effort,
                random_seed=(self.seed + number) % 2**31,
                permute_variable_randomly=number % 2 == 1,
            )
            with suppress(StuckError):
                yield from work(model, problem, restart, watch)
                return
            yield None

    def _solve(self, model: Formulation, problem: Problem, runner: Runner, watch: Watch) -> Answers:
        goals = model.goals(problem)
        cp = model.under(problem) if problem.own_constraints or goals else model.cp
        if problem.start:
            model.hint(cp, problem.start)
        reader, solution = Reader(model, self.strategy.encoding, goals, runner, watch), None
        watch.enter("solve")
        if goals or cp.has_objective():
            with closing(optimise(cp, goals, runner, watch)) as solutions:
                for solution in solutions:
                    yield reader.answer(solution, is_final=False)
            if solution:
                yield reader.answer(solution, is_final=True)
        elif solution := runner.first(cp, watch):
            answer = reader.answer(solution, is_final=True)
            yield answer
            yield answer._replace(unique=_is_unique(model, problem, answer.layout, runner, watch))

    def _enumerate(
        self, model: Formulation, problem: Problem, runner: Runner, watch: Watch
    ) -> Answers:
        watch.enter("solve")
        seen: dict[str, Layout] = {}
        is_repeating = True
        while is_repeating:  # a user's free variables make CP-SAT give a layout again and again
            is_repeating, cp = False, _without(seen.values(), model, problem)
            with closing(runner.solutions(cp, watch)) as solutions:
                for count, solution in enumerate(solutions, len(seen)):
                    layout = model.decode(solution.values)
                    yield Answer(layout, "cpsat", self.strategy.encoding)
                    if not problem.is_stated_by_rules:
                        seen[repr(layout)] = layout
                        if is_repeating := count > 2 * len(seen) + REPEATS:
                            break


def _is_unique(
    model: Formulation, problem: Problem, layout: Layout, runner: Runner, watch: Watch
) -> bool | None:
    if has_another_by_swapping(problem, layout):
        return False
    if model.is_rigid():
        return True
    if model.open_choices() > SECOND_LOOK_CHOICES:
        return None
    images = [image(problem.puzzle, layout, pose) for pose in problem.board.symmetries]
    runner = runner.quiet().with_overrides(max_deterministic_time=SECOND_LOOK_EFFORT)
    try:
        return runner.first(_without(images, model, problem), watch) is None
    except StuckError:
        return None


def _without(layouts: Iterable[Layout], model: Formulation, problem: Problem) -> CpModel:
    """A copy of the model that excludes some layouts, and has no objective."""
    with model.users.defining():
        conjunctions = [model.literals_for(layout) for layout in layouts]
    cp = model.under(problem)
    cp.proto.clear_objective()
    cp.proto.clear_floating_point_objective()
    for literals in conjunctions:
        if literals is not None:
            cp.add_bool_or([~literal for literal in literals])
    return cp


def build(problem: Problem, strategy: Strategy, pruner: Pruner, watch: Watch) -> Formulation:
    if strategy.encoding != "joins" or problem.own_encoding:
        return _on_cells(problem, strategy, pruner, watch)
    if problem.match_seams:
        model = joins.formulate(placements(problem, pruner, watch))
    else:
        candidates, looks = partial(pruner.candidates, problem, watch), problem.puzzle.looks_of
        model = joins.formulate(Placements(problem, [], looks, {}, candidates, watch))
    if strategy.branching == "first cell":
        model.branch_on_the_first_cell()
    return model


def _on_cells(problem: Problem, strategy: Strategy, pruner: Pruner, watch: Watch) -> Cells:
    encoder = problem.own_encoding or cells.ENCODERS[strategy.encoding]
    candidates = pruner.candidates(problem, watch)
    partners = pruner.adjacency(problem, watch).partners if problem.match_seams else {}
    watch.enter("build")
    twins = problem.twins if encoder is cells.ONE_HOT else None
    model = cells.formulate(Cells(problem, candidates, partners, watch, twins), encoder)
    if strategy.branching == "growing square":
        cells.branch_from_a_corner(model)
    if model.open_choices() <= 0 and not problem.own_constraints:
        watch.figures["nothing_to_decide"] = True
    if model.open_choices() <= 0 and problem.own_encoding:
        watch.warn(f"pruning left {encoder.name} nothing to decide; test it with prune=False")
    return model


def placements(problem: Problem, pruner: Pruner, watch: Watch) -> Placements:
    """The variables for `joins`, after the pruning steps that it has."""
    adjacency = pruner.adjacency(problem, watch)
    watch.enter("prune")
    edges, looks, left = edges_of(adjacency.graph), problem.puzzle.looks_of, {}
    pins = {}
    if "blocks" in pruner.steps and problem.match_seams:
        edges = on_closed_blocks(problem, adjacency, edges)
        left["blocks"] = len(edges)
    if "rules" in pruner.steps and problem.may_prune_by_rules:
        pins, left["rules"] = {tile: cell for cell, tile in problem.pinned.items()}, len(edges)
    if "anchor" in pruner.steps:
        looks, left["anchor"] = with_one_pose_fixed(problem, adjacency), len(edges)
    watch.figures["pruning"] = left
    watch.enter("build")
    # Symmetry is broken already, so cells must keep every image.
    return Placements(
        problem, edges, looks, pins, lambda: pruner.with_all_images(problem, watch), watch
    )
