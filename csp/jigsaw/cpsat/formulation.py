"""The CP-SAT model: one candidate a cell, each tile at most once, matching seams, the rules."""

from collections.abc import Collection, Generator, Iterable
from contextlib import closing

from ortools.sat.python.cp_model import (
    CHOOSE_FIRST,
    SELECT_MAX_VALUE,
    SELECT_MIN_VALUE,
    CpModel,
    IntVar,
    LiteralT,
)

from csp import limits
from csp.grid import Layout, square_order
from csp.jigsaw.cpsat.consistency import Candidates
from csp.jigsaw.cpsat.encodings import Encoding
from csp.jigsaw.cpsat.runner import ENUMERATING, Runner
from csp.jigsaw.cpsat.variables import Variables
from csp.jigsaw.graph import Partners
from csp.jigsaw.problem import Problem
from csp.jigsaw.rule import Rule
from csp.watch import Watch

_REPEATS = 50  # of layouts already seen, before enumeration starts afresh without them


class Formulation(Variables):
    def __init__(
        self,
        problem: Problem,
        candidates: Candidates,
        partners: Partners,
        encoding: Encoding,
        watch: Watch,
    ) -> None:
        watch.enter("build")
        limits.CANDIDATES.check(sum(map(len, candidates.values())))
        super().__init__(problem, candidates, partners, watch)
        if not all(candidates.values()):
            self.cp.add_bool_or([])
        encoding.assign(self)
        if problem.match_seams:
            encoding.match(self)
        self._switches = {rule: self._obey(rule) for rule in problem.all_rules}
        for cell in candidates:  # an encoding may have had no need of some cell
            if cell not in self._literals:
                self.choice(cell)

    def _obey(self, rule: Rule) -> IntVar:
        """Post a rule behind a switch that is fixed on, and that an explanation may turn off."""
        switch = self.cp.new_int_var(1, 1, f"rule: {rule.text}")
        for condition in rule.conditions(self):
            self.cp.add(condition).only_enforce_if(switch)
        return switch


def branch_from_a_corner(model: Formulation) -> None:
    """With few labels, filling a growing square beats CP-SAT's own order."""
    for cell in square_order(model.board):
        if cell in model._literals:
            literals = list(model._literals[cell].values())
            model.cp.add_decision_strategy(literals, CHOOSE_FIRST, SELECT_MAX_VALUE)
        else:
            model.cp.add_decision_strategy([model.choice(cell)], CHOOSE_FIRST, SELECT_MIN_VALUE)


def size_of(model: Formulation) -> dict[str, int]:
    return {
        "candidates": sum(map(len, model.candidates.values())),
        "variables": len(model.cp.proto.variables),
        "constraints": len(model.cp.proto.constraints),
    }


def satisfaction(model: Formulation, rules: Collection[Rule] | None = None) -> CpModel:
    """A copy of the model with no objective, and if `rules` are given, with only those on."""
    cp = model.cp.clone()
    cp.clear_objective()  # type: ignore[no-untyped-call]
    for rule, switch in model._switches.items():
        if rules is not None and rule not in rules:
            domain = cp.proto.variables[switch.index].domain
            domain[0] = domain[1] = 0
    return cp


def differences(model: Formulation, cp: CpModel, layout: Layout) -> list[LiteralT] | None:
    """Literals of `cp`, one of which is true unless it holds this layout; None if it cannot."""
    literals: list[LiteralT] = []
    for cell, look in model.puzzle.arranged(layout).items():
        looks = model.candidates[cell]
        if look not in looks:
            return None
        if len(looks) == 1:
            continue
        if cell in model._literals:
            literals.append(~cp.get_bool_var_from_proto_index(model._literals[cell][look].index))
        else:
            choice = cp.get_int_var_from_proto_index(model.choice(cell).index)
            literals.append(differs := cp.new_bool_var(""))
            cp.add(choice != looks.index(look)).only_enforce_if(differs)
            cp.add(choice == looks.index(look)).only_enforce_if(~differs)
    return literals


def exclude(model: Formulation, cp: CpModel, layouts: Iterable[Layout]) -> None:
    for layout in layouts:
        if (literals := differences(model, cp, layout)) is not None:
            cp.add_bool_or(literals)


def all_layouts(model: Formulation, runner: Runner, watch: Watch) -> Generator[Layout]:
    """Every layout of the model, whatever free variables and objective a user has added."""
    runner = runner.insisting(ENUMERATING, "in a count", watch)
    cp, may_repeat = satisfaction(model), model._problem.has_own_constraints
    while True:
        seen: dict[str, Layout] = {}
        with closing(runner.solutions(cp, watch)) as solutions:
            for count, solution in enumerate(solutions, 1):
                layout = model.decode(solution.values)
                yield layout
                if may_repeat:
                    seen[repr(layout)] = layout
                    if count > 2 * len(seen) + _REPEATS:
                        break
            else:
                return
        exclude(model, cp, seen.values())
