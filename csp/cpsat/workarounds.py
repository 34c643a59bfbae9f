"""Decompose the constraints that CP-SAT 9.15 gets wrong into ones that it gets right.

We tried each sort of constraint against a brute force, on tens of thousands of random models.
CP-SAT lost solutions, invented them or aborted on these, and the tests hold a case of each:

    always           division, modulo, automaton, cumulative, reservoir, no_overlap_2d
    when enforced    product, no_overlap

Only a user's code posts them. Each new variable is determined by the old ones, so the number of
solutions stays the same.
"""

import re
from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import (
    INT_MAX,
    CpModel,
    IntVar,
)

from csp.cpsat.logic import bounds_of, reify
from csp.jigsaw.rules.view import Value

# The lines of `model_stats` that announce such a constraint. They save a slow scan of most models.
_SUSPECTS = re.compile(
    r"#k(IntDiv|IntMod|Automaton|Cumulative|Reservoir|NoOverlap2D)"
    r"|#k(IntProd|NoOverlap):.*#enforced"
)

Proto = Any  # a part of OR-Tools' model


def without_known_bugs(cp: CpModel) -> CpModel:
    """An equivalent model, whose first variables are those of `cp`."""
    if not _SUSPECTS.search(cp.model_stats()) or cp.validate():
        return cp  # an invalid model is left for CP-SAT to explain
    copy = cp.clone()
    nothing = copy.proto.constraints.add()
    for index, constraint in enumerate(cp.proto.constraints):
        if _Decomposer(copy, constraint).replaces_it():
            copy.proto.constraints[index].copy_from(nothing)  # removing it would shift the others
    return copy


class _Extent(NamedTuple):
    """An interval, which is absent unless all of `present` are true."""

    start: Value
    end: Value
    present: list[Value]


class _Decomposer:
    """Adds to a model the decomposition of one constraint."""

    def __init__(self, cp: CpModel, constraint: Proto) -> None:
        self.cp = cp
        self.constraint = constraint
        self.enforcers = self._literals(constraint.enforcement_literal)

    def replaces_it(self) -> bool:
        """Post the decomposition if the constraint needs one, and say whether it did."""
        constraint, is_enforced = self.constraint, bool(self.enforcers)
        if constraint.has_int_div():
            self._division(constraint.int_div)
        elif constraint.has_int_mod():
            self._modulo(constraint.int_mod)
        elif constraint.has_automaton():
            self._automaton(constraint.automaton)
        elif constraint.has_cumulative():
            self._cumulative(constraint.cumulative)
        elif constraint.has_reservoir():
            self._reservoir(constraint.reservoir)
        elif constraint.has_no_overlap_2d():
            boxes = constraint.no_overlap_2d
            self._apart(zip(boxes.x_intervals, boxes.y_intervals, strict=True))
        elif is_enforced and constraint.has_no_overlap():
            self._apart([interval] for interval in constraint.no_overlap.intervals)
        elif is_enforced and constraint.has_int_prod():
            self._product(constraint.int_prod)
        else:
            return False
        return True

    def _division(self, equation: Proto) -> None:
        """Divide the magnitudes, and then give the quotient its sign."""
        target, dividend, divisor = self._expressions([equation.target, *equation.exprs])
        quotient = self._of_magnitudes(self.cp.add_division_equality, dividend, divisor)
        signs_agree = self._holds(self._holds(dividend >= 0) == self._holds(divisor >= 0))
        self._require(target == quotient, signs_agree)
        self._require(target == -quotient, ~signs_agree)

    def _modulo(self, equation: Proto) -> None:
        """CP-SAT's remainder has the sign of the dividend."""
        target, dividend, divisor = self._expressions([equation.target, *equation.exprs])
        remainder = self._of_magnitudes(self.cp.add_modulo_equality, dividend, divisor)
        is_positive = self._holds(dividend >= 0)
        self._require(target == remainder, is_positive)
        self._require(target == -remainder, ~is_positive)

    def _of_magnitudes(
        self, post: Callable[..., object], dividend: Value, divisor: Value
    ) -> IntVar:
        top = self.cp.new_int_var(0, _magnitude(dividend), "")
        bottom = self.cp.new_int_var(1, _magnitude(divisor), "")
        self.cp.add_abs_equality(top, dividend)
        self.cp.add_abs_equality(bottom, divisor)
        result = self.cp.new_int_var(0, _magnitude(dividend), "")
        post(result, top, bottom)
        return result

    def _product(self, equation: Proto) -> None:
        """Multiply into new variables, and enforce only the equality."""
        target, *factors = self._expressions([equation.target, *equation.exprs])
        so_far: Value = 1
        for factor in factors:
            most = min(_magnitude(so_far) * _magnitude(factor), INT_MAX)  # CP-SAT refuses INT_MAX
            with_factor = self.cp.new_int_var(-most, most, "")
            self.cp.add_multiplication_equality(with_factor, [so_far, factor])
            so_far = with_factor
        self._require(target == so_far)

    def _apart(self, boxes: Iterable[Iterable[int]]) -> None:
        """Of any two boxes that are present, one ends before the other starts along some axis."""
        extents = [[self._extent(interval) for interval in box] for box in boxes]
        for box, other in combinations(extents, 2):
            ways = []
            for one, two in zip(box, other, strict=True):
                ways += [self._holds(one.end <= two.start), self._holds(two.end <= one.start)]
                ways += [~literal for literal in (*one.present, *two.present)]
            self.cp.add_bool_or(ways).only_enforce_if(self.enforcers)

    def _cumulative(self, cumulative: Proto) -> None:
        """The load rises only when a task starts, so it is enough to bound it at those times."""
        capacity, *demands = self._expressions([cumulative.capacity, *cumulative.demands])
        tasks = [self._extent(interval) for interval in cumulative.intervals]
        for time in [task.start for task in tasks]:
            load = []
            for task, demand in zip(tasks, demands, strict=True):
                conditions = [self._holds(task.start <= time), self._holds(time < task.end)]
                conditions += task.present
                load.append(self._if_all(conditions, demand))
            self._require(sum(load) <= capacity)

    def _reservoir(self, reservoir: Proto) -> None:
        """The level starts at 0, and changes only at the times of the events."""
        times = self._expressions(reservoir.time_exprs)
        changes = self._expressions(reservoir.level_changes)
        actives = self._literals(reservoir.active_literals) or [1] * len(times)
        for now in times:
            level = sum(
                self._if_all([self._holds(time <= now), is_active], change)
                for time, change, is_active in zip(times, changes, actives, strict=True)
            )
            self._require(level >= reservoir.min_level)
            self._require(level <= reservoir.max_level)

    def _if_all(self, literals: list[Value], amount: Value) -> IntVar:
        """A variable that equals `amount` if all the literals are true, and otherwise 0."""
        are_true = self._holds(sum(literals) == len(literals))
        result = self.cp.new_int_var(-_magnitude(amount), _magnitude(amount), "")
        self.cp.add(result == amount).only_enforce_if(are_true)
        self.cp.add(result == 0).only_enforce_if(~are_true)
        return result

    def _automaton(self, automaton: Proto) -> None:
        """A Boolean for each step and transition. If none is true, the word has been refused."""
        steps = automaton.transition_tail, automaton.transition_head, automaton.transition_label
        transitions = set(zip(*steps, strict=True))
        is_in: dict[int, Value] = {automaton.starting_state: 1}
        for letter in self._expressions(automaton.exprs):
            is_next: dict[int, Value] = {}
            for tail, head, label in sorted(transitions):
                if tail in is_in:
                    is_taken = self._holds(is_in[tail] + self._holds(letter == label) == 2)
                    is_next[head] = is_next.get(head, 0) + is_taken
            is_in = is_next
        self._require(sum(is_in.get(state, 0) for state in set(automaton.final_states)) == 1)

    def _require(self, comparison: Value, *only_if: Value) -> None:
        self.cp.add_bool_or([self._holds(comparison)]).only_enforce_if([*self.enforcers, *only_if])

    def _holds(self, comparison: Value) -> IntVar:
        if isinstance(comparison, bool):
            return self.cp.new_constant(int(comparison))
        return reify(self.cp, comparison, self.cp.new_bool_var(""))

    def _extent(self, index: int) -> _Extent:
        definition = self.cp.proto.constraints[index]
        start, end = self._expressions([definition.interval.start, definition.interval.end])
        return _Extent(start, end, self._literals(definition.enforcement_literal))

    def _expressions(self, protos: Iterable[Proto]) -> list[Value]:
        expressions = []
        for proto in protos:
            terms = zip(proto.coeffs, self._variables(proto.vars), strict=True)
            expressions.append(sum(weight * variable for weight, variable in terms) + proto.offset)
        return expressions

    def _variables(self, indexes: Iterable[int]) -> list[IntVar]:
        return [self.cp.get_int_var_from_proto_index(index) for index in indexes]

    def _literals(self, indexes: Iterable[int]) -> list[Value]:
        boolean = self.cp.get_bool_var_from_proto_index
        return [boolean(index) if index >= 0 else ~boolean(~index) for index in indexes]


def _magnitude(expression: Value) -> int:
    return max(map(abs, bounds_of(expression)))
