"""What every CP-SAT model of a jigsaw has: named constraints, rules and goals."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import wraps
from inspect import getdoc
from typing import Any, ClassVar, TypeVar, cast

from ortools.sat.python.cp_model import CpModel, Domain, IntVar

from csp.base.errors import InputError
from csp.base.grid import Cell, Layout, Placement
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.tiles import Look
from csp.jigsaw.rules.form import OBJECTIVE, PREFERENCES, Rule
from csp.jigsaw.rules.view import Value
from csp.jigsaw.solvers.cpsat.ledger import DEFINITIONS, Family, Group, Ledger
from csp.jigsaw.solvers.cpsat.logic import Logic
from csp.jigsaw.solvers.cpsat.users import UserConstraints, fix

Method = TypeVar("Method", bound=Callable[..., Any])

# A function that adds one of an encoding's constraints to a model. Its name is the constraint's,
# and the first line of its docstring says what the constraint means.
NamedConstraint = Callable[[Any], None]

RULE_SWITCH = Family("rule: {}", "The rule is in force.")
TURNS = Family("tile{}_turns", "How many times the tile is turned.")
POSED = Family("tile{}_posed_{}", "The tile lies in one of those poses.")


def once(method: Method) -> Method:
    """Define an expression on first use, and give the same one from then on."""

    @wraps(method)
    def remembered(model: "Formulation", *arguments: Hashable) -> Any:
        key = (method, *arguments)
        if key not in model.made:
            with model.ledger.under(DEFINITIONS):
                model.made[key] = method(model, *arguments)
        return model.made[key]

    return cast(Method, remembered)


class Formulation(Logic):
    """A problem as a CP-SAT model. `Placements` and `Cells` are the two sorts."""

    parameters: ClassVar[dict[str, object]] = {}  # of CP-SAT's, that suit this model

    def __init__(self, problem: Problem, watch: Watch, ledger: Ledger | None = None) -> None:
        super().__init__(problem.context, ledger or Ledger())
        self.problem = problem
        self.watch = watch
        self.encoding = ""  # its name
        self.seed = 0  # that shuffled the order of the variables
        self.made: dict[Hashable, Any] = {}  # see `once`
        title = problem.own_constraints.title if problem.own_constraints else ""
        self.users = UserConstraints(self.ledger, title)
        self._switches: dict[Rule, IntVar] = {}

    # Building.

    def add_constraints(self, constraints: Sequence[NamedConstraint]) -> None:
        """Post an encoding's constraints, but for any that the user has left out."""
        for constraint in constraints:
            meaning, _, _ = (getdoc(constraint) or "").partition("\n")
            with self.ledger.under(Group("encoding", constraint.__name__, meaning)):
                if constraint.__name__ not in self.problem.left_out:
                    constraint(self)

    def add_rules(self) -> None:
        with self.watch.enforced():
            for rule in self.problem.all_rules:
                self._add_rule(rule, is_on=True)

    def _add_rule(self, rule: Rule, is_on: bool) -> None:
        """Post a rule behind a switch, which is fixed here and may be set otherwise in a copy."""
        if rule in self._switches:
            return
        switch = self.ledger.new_int(Domain(int(is_on), int(is_on)), RULE_SWITCH, rule.text)
        self._switches[rule] = switch
        with self.ledger.under(_group_of(rule)):
            self.post(rule.conditions(self), switch)

    def under(self, problem: Problem) -> CpModel:
        """A copy of the model with only the problem's rules, less any own constraints it lifts."""
        for rule in problem.all_rules:
            self._add_rule(rule, is_on=False)
        copy = self.cp.clone()
        wanted = set(problem.all_rules)
        for rule, switch in self._switches.items():
            fix(copy, switch.index, int(rule in wanted))
        if problem.own_constraints:
            self.users.lift(copy, problem.own_constraints.lifted)
        return copy

    def goals(self, problem: Problem) -> dict[str, Value]:
        """What to maximise, in order. Own preferences weigh in with those that were typed."""
        with self.watch.enforced():
            goals = problem.scores(self._score)
        if OBJECTIVE in goals and self.cp.has_objective():
            raise InputError("there can be only one objective, and the model has its own")
        if self.users.preferences:
            kept = sum(each.weight * each.is_kept for each in self.users.preferences)
            goals = {PREFERENCES: goals.pop(PREFERENCES, 0) + kept, **goals}
        return goals

    @once
    def _score(self, rule: Rule) -> Value:
        with self.ledger.under(_group_of(rule)):
            return rule.form.score(self)

    # For rules; `View` says what each means.

    @once
    def turns(self, tile: int) -> IntVar:
        return self.variable(super().turns(tile), 0, 3, TURNS, tile)

    def posed_variable(self, tile: int, looks: Sequence[Look], chosen: Value) -> IntVar:
        """The variable for `looks_like`, which equals a sum of Booleans that exclude each other."""
        poses = "_".join(str(look.poses[0]) for look in looks)
        return self.variable(chosen, 0, 1, POSED, tile, poses or "none")

    # For the solver.

    @abstractmethod
    def contents(self, values: Sequence[int]) -> dict[Cell, list[Placement]]:
        """What lies in each cell, given the value of every variable by its index.

        A cell has just one placement, unless a constraint that says so was left out.
        """

    def decode(self, values: Sequence[int]) -> Layout:
        contents = self.contents(values)
        return self.board.in_rows(contents[cell][0] for cell in self.board.cells())

    @abstractmethod
    def literals_for(self, layout: Layout) -> list[Value] | None:
        """Literals that are all true for just this layout; None if it was pruned away."""

    @abstractmethod
    def values_for(self, cell: Cell, look: Look) -> Iterator[tuple[IntVar, int]]:
        """What some variables are if a cell holds a look."""

    @abstractmethod
    def open_choices(self) -> int:
        """About how much there is to decide."""

    def is_rigid(self) -> bool:
        """Whether it is plain that there can be no second layout, but for images and twins."""
        return self.open_choices() == 0

    @property
    def is_steered(self) -> bool:
        """Whether a user has said, by a decision strategy or a hint, which layout to reach."""
        proto = self.cp.proto
        has_advice = len(proto.search_strategy) > 0 or proto.has_solution_hint()
        return has_advice and not self.problem.is_stated_by_rules

    def hint(self, cp: CpModel, laid: Mapping[Cell, Look]) -> None:
        """Have CP-SAT try these looks first, in place of any hint that it had."""
        cp.proto.clear_solution_hint()  # a variable that is hinted twice makes the model invalid
        for cell, look in laid.items():
            for variable, value in self.values_for(cell, look):
                cp.add_hint(variable, value)

    def size(self) -> dict[str, int]:
        proto = self.cp.proto
        return {"variables": len(proto.variables), "constraints": len(proto.constraints)}


def _group_of(rule: Rule) -> Group:
    return Group("rule", rule.text, rule.form.meaning)
