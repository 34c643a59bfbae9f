"""What every CP-SAT model of a jigsaw has: logic on conditions, and rules behind switches."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, wraps
from numbers import Integral
from typing import Any, ClassVar, TypeVar, cast

import numpy as np
from ortools.sat.python.cp_model import (
    BoundedLinearExpression,
    CpModel,
    FlatIntExpr,
    IntVar,
    LinearExpr,
)
from ortools.sat.python.cp_model_helper import NotBooleanVariable

from csp.base.errors import InputError, excerpt
from csp.base.grid import Cell, Layout
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.tiles import Look
from csp.jigsaw.rules.form import PREFERENCES, Rule
from csp.jigsaw.rules.view import Conditions, Value, View, flattened

Method = TypeVar("Method", bound=Callable[..., Any])


def once(method: Method) -> Method:
    """Make an expression on first use, and give the same one from then on."""

    @wraps(method)
    def remembered(model: "Formulation", *arguments: Hashable, **named: Hashable) -> Any:
        key = (method, *arguments, *named.items())
        if key not in model.made:
            model.made[key] = method(model, *arguments, **named)
        return model.made[key]

    return cast(Method, remembered)


def is_literal(value: object) -> bool:
    return isinstance(value, NotBooleanVariable) or (isinstance(value, IntVar) and value.is_boolean)


def bounds_of(expression: Value) -> tuple[int, int]:
    if isinstance(expression, Integral):
        return int(expression), int(expression)
    flat = FlatIntExpr(expression)
    ends = [
        (weight * variable.domain.min(), weight * variable.domain.max())
        for variable, weight in zip(flat.vars, flat.coeffs, strict=True)
    ]
    return flat.offset + sum(map(min, ends)), flat.offset + sum(map(max, ends))


class Formulation(View):
    """Every helper is defined from the layout, so that none is left free to multiply a count."""

    parameters: ClassVar[dict[str, object]] = {}  # of CP-SAT's, that suit this model

    def __init__(self, problem: Problem, watch: Watch) -> None:
        super().__init__(problem.context)
        self.cp, self.problem, self.watch = CpModel(), problem, watch
        self.made: dict[Hashable, Any] = {}
        self.users = UserConstraints(
            self.cp, problem.own_constraints.title if problem.own_constraints else ""
        )
        self._switches: dict[Rule, IntVar] = {}

    @abstractmethod
    def decode(self, values: Sequence[int]) -> Layout:
        """The layout in a solution, given the value of every variable by its index."""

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
        return not self.open_choices()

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

    def post(self, conditions: Conditions, *only_if: Value) -> None:
        for condition in flattened(conditions):
            if isinstance(condition, BoundedLinearExpression):
                self.cp.add(condition).only_enforce_if(only_if)
            elif condition is not True:
                self.cp.add_bool_or([self._literal(condition)]).only_enforce_if(only_if)

    def obey_rules(self) -> None:
        """Post each rule behind a switch that is fixed on, and that `under` may turn off."""
        with self.watch.enforced():
            for rule in self.problem.all_rules:
                self._add_rule(rule, is_on=True)

    def under(self, problem: Problem) -> CpModel:
        """A copy of the model with only the problem's rules, less any own constraints it lifts."""
        with self.users.defining():
            for rule in problem.all_rules:
                self._add_rule(rule, is_on=False)
        cp, wanted = self.cp.clone(), set(problem.all_rules)
        for rule, switch in self._switches.items():
            fix(cp, switch.index, int(rule in wanted))
        self.users.lift(cp, problem.own_constraints.lifted if problem.own_constraints else ())
        return cp

    def goals(self, problem: Problem) -> list[Value]:
        """What to maximise, in order. Own preferences weigh in with those that were typed."""
        with self.users.defining():
            scores = problem.scores(self)
        if own := self.users.preferences:
            kept = scores.pop(PREFERENCES, 0) + sum(weight * literal for _, weight, literal in own)
            return [kept, *scores.values()]
        return list(scores.values())

    def set_objective(self) -> None:
        """For an export, which has one solve only: weigh each goal above all that follow it."""
        if goals := self.goals(self.problem):
            if self.cp.has_objective():
                raise InputError("an export cannot hold both preferences and an own objective")
            more_than_any_count = self.board.area * self.puzzle.pixels**2
            self.cp.maximize(goals[0] * more_than_any_count + goals[1] if goals[1:] else goals[0])

    def _add_rule(self, rule: Rule, is_on: bool) -> None:
        if rule not in self._switches:
            switch = self.cp.new_int_var(int(is_on), int(is_on), f"rule: {rule.text}")
            self._switches[rule] = switch
            self.post(rule.conditions(self), switch)

    def all_of(self, *conditions: Conditions) -> Value:
        literals = [self._literal(each) for each in flattened(conditions) if each is not True]
        if len(literals) == 1:
            return literals[0]
        every = self.cp.new_bool_var("")
        self.cp.add_bool_and(literals).only_enforce_if(every)
        self.cp.add_bool_or([every, *(~literal for literal in literals)])
        return every

    def maximum(self, values: list[Value], least: int, most: int) -> IntVar:
        greatest = self.cp.new_int_var(least, most, "max")
        self.cp.add_max_equality(greatest, values)
        return greatest

    def product(self, one: Value, other: Value, least: int, most: int) -> Value:
        if isinstance(one, int) or isinstance(other, int):
            return one * other
        factors = [self.variable(each, *bounds_of(each), "factor") for each in (one, other)]
        product = self.cp.new_int_var(least, most, "product")
        self.cp.add_multiplication_equality(product, factors)
        return product

    def quotient(self, dividend: Value, divisor: Value, least: int, most: int) -> IntVar:
        """CP-SAT's own division rounds towards zero, so this is defined by its remainder."""
        quotient = self.cp.new_int_var(least, most, "quotient")
        largest = max(-least, most) * bounds_of(divisor)[1]
        remainder = dividend - self.product(quotient, divisor, -largest, largest)
        self.post([remainder >= 0, remainder < divisor])
        return quotient

    @once
    def turns(self, tile: int) -> IntVar:
        return self.variable(super().turns(tile), 0, 3, f"tile{tile}_turns")

    def variable(self, expression: Value, least: int, most: int, name: str) -> IntVar:
        """An expression as one variable, which is all that some of CP-SAT's constraints take."""
        variable = self.cp.new_int_var(least, most, name)
        self.cp.add(variable == expression)
        return variable

    @cached_property
    def false(self) -> IntVar:
        return self.cp.new_int_var(0, 0, "false")

    def _literal(self, condition: Value) -> Value:
        if is_literal(condition):
            return condition
        if isinstance(condition, Integral | np.bool_):
            return ~self.false if condition else self.false
        if isinstance(condition, LinearExpr):
            return self._literal(condition != 0)
        if not isinstance(condition, BoundedLinearExpression):
            raise InputError(f"{excerpt(str(condition))} is no condition")
        literal = self.cp.new_bool_var("")
        left = LinearExpr.weighted_sum(condition.vars, condition.coeffs) + condition.offset
        for domain, when in (
            (condition.bounds, literal),
            (condition.bounds.complement(), ~literal),
        ):
            self.cp.add_linear_expression_in_domain(left, domain).only_enforce_if(when)
        return literal


class UserConstraints:
    def __init__(self, cp: CpModel, title: str) -> None:
        self.cp, self.title = cp, title
        self.switches: dict[str, IntVar] = {}  # of the constraints that have names
        self.preferences: list[tuple[str, int, Value]] = []  # a name, a weight and a literal
        self._unnamed: list[int] = []  # the indexes of constraints added straight to `cp`
        self._seen: int | None = None  # while the user has the model: its size when they got it

    def start_recording(self) -> None:
        """From now on, what is added to `cp` is the user's."""
        self._seen = len(self.cp.proto.constraints)

    @contextmanager
    def defining(self) -> Iterator[None]:
        """What is added in this block is ours: it only defines expressions."""
        seen, self._seen = self._seen, None
        if seen is not None:
            self._unnamed += range(seen, len(self.cp.proto.constraints))
        try:
            yield
        finally:
            if seen is not None:
                self.start_recording()

    def switch(self, name: str) -> IntVar:
        if name not in self.switches:
            self.switches[name] = self.cp.new_int_var(1, 1, f"own: {name}")
        return self.switches[name]

    def names(self) -> list[str]:
        with self.defining():
            return [*self.switches, self.title] if self._unnamed else list(self.switches)

    def lift(self, copy: CpModel, names: Collection[str]) -> None:
        """Take some of the user's constraints out of a copy of the model."""
        for name in self.switches.keys() & names:
            fix(copy, self.switches[name].index, 0)
        if self.title in names:
            nothing = copy.proto.constraints.add()
            for index in self._unnamed:
                copy.proto.constraints[index].copy_from(nothing)


def fix(cp: CpModel, index: int, value: int) -> None:
    domain = cp.proto.variables[index].domain
    domain.clear()
    domain.extend([value, value])
