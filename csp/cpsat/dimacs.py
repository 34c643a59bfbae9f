"""Write a Boolean model as clauses in DIMACS, the format that SAT solvers read.

Variable `n` of the file is the model's variable `n - 1`, and later numbers are helpers. Each helper
is the output of a gate (Tseitin's encoding), so the file has as many solutions as the model. An
at-most-one becomes a chain of gates, and any other sum becomes a binary adder, so the file grows in
step with the model.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import Any

from csp.base.errors import InputError, excerpt, printable
from csp.cpsat.cells_variables import CellModel
from csp.cpsat.formulation import Formulation
from csp.cpsat.ledger import DEFINITIONS

Literal = int  # a variable's number, negated for "not"
Proto = Any  # a part of OR-Tools' model

MOST_IN_PAIRS = 5  # an at-most-one of so few literals takes fewer clauses as pairs than as a chain

LEGEND = (
    "c A variable named like r0c1_tile2684_turns1_flipped is true if row 0, column 1 holds tile",
    "c number 2684, flipped from left to right and then turned once clockwise. Those that are",
    "c true give the layout, and the other variables are helpers.",
)
BROKEN_SYMMETRY = (
    "c Symmetry is broken: a layout's turned and flipped images may be missing, so a model counter",
    "c may give less than csp count does. With --no-prune, every layout is a solution.",
)
MERGED_TWINS = "c Identical tiles share variables, so layouts that only swap them are one solution."


class _NotBooleanError(Exception):
    """A constraint is about an integer variable, or is no clause, count or sum."""


def as_dimacs(model: Formulation) -> Iterator[str]:
    """The lines of the file. Raises `InputError`, naming the cause, if the model is not Boolean."""
    _refuse_goals(model)
    proto = model.cp.proto
    clauses = _Clauses(proto)
    # Definitions come last, so that an error names the rule that needed an integer.
    for group in sorted(model.ledger.groups, key=lambda group: group is DEFINITIONS):
        try:
            for index in model.ledger.groups[group]:
                clauses.add_constraint(proto.constraints[index])
        except _NotBooleanError:
            raise _refusal(model, group.kind, group.name) from None

    yield f"c The {model.encoding} model of a jigsaw on the {model.board} board."
    yield from LEGEND
    if model.breaks_symmetry:
        yield from BROKEN_SYMMETRY
    if isinstance(model, CellModel) and model.twins.kinds:
        yield MERGED_TWINS
    for number, variable in enumerate(proto.variables, 1):
        if variable.name and number - 1 not in clauses.integers:
            yield f"c {number} {printable(variable.name)}"
    yield f"p cnf {clauses.variable_count} {len(clauses.written)}"
    for clause in clauses.written:
        yield " ".join(map(str, [*clause, 0]))


def _refuse_goals(model: Formulation) -> None:
    goals = [rule.text for rule in model.problem.rules if rule.form.goal]
    goals += [preference.name for preference in model.users.preferences]
    if goals or model.cp.has_objective():
        goal = excerpt(goals[0]) if goals else "the objective of your own constraints"
        raise InputError(f"DIMACS has no objective, so it cannot hold {goal}")


def _refusal(model: Formulation, kind: str, name: str) -> InputError:
    culprit = {
        "encoding": f"the constraint {name} of the {model.encoding} encoding",
        "rule": f"the rule {excerpt(name)}",
        "own": excerpt(name),
        "definitions": "a variable that your own code asks for",
    }
    return InputError(f"DIMACS holds only Booleans, and {culprit[kind]} is not Boolean")


class _Clauses:
    """The clauses of a model's constraints."""

    def __init__(self, proto: Proto) -> None:
        self.variable_count = len(proto.variables)
        self.written: list[list[Literal]] = []
        self._true = self._new_variable()
        self.written.append([self._true])
        self._fixed: dict[int, int] = {}  # the value of each variable that has only one
        self.integers: set[int] = set()
        for index, variable in enumerate(proto.variables):
            least, *_, most = variable.domain
            if least == most:
                self._fixed[index] = least
                self.written.append([index + 1 if least else -index - 1])
            elif (least, most) != (0, 1):
                self.integers.add(index)
                self.written.append([-index - 1])  # it must be unused, and is not to be counted
        for literal in _literals(proto.assumptions):
            self.written.append([literal])

    def add_constraint(self, constraint: Proto) -> None:
        unless = [-literal for literal in _literals(constraint.enforcement_literal)]
        for clause in self._clauses_of(constraint):
            # An empty clause is valid DIMACS, but some readers take it for the end of the file.
            self.written.append([*unless, *clause] or [-self._true])

    def _clauses_of(self, constraint: Proto) -> list[list[Literal]]:
        if constraint.has_bool_or():
            return [_literals(constraint.bool_or.literals)]
        if constraint.has_bool_and():
            return [[literal] for literal in _literals(constraint.bool_and.literals)]
        if constraint.has_at_most_one():
            return self._at_most_one(_literals(constraint.at_most_one.literals))
        if constraint.has_exactly_one():
            literals = _literals(constraint.exactly_one.literals)
            return [literals, *self._at_most_one(literals)]
        if constraint.has_bool_xor():
            parity = -self._true
            for literal in _literals(constraint.bool_xor.literals):
                parity = self._xor(parity, literal)
            return [[parity]]
        if constraint.has_linear():
            return self._linear(constraint.linear)
        raise _NotBooleanError

    def _at_most_one(self, literals: list[Literal]) -> list[list[Literal]]:
        if len(literals) <= MOST_IN_PAIRS:
            return [[-one, -other] for k, one in enumerate(literals) for other in literals[:k]]
        clauses = []
        some_earlier = literals[0]
        for literal in literals[1:]:
            clauses.append([-some_earlier, -literal])
            some_earlier = self._or(some_earlier, literal)
        return clauses

    def _linear(self, linear: Proto) -> list[list[Literal]]:
        """First write the sum with positive weights, as `-2 x` is `2 (not x) - 2`."""
        terms = []
        constant = 0
        for index, weight in zip(linear.vars, linear.coeffs, strict=True):
            if index in self.integers:
                raise _NotBooleanError
            if index in self._fixed:
                constant += weight * self._fixed[index]
            elif weight:
                terms.append((abs(weight), index + 1 if weight > 0 else -index - 1))
                constant += min(weight, 0)
        total = sum(weight for weight, _ in terms)
        bounds = list(linear.domain)
        ranges = [
            (max(low - constant, 0), min(high - constant, total))
            for low, high in zip(bounds[::2], bounds[1::2], strict=True)
        ]
        ranges = [(low, high) for low, high in ranges if low <= high]

        literals = [literal for _, literal in terms]
        if ranges == [(0, 0)]:
            return [[-literal] for literal in literals]
        if total == len(terms) and ranges == [(1, total)]:
            return [literals]
        if total == len(terms) and ranges == [(1, 1)]:
            return [literals, *self._at_most_one(literals)]
        bits = self._added(terms)
        within = [
            self._and(self._at_least(bits, low), -self._at_least(bits, high + 1))
            for low, high in ranges
        ]
        return [within]

    def _added(self, terms: list[tuple[int, Literal]]) -> list[Literal]:
        """The bits of a weighted sum, lowest first. Each adder turns three bits into two."""
        columns: dict[int, deque[Literal]] = defaultdict(deque)
        for weight, literal in terms:
            for place in range(weight.bit_length()):
                if weight >> place & 1:
                    columns[place].append(literal)
        bits: list[Literal] = []
        while any(columns.values()):
            column = columns[len(bits)]
            while len(column) > 1:
                a, b = column.popleft(), column.popleft()
                c = column.popleft() if column else -self._true
                just_one = self._xor(a, b)
                column.append(self._xor(just_one, c))
                columns[len(bits) + 1].append(self._or(self._and(a, b), self._and(just_one, c)))
            bits.append(column.pop() if column else -self._true)
        return bits

    def _at_least(self, bits: list[Literal], bound: int) -> Literal:
        """Compare from the lowest bit up, so that each higher bit overrules the lower ones."""
        if bound >> len(bits):
            return -self._true
        holds = self._true
        for place, bit in enumerate(bits):
            holds = self._and(bit, holds) if bound >> place & 1 else self._or(bit, holds)
        return holds

    # Gates. Each gives a new variable that equals its output.

    def _or(self, a: Literal, b: Literal) -> Literal:
        out = self._new_variable()
        self.written += [[-a, out], [-b, out], [a, b, -out]]
        return out

    def _and(self, a: Literal, b: Literal) -> Literal:
        return -self._or(-a, -b)

    def _xor(self, a: Literal, b: Literal) -> Literal:
        out = self._new_variable()
        self.written += [[a, b, -out], [-a, -b, -out], [a, -b, out], [-a, b, out]]
        return out

    def _new_variable(self) -> Literal:
        self.variable_count += 1
        return self.variable_count


def _literals(references: Sequence[int]) -> list[Literal]:
    """CP-SAT writes "not" variable `k` as `-k - 1`, which is already its number in DIMACS."""
    return [reference + 1 if reference >= 0 else reference for reference in references]
