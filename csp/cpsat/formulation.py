"""The base class of both CP-SAT models, with their named constraints, rules and goals.

Each rule is enforced by a *switch*: a Boolean whose domain is fixed to one value. A copy of the
model can change that value, so an explanation can drop rules without building the model again.
"""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import wraps
from inspect import getdoc
from typing import Any, TypeVar, cast

from ortools.sat.python.cp_model import CpModel, Domain, IntVar

from csp.base.errors import InputError
from csp.base.grid import Cell, Layout, Placement
from csp.base.watch import Watch
from csp.cpsat.ledger import DEFINITIONS, Family, Group, Ledger
from csp.cpsat.logic import Logic
from csp.cpsat.own_constraints import UserConstraints, fix
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.form import OBJECTIVE, PREFERENCES, Rule
from csp.jigsaw.rules.view import Value, flattened
from csp.jigsaw.tiles import Look

Method = TypeVar("Method", bound=Callable[..., Any])

# A function that adds one of an encoding's constraints to a model. Its name is the constraint's,
# and the first line of its docstring says what the constraint means.
NamedConstraint = Callable[[Any], None]

RULE_SWITCH = Family("rule: {}", "The rule is in force.")
TURNS = Family("tile{}_turns", "How many times the tile is turned.")
POSED = Family("tile{}_posed_{}", "The tile lies in one of those poses.")


def once(method: Method) -> Method:
    """Memoize a model's method by its arguments, and file its constraints under `DEFINITIONS`."""

    @wraps(method)
    def remembered(model: "Formulation", *arguments: Hashable) -> Any:
        key = (method, *arguments)
        if key not in model.made:
            with model.ledger.under(DEFINITIONS):
                model.made[key] = method(model, *arguments)
        return model.made[key]

    return cast(Method, remembered)


class Formulation(Logic):
    """A problem as a CP-SAT model. Its subclasses are `JoinsModel` (joins) and `CellModel`."""

    def __init__(self, problem: Problem, watch: Watch, ledger: Ledger | None = None) -> None:
        super().__init__(problem.context, ledger or Ledger())
        self.problem = problem
        self.watch = watch
        self.parameters: dict[str, object] = {}  # CP-SAT parameters that suit this model
        self.encoding = ""  # the encoding's name, such as "joins"
        self.breaks_symmetry = False  # whether pruning has dropped some images of a layout
        self.seed = 0  # the seed that shuffled the order of the variables; 0 if none did
        self.made: dict[Hashable, Any] = {}  # the cache of `once`
        title = problem.own_constraints.title if problem.own_constraints else ""
        self.users = UserConstraints(self.ledger, title)
        self._switches: dict[Rule, IntVar] = {}

    # Building.

    def add_constraints(self, constraints: Sequence[NamedConstraint]) -> None:
        """Post an encoding's constraints, except those that the user has left out."""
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
        """Post a rule, unless it is there already, under a new switch that is fixed to `is_on`."""
        if rule in self._switches:
            return
        with self.ledger.under(_group_of(rule)):
            conditions = [each for each in flattened(rule.conditions(self)) if each is not True]
            if conditions:  # a rule that says nothing leaves no trace in the model
                state = Domain(int(is_on), int(is_on))
                self._switches[rule] = self.ledger.new_int(state, RULE_SWITCH, rule.text)
                self.post(conditions, self._switches[rule])

    def under(self, problem: Problem) -> CpModel:
        """A copy of the model in which exactly the rules of `problem` are switched on.

        The user's constraints that `problem.own_constraints.lifted` names are switched off.
        """
        for rule in problem.all_rules:
            self._add_rule(rule, is_on=False)  # a new rule is off here, and on only in the copy
        copy = self.cp.clone()
        wanted = set(problem.all_rules)
        for rule, switch in self._switches.items():
            fix(copy, switch.index, int(rule in wanted))
        if problem.own_constraints:
            self.users.lift(copy, problem.own_constraints.lifted)
        return copy

    def goals(self, problem: Problem) -> dict[str, Value]:
        """The score to maximise for each goal, in order of priority.

        Preferences from `Model.prefer` are added to the same score as preferences given as rules.
        """
        with self.watch.enforced():
            goals = problem.scores(self._score)
        if OBJECTIVE in goals and self.cp.has_objective():
            raise InputError("there can be only one objective, and the model has its own")
        if self.users.preferences:
            weight_kept = sum(each.weight * each.is_kept for each in self.users.preferences)
            preferences_score = goals.pop(PREFERENCES, 0) + weight_kept
            goals = {PREFERENCES: preferences_score, **goals}  # preferences have first priority
        return goals

    @once
    def _score(self, rule: Rule) -> Value:
        with self.ledger.under(_group_of(rule)):
            return rule.form.score(self)

    # For rules; `View` says what each means.

    @once
    def turns(self, tile: int) -> IntVar:
        return self.variable(super().turns(tile), 0, 3, TURNS, tile)  # 0 to 3 quarter turns

    def posed_variable(self, tile: int, looks: Sequence[Look], chosen: Value) -> IntVar:
        """The Boolean for `looks_like`. It equals `chosen`, a sum of exclusive Booleans."""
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
        """Literals that are all true in exactly this layout; None if pruning removed the layout."""

    @abstractmethod
    def values_for(self, cell: Cell, look: Look) -> Iterator[tuple[IntVar, int]]:
        """The (variable, value) pairs that say that a cell holds a look, for use as a hint."""

    @abstractmethod
    def open_choices(self) -> int:
        """A rough count of the choices that pruning has left to CP-SAT."""

    def is_rigid(self) -> bool:
        """Whether the model clearly has at most one layout, up to images and swaps of twins."""
        return self.open_choices() == 0

    @property
    def is_steered(self) -> bool:
        """Whether a user's decision strategy or hint directs CP-SAT to a particular layout."""
        proto = self.cp.proto
        has_advice = len(proto.search_strategy) > 0 or proto.has_solution_hint()
        has_users_code = not self.problem.is_stated_by_rules  # without any, the advice is ours
        return has_advice and has_users_code

    def hint(self, cp: CpModel, laid: Mapping[Cell, Look]) -> None:
        """Replace the solution hint of `cp` with these looks."""
        cp.proto.clear_solution_hint()  # a variable that is hinted twice makes the model invalid
        for cell, look in laid.items():
            for variable, value in self.values_for(cell, look):
                cp.add_hint(variable, value)

    def size(self) -> dict[str, int]:
        proto = self.cp.proto
        return {"variables": len(proto.variables), "constraints": len(proto.constraints)}


def _group_of(rule: Rule) -> Group:
    return Group("rule", rule.text, rule.form.meaning)
