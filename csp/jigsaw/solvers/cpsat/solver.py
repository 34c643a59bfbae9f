"""Solve and enumerate with CP-SAT: prune, build, run, and read the layout from the solution."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, suppress

from ortools.sat.python.cp_model import CpModel

from csp.base.errors import StuckError
from csp.base.grid import Layout
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.prune.edges import STEPS as EDGE_STEPS
from csp.jigsaw.prune.steps import Pruner
from csp.jigsaw.puzzle.symmetry import image
from csp.jigsaw.solvers.cpsat.answers import Reader
from csp.jigsaw.solvers.cpsat.building import build, default_encoding
from csp.jigsaw.solvers.cpsat.encoding import Encoding
from csp.jigsaw.solvers.cpsat.formulation import Formulation
from csp.jigsaw.solvers.cpsat.goals import optimise
from csp.jigsaw.solvers.cpsat.placements import Placements
from csp.jigsaw.solvers.cpsat.runner import ENUMERATING, Runner
from csp.jigsaw.solvers.interface import Answer, Events, Turn, efforts, has_another_by_swapping

# A second layout is looked for only where that adds a fraction of a second.
SECOND_LOOK_CHOICES = 3_000
SECOND_LOOK_EFFORT = 0.1  # in CP-SAT's deterministic seconds, so that every run says the same
REPEATS = 50  # of layouts already seen, before enumeration starts afresh without them
# Deterministic seconds, each about two real ones. On pieces CP-SAT succeeds soon or not at all.
FIRST_TURNS = {"jigsaw": 3.0, "pieces": 0.3}

Work = Callable[[Formulation, Problem, Runner, Watch], Events]


class CpSat:
    def __init__(
        self,
        encoding: str | Encoding | None = None,
        prune: bool | Sequence[str] = True,
        params: Mapping[str, object] | None = None,
        log: Callable[[str], None] | None = None,
        workers: int | None = None,
        seed: int = 0,
    ) -> None:
        self._encoding, self._seed = encoding, seed
        self._named_steps = None if isinstance(prune, bool) else prune
        self.pruner = Pruner(prune)
        self.runner = Runner.tuned(params, log, num_workers=workers or 1, random_seed=seed)
        if not prune:  # simplifying so many candidates takes longer than solving with them
            self.runner = self.runner.preferring(cp_model_presolve=False)
        self._constrained: Formulation | None = None
        self.has_rival = False

    def encoding(self, problem: Problem) -> str | Encoding:
        return self._encoding or default_encoding(problem, self._named_steps)

    def turn(self, problem: Problem) -> Turn:
        encoding = self.encoding(problem)
        return Turn("cpsat", encoding if isinstance(encoding, str) else encoding.name)

    def solve(self, problem: Problem, watch: Watch) -> Events:
        return self._in_turns(self._solve, self.runner, problem, watch)

    def layouts(self, problem: Problem, watch: Watch) -> Events:
        runner = self.runner.insisting(ENUMERATING, "in a count", watch)
        return self._in_turns(self._enumerate, runner, problem, watch)

    def _in_turns(self, work: Work, runner: Runner, problem: Problem, watch: Watch) -> Events:
        """Beside a rival, start afresh in each turn, with another seed and more effort."""
        turn = self.turn(problem)
        yield turn
        model = self.model(problem, watch)
        runner = runner.preferring(**model.parameters)
        if problem.start:  # presolve may set the start aside for a layout that is as good
            runner = runner.preferring(cp_model_presolve=False)
        if not self.has_rival:
            yield from work(model, problem, runner, watch)
            return
        for number, effort in enumerate(efforts(FIRST_TURNS[problem.puzzle.kind])):
            restart = runner.but(
                max_deterministic_time=effort,
                random_seed=(self._seed + number) % 2**31,
                permute_variable_randomly=number % 2 == 1,
            )
            with suppress(StuckError):
                yield from work(model, problem, restart, watch)
                return
            yield turn

    def _solve(self, model: Formulation, problem: Problem, runner: Runner, watch: Watch) -> Events:
        goals = model.goals(problem)
        cp = model.under(problem) if problem.own or goals else model.cp
        if problem.start:
            model.hint(cp, problem.start)
        reader, solution = Reader(model, goals, runner, watch), None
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
    ) -> Events:
        watch.enter("solve")
        seen: dict[str, Layout] = {}
        is_repeating = True
        while is_repeating:  # a user's free variables make CP-SAT give a layout again and again
            is_repeating, cp = False, _without(seen.values(), model, problem)
            with closing(runner.solutions(cp, watch)) as solutions:
                for count, solution in enumerate(solutions, len(seen)):
                    layout = model.decode(solution.values)
                    yield Answer(layout)
                    if problem.own:
                        seen[repr(layout)] = layout
                        if is_repeating := count > 2 * len(seen) + REPEATS:
                            break

    def model(self, problem: Problem, watch: Watch) -> Formulation:
        """Own constraints run once, so their model is kept, whatever rules a later problem has."""
        kept = (problem.own.model or self._constrained) if problem.own else None
        model: Formulation = kept or self.build(problem, watch)
        if problem.own:
            self._constrained = model
        watch.figures["model"] = model.size()
        return model

    def build(self, problem: Problem, watch: Watch) -> Formulation:
        model = build(problem, self.encoding(problem), self.pruner, watch)
        if isinstance(model, Placements) and (idle := set(self._named_steps or ()) - {*EDGE_STEPS}):
            watch.warn(f"joins has no pruning step {', '.join(sorted(idle))}")
        if problem.own and problem.own.constrain:
            problem.own.constrain(model)
        return model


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
    runner = runner.quiet().but(max_deterministic_time=SECOND_LOOK_EFFORT)
    try:
        return runner.first(_without(images, model, problem), watch) is None
    except StuckError:
        return None


def _without(layouts: Iterable[Layout], model: Formulation, problem: Problem) -> CpModel:
    """A copy of the model that excludes some layouts, and has no objective."""
    with model.additions.taken_back():
        holdings = [model.holding(layout) for layout in layouts]
    cp = model.under(problem)
    cp.proto.clear_objective()
    cp.proto.clear_floating_point_objective()
    for literals in holdings:
        if literals is not None:
            cp.add_bool_or([~literal for literal in literals])
    return cp
