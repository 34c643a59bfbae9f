"""Solve and enumerate with CP-SAT: prune, build, run, and read the layout from the solution."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from functools import partial

from ortools.sat.python.cp_model import CpModel

from csp.base.errors import StuckError
from csp.base.grid import Layout
from csp.base.lazy import load
from csp.base.watch import Watch
from csp.jigsaw.prune.steps import STEPS, Pruner
from csp.jigsaw.puzzle.problem import Problem
from csp.jigsaw.puzzle.symmetry import image
from csp.jigsaw.solvers.cpsat import cells
from csp.jigsaw.solvers.cpsat.encoding import Encoding
from csp.jigsaw.solvers.cpsat.formulation import Formulation
from csp.jigsaw.solvers.cpsat.runner import ENUMERATING, Runner, Solution
from csp.jigsaw.solvers.cpsat.variables import Cells
from csp.jigsaw.solvers.interface import Answer, Events, Turn
from csp.jigsaw.solvers.table import ENCODINGS

# A second layout is looked for only where that adds a fraction of a second.
SECOND_LOOK_CHOICES = 3_000
SECOND_LOOK_EFFORT = 0.1  # in CP-SAT's deterministic seconds, so that every run says the same
REPEATS = 50  # of layouts already seen, before enumeration starts afresh without them


class CpSat:
    def __init__(
        self,
        encoding: str | Encoding | None = None,
        prune: bool = True,
        params: Mapping[str, object] | None = None,
        log: Callable[[str], None] | None = None,
        workers: int | None = None,
        seed: int = 0,
    ) -> None:
        chosen = encoding or "onehot"
        self.encoding: Encoding = load(ENCODINGS[chosen])() if isinstance(chosen, str) else chosen
        self.pruner = Pruner(STEPS if prune else ())
        self.runner = Runner.tuned(params, log, num_workers=workers or 1, random_seed=seed)
        if not prune:  # simplifying so many candidates takes longer than solving with them
            self.runner = self.runner.preferring(cp_model_presolve=False)
        self._constrained: Formulation | None = None

    def solve(self, problem: Problem, watch: Watch) -> Events:
        yield Turn("cpsat", self.encoding.name)
        model = self.model(problem, watch)
        cp = model.under(problem)
        watch.enter("solve")
        if cp.has_objective():
            yield from self._optimise(model, cp, watch)
        elif solution := self.runner.first(cp, watch):
            answer = self._answer(model, solution, watch)
            yield answer
            yield answer._replace(unique=self._is_unique(model, problem, answer.layout, watch))

    def layouts(self, problem: Problem, watch: Watch) -> Events:
        yield Turn("cpsat", self.encoding.name)
        model = self.model(problem, watch)
        runner = self.runner.insisting(ENUMERATING, "in a count", watch)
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
        candidates = self.pruner.candidates(problem, watch)
        partners = self.pruner.adjacency(problem, watch).partners if problem.match_seams else {}
        watch.enter("build")
        model = cells.formulate(Cells(problem, candidates, partners, watch), self.encoding)
        if problem.own and problem.own.constrain:
            problem.own.constrain(model)
        elif not problem.own and problem.puzzle.kind == "pieces":
            cells.branch_from_a_corner(model)
        return model

    def _answer(self, model: Formulation, solution: Solution, watch: Watch) -> Answer:
        answer = Answer(model.decode(solution.values))
        if not model.problem.own:
            return answer
        objective = solution.objective if model.cp.has_objective() else None
        for_image = partial(self._for_image, model, objective, watch)
        return answer._replace(objective=objective, for_image=for_image)

    def _optimise(self, model: Formulation, cp: CpModel, watch: Watch) -> Events:
        answer = None
        with closing(self.runner.solutions(cp, watch)) as solutions:
            for solution in solutions:
                watch.news = f"objective {solution.objective:g}"
                answer = self._answer(model, solution, watch)
                yield answer._replace(caveat="the objective is not proved optimal", for_image=None)
        if answer:
            yield answer

    def _for_image(
        self, model: Formulation, objective: float | None, watch: Watch, layout: Layout
    ) -> Answer | None:
        if (literals := model.holding(layout)) is None:
            return None
        cp = model.cp.clone()
        cp.add_bool_and(literals)
        cp.proto.clear_solution_hint()
        found = list(self.runner.quiet().solutions(cp, watch))
        if found and objective in (None, found[-1].objective):
            return self._answer(model, found[-1], watch)
        return None

    def _is_unique(
        self, model: Formulation, problem: Problem, layout: Layout, watch: Watch
    ) -> bool | None:
        if not model.open_choices():
            return True
        if model.open_choices() > SECOND_LOOK_CHOICES:
            return None
        images = [image(problem.puzzle, layout, pose) for pose in problem.board.symmetries]
        runner = self.runner.quiet().but(max_deterministic_time=SECOND_LOOK_EFFORT)
        try:
            return runner.first(_without(images, model, problem), watch) is None
        except StuckError:
            return None


def _without(layouts: Iterable[Layout], model: Formulation, problem: Problem) -> CpModel:
    """A copy of the model that excludes some layouts, and has no objective."""
    holdings = [model.holding(layout) for layout in layouts]
    cp = model.under(problem)
    cp.proto.clear_objective()
    cp.proto.clear_floating_point_objective()
    for literals in holdings:
        if literals is not None:
            cp.add_bool_or([~literal for literal in literals])
    return cp
