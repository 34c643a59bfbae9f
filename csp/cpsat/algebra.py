"""Write any CP-SAT model as algebra for people to read, such as `a and b => x + 2 y == z`.

`export.py` lays out the lines that this file writes. The operators bind as in Python, and `=>`
binds last. Lists count from 0. `trunc_div` and `trunc_mod` round towards zero. An optional arc,
interval or event ends with `if` and its condition.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ortools.sat import cp_model_pb2 as pb
from ortools.sat.python.cp_model import CpModel, LinearExpr
from ortools.sat.python.cp_model_helper import FlatIntExpr

_WORDS = """
    and or not in if on true false
    minimize maximize search hint assume
    at_most_one exactly_one xor max min abs trunc_div trunc_mod
    all_different inverse circuit routes automaton dummy
    interval no_overlap no_overlap_2d cumulative task reservoir event
"""
RESERVED = frozenset(_WORDS.split())  # keywords; a variable with such a name is quoted

# CP-SAT refuses a sum that could reach half of an int64's range, so a bound this large is no bound.
INFINITY = 2**62


class Multiple(NamedTuple):
    """A multiple of a variable, such as `2 y`."""

    coefficient: float
    name: str


class Sum(NamedTuple):
    """A linear expression, such as `x + 2 y - 3`."""

    terms: list[Multiple]
    constant: float = 0

    def times(self, factor: float) -> "Sum":
        terms = [Multiple(coefficient * factor, name) for coefficient, name in self.terms]
        return Sum(terms, self.constant * factor)

    def added(self) -> list[Multiple]:
        return [term for term in self.terms if term.coefficient > 0]

    def subtracted(self) -> list[Multiple]:
        """The negative terms, without their signs."""
        return [Multiple(-coefficient, name) for coefficient, name in self.terms if coefficient < 0]

    def is_negative(self) -> bool:
        """Whether it has terms, and all of them are subtracted."""
        return bool(self.terms) and not self.added()


class Range(NamedTuple):
    """The whole numbers from `low` to `high`, with both ends. A domain is a list of these."""

    low: int
    high: int


class Algebra:
    """Writes out a snapshot of a model. Variables and constraints are given by their indexes."""

    def __init__(self, cp: CpModel) -> None:
        self._model = _snapshot(cp)
        variables = self._model.variables
        self._names = distinct_names([variable.name for variable in variables])
        self._fixed = {
            index: variable.domain[0]
            for index, variable in enumerate(variables)
            if _has_one_value(variable)
        }
        # OR-Tools turns a constant such as `True` or 5 into a nameless fixed variable. Such a
        # variable is written as its value.
        self._constants = {
            index: value for index, value in self._fixed.items() if not variables[index].name
        }

    def name(self, index: int) -> str:
        """A printable name that no other variable has."""
        return self._names[index]

    def declaration(self, index: int) -> str:
        """`x in 0..2` or `x in {1, 4, 9}`."""
        domain = ranges(self._model.variables[index].domain)
        return f"{self.name(index)} in {domain_text(domain)}"

    def constraint(self, index: int) -> str:
        """One line, which is empty if the constraint was cleared."""
        constraint = self._model.constraints[index]
        kind = constraint.WhichOneof("constraint")
        if kind is None:
            return ""
        condition = self._condition(constraint.enforcement_literal)
        if condition:
            return f"{condition} => {self._body(kind, constraint)}"
        if kind == "bool_or":
            return self._implication(constraint.bool_or.literals)
        return self._body(kind, constraint)

    def expression(self, expr: LinearExpr | int) -> str:
        """`x + 2 y - 3`, for an integer expression of this model's variables."""
        if not isinstance(expr, LinearExpr):
            return str(int(expr))
        flat = FlatIntExpr(expr)
        indices = [variable.index for variable in flat.vars]
        return sum_text(self._sum(indices, flat.coeffs, flat.offset))

    def objective(self) -> str | None:
        """`maximize x + 2 y`, or None if the model has no objective."""
        if self._model.HasField("floating_point_objective"):
            return self._floating_objective(self._model.floating_point_objective)
        if self._model.HasField("objective"):
            return self._integer_objective(self._model.objective)
        return None

    def advice(self) -> list[str]:
        """A line for each decision strategy, hint and assumption."""
        strategies = [self._strategy(strategy) for strategy in self._model.search_strategy]
        hint = self._model.solution_hint
        hints = [
            f"hint {self._variable(variable)} == {value}"
            for variable, value in zip(hint.vars, hint.values, strict=True)
        ]
        assumptions = [f"assume {literal}" for literal in self._literals(self._model.assumptions)]
        return strategies + hints + assumptions

    def _body(self, kind: str, constraint: pb.ConstraintProto) -> str:
        """The constraint without its enforcement literals."""
        match kind:
            case "linear":
                return self._linear(constraint.linear)
            case "bool_or":
                return self._any(constraint.bool_or.literals)
            case "bool_and":
                return self._all(constraint.bool_and.literals)
            case "bool_xor":
                return call("xor", self._literals(constraint.bool_xor.literals))
            case "at_most_one":
                return call("at_most_one", self._literals(constraint.at_most_one.literals))
            case "exactly_one":
                return call("exactly_one", self._literals(constraint.exactly_one.literals))
            case "int_div":
                return self._equation("trunc_div", constraint.int_div)
            case "int_mod":
                return self._equation("trunc_mod", constraint.int_mod)
            case "int_prod":
                return self._product(constraint.int_prod)
            case "lin_max":
                return self._maximum(constraint.lin_max)
            case "all_diff":
                return call("all_different", self._exprs(constraint.all_diff.exprs))
            case "element":
                return self._element(constraint.element)
            case "table":
                return self._table(constraint.table)
            case "inverse":
                return self._inverse(constraint.inverse)
            case "automaton":
                return self._automaton(constraint.automaton)
            case "circuit":
                return call("circuit", self._arcs(constraint.circuit))
            case "routes":
                return call("routes", self._arcs(constraint.routes))
            case "reservoir":
                return self._reservoir(constraint.reservoir)
            case "interval":
                return call("interval", self._extent(constraint.interval))
            case "no_overlap":
                return call("no_overlap", map(self._interval, constraint.no_overlap.intervals))
            case "no_overlap_2d":
                return call("no_overlap_2d", self._boxes(constraint.no_overlap_2d))
            case "cumulative":
                return self._cumulative(constraint.cumulative)
            case "dummy_constraint":
                return call("dummy", self._variables(constraint.dummy_constraint.vars))
        raise NotImplementedError(f"CP-SAT's {kind} constraint cannot be written as algebra")

    # Literals. A literal is a variable's index, or `~index` for its negation.

    def _literal(self, literal: int) -> str:
        index = _index_of(literal)
        if index in self._constants:
            return "true" if self._is_always_true(literal) else "false"
        return self._names[index] if literal >= 0 else f"not {self._names[index]}"

    def _literals(self, literals: Iterable[int]) -> list[str]:
        return [self._literal(literal) for literal in literals]

    def _is_always_true(self, literal: int) -> bool:
        if literal >= 0:
            return self._fixed.get(literal) == 1
        return self._fixed.get(~literal) == 0

    def _any(self, literals: Iterable[int]) -> str:
        return " or ".join(self._literals(literals)) or "false"

    def _all(self, literals: Iterable[int]) -> str:
        return " and ".join(self._literals(literals)) or "true"

    def _condition(self, literals: Iterable[int]) -> str:
        """`a and not b`, or nothing if the literals always hold."""
        undecided = [literal for literal in literals if not self._is_always_true(literal)]
        return " and ".join(self._literals(undecided))

    def _optional(self, item: str, literals: Iterable[int]) -> str:
        condition = self._condition(literals)
        return f"{item} if {condition}" if condition else item

    def _implication(self, clause: Sequence[int]) -> str:
        """Write `not a or not b or c` as `a and b => c`, if the clause has both signs."""
        premises = [~literal for literal in clause if literal < 0]
        conclusions = [literal for literal in clause if literal >= 0]
        if premises and conclusions:
            return f"{self._all(premises)} => {self._any(conclusions)}"
        return self._any(clause)

    # Arithmetic. A reference is a variable's index, or `~index` for minus that variable.

    def _sum(
        self, references: Iterable[int], coefficients: Iterable[float], constant: float = 0
    ) -> Sum:
        terms = []
        for reference, coefficient in zip(references, coefficients, strict=True):
            index = _index_of(reference)
            signed = coefficient if reference >= 0 else -coefficient
            if index in self._constants:
                constant += signed * self._constants[index]
            else:
                terms.append(Multiple(signed, self._names[index]))
        return Sum(terms, constant)

    def _sum_of(self, expr: pb.LinearExpressionProto) -> Sum:
        return self._sum(expr.vars, expr.coeffs, expr.offset)

    def _expr(self, expr: pb.LinearExpressionProto) -> str:
        return sum_text(self._sum_of(expr))

    def _exprs(self, exprs: Iterable[pb.LinearExpressionProto]) -> list[str]:
        return [self._expr(expr) for expr in exprs]

    def _variable(self, reference: int) -> str:
        return sum_text(self._sum([reference], [1]))

    def _variables(self, references: Iterable[int]) -> list[str]:
        return [self._variable(reference) for reference in references]

    def _linear(self, linear: pb.LinearConstraintProto) -> str:
        return membership(self._sum(linear.vars, linear.coeffs), ranges(linear.domain))

    def _equation(self, function: str, equation: pb.LinearArgumentProto) -> str:
        return f"{self._expr(equation.target)} == {call(function, self._exprs(equation.exprs))}"

    def _product(self, product: pb.LinearArgumentProto) -> str:
        factors = [factor_text(self._sum_of(expr)) for expr in product.exprs]
        right = " * ".join(factors) or "1"
        return f"{self._expr(product.target)} == {right}"

    def _maximum(self, maximum: pb.LinearArgumentProto) -> str:
        """CP-SAT stores `abs(x)` as `max(x, -x)`, and `z == min(x, y)` as `-z == max(-x, -y)`."""
        target = self._sum_of(maximum.target)
        operands = [self._sum_of(expr) for expr in maximum.exprs]
        opposites = [operand.times(-1) for operand in operands]
        if len(operands) == 2 and operands[1] == opposites[0]:
            return f"{sum_text(target)} == abs({sum_text(operands[0])})"

        # A minimum shows in its negated target. A constant may have either sign, so for a constant
        # target look for a negated operand.
        is_target_constant = not target.terms
        if is_target_constant:
            is_minimum = any(operand.is_negative() for operand in operands)
        else:
            is_minimum = target.is_negative()
        if is_minimum:
            return f"{sum_text(target.times(-1))} == {call('min', map(sum_text, opposites))}"
        return self._equation("max", maximum)

    # Global constraints. Some protos hold either expressions or, in an older format, variables.

    def _element(self, element: pb.ElementConstraintProto) -> str:
        if element.vars:
            target = self._variable(element.target)
            items = self._variables(element.vars)
            index = self._variable(element.index)
        else:
            target = self._expr(element.linear_target)
            items = self._exprs(element.exprs)
            index = self._expr(element.linear_index)
        return f"{target} == {list_text(items)}[{index}]"

    def _table(self, table: pb.TableConstraintProto) -> str:
        columns = self._exprs(table.exprs) or self._variables(table.vars)
        if not columns:
            return "true"  # CP-SAT treats a table with no columns as true, even if it is negated
        width = len(columns)
        values = [str(value) for value in table.values]
        rows = [tuple_text(values[at : at + width]) for at in range(0, len(values), width)]
        operator = "not in" if table.negated else "in"
        return f"{tuple_text(columns)} {operator} {set_text(rows)}"

    def _inverse(self, inverse: pb.InverseConstraintProto) -> str:
        forwards = list_text(self._variables(inverse.f_direct))
        backwards = list_text(self._variables(inverse.f_inverse))
        return f"inverse({forwards}, {backwards})"

    def _automaton(self, automaton: pb.AutomatonConstraintProto) -> str:
        word = self._exprs(automaton.exprs) or self._variables(automaton.vars)
        steps = zip(
            automaton.transition_tail,
            automaton.transition_head,
            automaton.transition_label,
            strict=True,
        )
        transitions = [f"{tail} -> {head} on {label}" for tail, head, label in steps]
        arguments = [
            list_text(word),
            f"start={automaton.starting_state}",
            f"final={set_text(map(str, automaton.final_states))}",
            f"transitions={list_text(transitions)}",
        ]
        return call("automaton", arguments)

    def _arcs(self, graph: pb.CircuitConstraintProto | pb.RoutesConstraintProto) -> list[str]:
        arcs = zip(graph.tails, graph.heads, graph.literals, strict=True)
        return [self._optional(f"{tail} -> {head}", [literal]) for tail, head, literal in arcs]

    # Scheduling. An interval is written in full wherever it is used, so each line stands alone.

    def _extent(self, interval: pb.IntervalConstraintProto) -> list[str]:
        return [
            f"start={self._expr(interval.start)}",
            f"size={self._expr(interval.size)}",
            f"end={self._expr(interval.end)}",
        ]

    def _interval(self, index: int) -> str:
        definition = self._model.constraints[index]
        interval = call("interval", self._extent(definition.interval))
        return self._optional(interval, definition.enforcement_literal)

    def _boxes(self, boxes: pb.NoOverlap2DConstraintProto) -> list[str]:
        sides = zip(boxes.x_intervals, boxes.y_intervals, strict=True)
        return [f"({self._interval(x)}, {self._interval(y)})" for x, y in sides]

    def _cumulative(self, cumulative: pb.CumulativeConstraintProto) -> str:
        tasks = []
        for index, demand in zip(cumulative.intervals, cumulative.demands, strict=True):
            definition = self._model.constraints[index]
            arguments = [*self._extent(definition.interval), f"demand={self._expr(demand)}"]
            tasks.append(self._optional(call("task", arguments), definition.enforcement_literal))
        return call("cumulative", [*tasks, f"capacity={self._expr(cumulative.capacity)}"])

    def _reservoir(self, reservoir: pb.ReservoirConstraintProto) -> str:
        times = self._exprs(reservoir.time_exprs)
        changes = self._exprs(reservoir.level_changes)
        events = [
            f"event(time={time}, change={change})"
            for time, change in zip(times, changes, strict=True)
        ]
        for at, active in enumerate(reservoir.active_literals):
            events[at] = self._optional(events[at], [active])

        limits = []
        if reservoir.min_level > -INFINITY:
            limits.append(f"min_level={reservoir.min_level}")
        if reservoir.max_level < INFINITY:
            limits.append(f"max_level={reservoir.max_level}")
        return call("reservoir", events + limits)

    # The objective and the search.

    def _floating_objective(self, objective: pb.FloatObjectiveProto) -> str:
        verb = "maximize" if objective.maximize else "minimize"
        goal = self._sum(objective.vars, objective.coeffs, objective.offset)
        return f"{verb} {sum_text(goal)}"

    def _integer_objective(self, objective: pb.CpObjectiveProto) -> str:
        """CP-SAT always minimizes, and scales the result by a negative factor to maximize."""
        scale = int_if_whole(objective.scaling_factor) or 1  # 0 means that none was set
        verb = "maximize" if scale < 0 else "minimize"
        goal = self._sum(objective.vars, objective.coeffs, objective.offset).times(scale)
        if not objective.domain:
            return f"{verb} {sum_text(goal)}"
        limit = membership(self._sum(objective.vars, objective.coeffs), ranges(objective.domain))
        return f"{verb} {sum_text(goal)}, subject to {limit}"

    def _strategy(self, strategy: pb.DecisionStrategyProto) -> str:
        choices = self._exprs(strategy.exprs) or self._variables(strategy.variables)
        selection = strategy.VariableSelectionStrategy.Name(strategy.variable_selection_strategy)
        reduction = strategy.DomainReductionStrategy.Name(strategy.domain_reduction_strategy)
        return f"search {list_text(choices)}: {selection}, {reduction}"


def _snapshot(cp: CpModel) -> pb.CpModelProto:
    """A copy of the model as an ordinary protobuf message.

    `cp.proto` is slow to read, and reading one of its unset fields may set that field. The copy
    goes through a file, because OR-Tools has no other way to serialise a model.
    """
    with TemporaryDirectory() as folder:
        path = Path(folder) / "model.pb"
        if not cp.export_to_file(str(path)):
            raise OSError(f"cannot write a copy of the model in {folder}")
        return pb.CpModelProto.FromString(path.read_bytes())


def _has_one_value(variable: pb.IntegerVariableProto) -> bool:
    return len(variable.domain) == 2 and variable.domain[0] == variable.domain[1]


def _index_of(reference: int) -> int:
    return reference if reference >= 0 else ~reference


# Notation: names, sums, sets and comparisons as text.


def distinct_names(names: Sequence[str]) -> list[str]:
    """Quote each name that is not a plain word, and append `@index` if it is empty or shared.

    So `x`, `a b`, `y`, `y` and an empty name become `x`, `'a b'`, `y@2`, `y@3` and `@4`.
    """
    uses = Counter(names)
    distinct = []
    for index, name in enumerate(names):
        if not name:
            distinct.append(f"@{index}")
        elif uses[name] > 1:
            distinct.append(f"{_quoted_if_needed(name)}@{index}")
        else:
            distinct.append(_quoted_if_needed(name))
    return distinct


def _quoted_if_needed(name: str) -> str:
    is_word = name.isidentifier() and name.isprintable()
    return name if is_word and name not in RESERVED else repr(name)


def call(function: str, arguments: Iterable[str]) -> str:
    return f"{function}({', '.join(arguments)})"


def list_text(items: Iterable[str]) -> str:
    return "[" + ", ".join(items) + "]"


def set_text(items: Iterable[str]) -> str:
    return "{" + ", ".join(items) + "}"


def tuple_text(items: Sequence[str]) -> str:
    """`(x, y)`, or just `x` for one item."""
    return items[0] if len(items) == 1 else "(" + ", ".join(items) + ")"


def int_if_whole(number: float) -> float:
    return int(number) if number % 1 == 0 else number


def sum_text(total: Sum) -> str:
    """`x + 2 y - z - 3`. It starts with something positive if it can, as in `1 - b`."""
    added = [_term_text(term) for term in total.added()]
    subtracted = [_term_text(term) for term in total.subtracted()]
    if total.constant > 0:
        added.append(str(int_if_whole(total.constant)))
    elif total.constant < 0:
        subtracted.append(str(int_if_whole(-total.constant)))

    if added:
        return " - ".join([" + ".join(added), *subtracted])
    if subtracted:
        return "-" + " - ".join(subtracted)
    return "0"


def _term_text(term: Multiple) -> str:
    if term.coefficient == 1:
        return term.name
    return f"{int_if_whole(term.coefficient)} {term.name}"


def factor_text(factor: Sum) -> str:
    """A sum as part of a product: in brackets, unless it is one number or one variable."""
    is_number = not factor.terms
    coefficients = [term.coefficient for term in factor.terms]
    is_variable = coefficients == [1] and factor.constant == 0
    return sum_text(factor) if is_number or is_variable else f"({sum_text(factor)})"


def ranges(bounds: Sequence[int]) -> list[Range]:
    """A domain, from CP-SAT's flat list of bounds: [0, 2, 5, 5] is 0..2 and 5..5."""
    return [Range(bounds[at], bounds[at + 1]) for at in range(0, len(bounds), 2)]


def domain_text(domain: list[Range]) -> str:
    """`0..2`, `{7}` or `{1, 2, 5..9}`."""
    if len(domain) == 1 and domain[0].low < domain[0].high:
        return f"{domain[0].low}..{domain[0].high}"
    items = []
    for low, high in domain:
        if high - low > 1:
            items.append(f"{low}..{high}")
        else:
            items.extend(str(value) for value in range(low, high + 1))
    return set_text(items)


def membership(total: Sum, domain: list[Range]) -> str:
    """The text for "`total` is in `domain`", written as a comparison where that is possible."""
    if total.is_negative():  # write `-x - y <= -3` as `x + y >= 3`
        total = total.times(-1)
        domain = [Range(-high, -low) for low, high in reversed(domain)]

    if not domain:
        return "false"
    if len(domain) == 1:
        return _within(total, domain[0])

    first, last = domain[0], domain[-1]
    open_below = first.low <= -INFINITY
    open_above = last.high >= INFINITY
    if open_below and open_above:
        return _outside(total, _gaps(domain))
    if open_below:
        return f"{_within(total, first)} or {membership(total, domain[1:])}"
    if open_above:
        return f"{membership(total, domain[:-1])} or {_within(total, last)}"
    return f"{sum_text(total)} in {domain_text(domain)}"


def _gaps(domain: list[Range]) -> list[Range]:
    return [Range(before.high + 1, after.low - 1) for before, after in pairwise(domain)]


def _within(total: Sum, values: Range) -> str:
    open_below = values.low <= -INFINITY
    open_above = values.high >= INFINITY
    if open_below and open_above:
        return "true"
    if open_below:
        return _comparison(total, "<=", values.high)
    if open_above:
        return _comparison(total, ">=", values.low)
    if values.low == values.high:
        return _comparison(total, "==", values.low)
    return f"{values.low} <= {sum_text(total)} <= {values.high}"


def _outside(total: Sum, gaps: list[Range]) -> str:
    if len(gaps) == 1 and gaps[0].low == gaps[0].high:
        return _comparison(total, "!=", gaps[0].low)
    return f"{sum_text(total)} not in {domain_text(gaps)}"


def _comparison(total: Sum, operator: str, bound: int) -> str:
    """Move negative terms to the other side: `x - y <= -3` is written as `x + 3 <= y`."""
    left, right = total.added(), total.subtracted()
    constant = bound - total.constant
    if not right:
        return f"{sum_text(Sum(left))} {operator} {constant}"

    # CP-SAT stores `x < y` as `x - y <= -1`.
    if operator == "<=" and constant == -1:
        operator, constant = "<", 0
    elif operator == ">=" and constant == 1:
        operator, constant = ">", 0

    if constant < 0:
        return f"{sum_text(Sum(left, -constant))} {operator} {sum_text(Sum(right))}"
    return f"{sum_text(Sum(left))} {operator} {sum_text(Sum(right, constant))}"
