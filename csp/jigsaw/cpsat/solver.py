"""Solve and enumerate with CP-SAT: prune, build, run, and read the layout from the solution."""

from collections.abc import Generator
from contextlib import closing
from functools import partial

from csp.errors import StuckError
from csp.grid import Layout
from csp.jigsaw.answer import Answer
from csp.jigsaw.cpsat import own
from csp.jigsaw.cpsat.candidates import (
    Adjacency,
    allowed,
    pruned,
    seam_partners,
    unpruned,
)
from csp.jigsaw.cpsat.consistency import Candidates
from csp.jigsaw.cpsat.encodings import ENCODINGS, Encoding
from csp.jigsaw.cpsat.formulation import (
    Formulation,
    all_layouts,
    branch_from_a_corner,
    differences,
    exclude,
    satisfaction,
    size_of,
)
from csp.jigsaw.cpsat.runner import Runner, Solution
from csp.jigsaw.graph import Partners
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import image
from csp.options import Options
from csp.watch import Watch

# A second layout is looked for only where that is cheap.
SECOND_LOOK_CANDIDATES = 3_000
SECOND_LOOK_EFFORT = 0.1  # in CP-SAT's deterministic seconds, so that every run says the same

# These models are clauses and little else, so the LP and most simplification only cost time.
TUNED = {
    "linearization_level": 0,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "use_sat_inprocessing": False,
    "max_presolve_iterations": 1,
}


class CpSat:
    name = "cpsat"

    def __init__(self, options: Options) -> None:
        own_encoding = options.encoding if isinstance(options.encoding, Encoding) else None
        self.encoding = own_encoding or ENCODINGS[options.encoding_name]
        self.prune = options.prune
        self.runner = _runner(options)
        self.constraints = options.constraints
        # With own constraints one model is built and kept, since only it knows what they are.
        self.model: Formulation | None = None
        self._adjacencies: dict[object, Adjacency] = {}

    def solve(self, problem: Problem, watch: Watch) -> Generator[Answer]:
        model = self._formulate(problem, watch)
        watch.enter("solve")
        if model.cp.has_objective():
            yield from self._optimise(model, watch)
        elif solution := self.runner.first(model.cp, watch):
            answer = self._answer(model, solution, watch)
            yield answer
            yield answer._replace(unique=self._is_unique(problem, model, answer.layout, watch))

    def layouts(self, problem: Problem, watch: Watch) -> Generator[Layout]:
        model = self._formulate(problem, watch)
        watch.enter("solve")
        yield from all_layouts(model, self.runner, watch)

    def exists(self, problem: Problem, watch: Watch) -> bool:
        if problem.has_own_constraints:
            # The kept model may have more rules than the problem in hand.
            cp = satisfaction(self._formulate(problem, watch), problem.all_rules)
        else:
            candidates, partners = self.ingredients(problem, watch)
            if not all(candidates.values()):
                return False
            cp = self._built(problem, candidates, partners, watch).cp
        return self.runner.first(cp, watch) is not None

    def ingredients(self, problem: Problem, watch: Watch) -> tuple[Candidates, Partners]:
        """Each cell's candidates, and which labels may meet."""
        if problem.has_own_constraints:
            # An explanation can switch off a posted rule, but cannot undo its pruning.
            problem = problem.unruled()
        everything = None if self.prune else unpruned(problem)
        if not problem.match_seams:
            return everything or allowed(problem, watch), {}
        adjacency = self.adjacency(problem, watch)
        return everything or pruned(problem, adjacency, watch), seam_partners(problem, adjacency)

    def adjacency(self, problem: Problem, watch: Watch) -> Adjacency:
        key = problem.board, problem.tolerance
        if key not in self._adjacencies:
            self._adjacencies[key] = Adjacency(problem, watch)
        self._adjacencies[key].watch = watch
        return self._adjacencies[key]

    def _formulate(self, problem: Problem, watch: Watch) -> Formulation:
        model = self.model if problem.has_own_constraints else None
        if model is None:
            model = self._built(problem, *self.ingredients(problem, watch), watch)
        watch.figures["model"] = size_of(model)
        return model

    def _built(
        self, problem: Problem, candidates: Candidates, partners: Partners, watch: Watch
    ) -> Formulation:
        model = Formulation(problem, candidates, partners, self.encoding, watch)
        if problem.has_own_constraints and self.constraints is not None:
            with watch.enforced():
                own.load(self.constraints)(model)
            self.model = model
        elif problem.puzzle.kind == "pieces":
            branch_from_a_corner(model)
        return model

    def _answer(self, model: Formulation, solution: Solution, watch: Watch) -> Answer:
        answer = Answer(model.decode(solution.values), self.name)
        if model is not self.model:
            return answer
        objective = solution.objective if model.cp.has_objective() else None
        permits = partial(self._permits, model, objective, watch)
        return answer._replace(objective=objective, permits=permits)

    def _optimise(self, model: Formulation, watch: Watch) -> Generator[Answer]:
        answer = None
        with closing(self.runner.solutions(model.cp, watch)) as solutions:
            for solution in solutions:
                watch.news = f"objective {solution.objective:g}"
                answer = self._answer(model, solution, watch)
                caveat = "the objective is not proved optimal"
                yield answer._replace(caveat=caveat, permits=lambda layout: False)
        if answer:
            yield answer

    def _permits(
        self, model: Formulation, objective: float | None, watch: Watch, layout: Layout
    ) -> bool:
        cp = model.cp.clone()
        literals = differences(model, cp, layout)
        if literals is None:
            return False
        cp.add_bool_and([~literal for literal in literals])
        cp.clear_hints()  # type: ignore[no-untyped-call]
        found = list(self.runner._replace(log=None).solutions(cp, watch))
        return bool(found) and objective in (None, found[-1].objective)

    def _is_unique(
        self, problem: Problem, model: Formulation, layout: Layout, watch: Watch
    ) -> bool | None:
        undecided = sum(len(looks) - 1 for looks in model.candidates.values())
        if not undecided:
            return True
        if undecided > SECOND_LOOK_CANDIDATES:
            return None
        cp = satisfaction(model)
        exclude(model, cp, (image(problem.puzzle, layout, p) for p in problem.board.symmetries))
        runner = self.runner.but(max_deterministic_time=SECOND_LOOK_EFFORT)._replace(log=None)
        try:
            return runner.first(cp, watch) is None
        except StuckError:
            return None


def _runner(options: Options) -> Runner:
    defaults = {**TUNED, "num_workers": options.workers or 1, "random_seed": options.seed}
    if not options.prune:  # simplifying so many candidates takes longer than solving with them
        defaults["cp_model_presolve"] = False
    if not options.params:
        return Runner(defaults, log=options.log)
    from csp.jigsaw.cpsat.parameters import parsed

    return Runner(defaults, parsed(options.params), log=options.log)
