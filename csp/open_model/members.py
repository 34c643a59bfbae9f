"""The members of `csp.Model`: what a user can ask of a CP-SAT model, and add to it.

Most members forward to a `Formulation`, our internal model, and wrap its variables in the guarded
classes of `guards.py`. There are two sorts of formulation. `CellModel` chooses a look for each
cell. `JoinsModel`, the `joins` encoding, has a Boolean for each edge of the adjacency graph.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
from ortools.sat.python.cp_model import (
    BoundedLinearExpression,
    Constraint,
    CpModel,
    IntVar,
    LinearExpr,
)

from csp.base.errors import InputError, excerpt
from csp.base.grid import Cell, Seam
from csp.base.limits import check_range
from csp.base.watch import Watch
from csp.cpsat.cells_variables import CellModel
from csp.cpsat.formulation import Formulation
from csp.cpsat.joins_variables import JoinsModel
from csp.cpsat.ledger import DEFINITIONS, Family, Group
from csp.cpsat.logic import bounds_of, is_literal
from csp.cpsat.own_constraints import Preference
from csp.jigsaw.graph import Graph, adjacency_graph
from csp.jigsaw.rules.compounds import MOST_WEIGHT
from csp.jigsaw.rules.own.board import Bounds, Members, Question
from csp.jigsaw.rules.own.function import conditions_in
from csp.jigsaw.rules.view import NotModelledError, Value, flattened
from csp.jigsaw.tiles import Look
from csp.open_model.guards import CheckedCpModel, Condition, Member, refusing_foreign, unguarded

# Families of helper variables: each has a template for their names, and a meaning to print.
NEGATION = Family("not_{}", "The opposite of that condition.")
MINIMUM = Family("min_{n}", "The least of some numbers.")
NAMED_BY_USER = Family("r{}c{}_{}", "You asked for this variable of a cell.")

GraphEdge = tuple[int, int, int]  # as networkx names one: two tiles and a key


class ModelMembers(Members[IntVar, IntVar]):
    """The base class of `csp.Model`, with everything except building and solving."""

    _view: Formulation

    def __init__(self, formulation: Formulation) -> None:
        self._view = formulation
        self._conditions: dict[int, Condition] = {}  # memoized by the literal's index
        self._cell_literals: dict[Cell, dict[Look, IntVar]] = {}

    @cached_property
    def cp(self) -> CpModel:
        """OR-Tools' model itself."""
        return CheckedCpModel(self._view.cp.proto)

    @cached_property
    def graph(self) -> Graph:
        """The adjacency graph that the model was built from, as `csp.graph` gives it."""
        return adjacency_graph(self.puzzle, self._view.context.fit, Watch())

    @cached_property
    def joined(self) -> Mapping[GraphEdge, IntVar]:
        """Under `joins`, for each edge `(tile, other, key)` of `graph`: whether it is a seam."""
        view = self._view
        if not isinstance(view, JoinsModel) or not view.problem.match_seams:
            raise InputError("model.joined needs the joins encoding, with seams that must match")
        ways = defaultdict(list)  # an edge has a literal for each way that pruning has left it
        for kept, literal in view.joined.items():
            ways[frozenset([kept.tile, kept.other]), kept.key].append(literal)
        joined = _ByEdge()
        with view.ledger.under(DEFINITIONS):
            for tile, other, key in self.graph.edges(keys=True):
                literals = ways[frozenset([tile, other]), key] or [view.false]
                joined[tile, other, key] = self._as_condition(view.any_of(literals))
        return joined

    # Adding constraints.

    def require(self, condition: object, name: str | None = None) -> None:
        """Post a `condition`, or an iterable of them. A conflict lists it by `name`."""
        _check_name(name)
        conditions = self._warn_of_bools(list(flattened(condition)), "require was given")
        if name is None:
            self._view.post(self._unwrapped(conditions))
            return
        group = Group("own", str(name), "You required this.")
        with self._view.ledger.under(group):
            self._view.post(self._unwrapped(conditions), self._view.users.switch(str(name)))

    def prefer(self, condition: object, weight: int = 1, name: str | None = None) -> None:
        """Add a soft `condition` with a `weight`. If it is broken, `unmet` lists it by `name`."""
        _check_name(name)
        weight = check_range("weight", weight, least=1, most=MOST_WEIGHT) or 1  # None means 1
        conditions = self._warn_of_bools(list(flattened(condition)), "prefer was given")
        preferences = self._view.users.preferences
        name = name or f"own preference {len(preferences) + 1}"
        preferences.append(Preference(name, weight, unguarded(self.all_of(conditions))))

    def _post(self, returned: object) -> None:
        """Post the conditions that a `constrain` function returned or yielded.

        It may also return a constraint that is already posted, the model, or None. Anything else
        gets a warning.
        """
        for each in self._warn_of_bools(list(conditions_in(returned)), "constrain returned"):
            if isinstance(each, BoundedLinearExpression | bool | np.bool_):
                self.cp.add(each)
            elif is_literal(each):
                self.cp.add_bool_or([each])
            elif not isinstance(each, Constraint | CpModel | ModelMembers | None):
                warning = f"constrain returned {excerpt(str(each))}, which is no condition"
                self._view.watch.warn(warning)

    def _warn_of_bools(self, conditions: list[Any], source: str) -> list[Any]:
        """Give the conditions back, with a warning that starts with `source` if any is a `bool`.

        A `bool` is probably a mistake. The user's own variables are not guarded, so Python's `in`,
        `and`, `or` and `not` silently give one on them.
        """
        for each in conditions:
            if isinstance(each, bool | np.bool_):
                self._view.watch.warn(
                    f"{source} a plain {each}, which says nothing of the layout; Python's in, and, "
                    "or and not give one on OR-Tools' variables, so use any_of, all_of and ~"
                )
                break
        return conditions

    # The members from which a user writes an encoding of the cell model.

    @property
    def candidates(self) -> Mapping[Cell, list[Look]]:
        """For each cell, the looks that it can hold."""
        return self._cells("candidates").candidates

    @property
    def seams(self) -> list[Seam]:
        """Every seam. Its `ends` are two pairs of a cell and a side."""
        return self._view.problem.seams

    @property
    def partners(self) -> Mapping[int, set[int]]:
        """For each label, the labels that the graph lets it meet."""
        return self._cells("partners").partners

    def literals(self, cell: Cell) -> dict[Look, IntVar]:
        """A Boolean for each of the candidates of a `cell`. Exactly one is true."""
        if cell not in self._cell_literals:
            literals = self._cells("literals").literals(cell)
            self._cell_literals[cell] = {look: Member(each) for look, each in literals.items()}
        return self._cell_literals[cell]

    def choice(self, cell: Cell) -> IntVar:
        """The position, among its candidates, of the look that a `cell` holds."""
        return Member(self._cells("choice").choice(cell))

    def shows(self, cell: Cell, looks: Sequence[Look], name: str = "") -> IntVar:
        """A Boolean with a `name`: whether the `cell` holds one of these `looks`."""
        cells = self._cells("shows")
        with self._defining():
            if name:
                return Member(cells.shows(cell, looks, NAMED_BY_USER, name))
            return Member(cells.shows(cell, looks))

    def value(self, cell: Cell, name: str, of: Callable[[Look], int]) -> IntVar:
        """A memoized variable with a `name`: the function `of`, applied to the `cell`'s look."""
        return Member(self._cells("value").value(cell, of, NAMED_BY_USER, name))

    def new(self, cell: Cell, name: str, values: Collection[int]) -> IntVar:
        """A new variable of a `cell`, with a `name` and the domain `values`. You constrain it."""
        return Member(self._cells("new").new(values, NAMED_BY_USER, *cell, name))

    def homes(self, tile: int) -> dict[Cell, list[Look]]:
        """The candidates of a `tile`, by cell."""
        _refuse_variables([tile], "homes")
        return self._cells("homes").homes(tile)

    def code(self, label: int) -> int:
        """The integer that `side` gives for a `label`."""
        return self.puzzle.code(label)

    def _cells(self, member: str) -> CellModel:
        """Give the cell model. Under `joins` there is none, so refuse the `member` that asked."""
        if not isinstance(self._view, CellModel):
            raise InputError(f"joins has no model.{member}, which belongs to the cell encodings")
        return self._view

    # The abstract methods of `Members`, through which `row`, `at`, `all_of` and the rest answer.

    def _number(self, bounds: Bounds, question: Question, *arguments: Any) -> IntVar:
        _refuse_variables(arguments, question.__name__)
        with self._defining():
            return Member(question(*arguments))

    def _condition(self, question: Question, *arguments: Any) -> IntVar:
        _refuse_variables(arguments, question.__name__)
        with self._defining():
            return self._as_condition(question(*arguments))

    def _all_of(self, conditions: list[Any]) -> IntVar:
        with self._defining():
            return self._as_condition(self._view.all_of(self._unwrapped(conditions)))

    def _any_of(self, conditions: list[Any]) -> IntVar:
        with self._defining():
            return self._as_condition(self._view.any_of(self._unwrapped(conditions)))

    def _max(self, values: list[Any]) -> IntVar:
        with self._defining():
            return Member(self._greatest(self._as_numbers(values)))

    def _min(self, values: list[Any]) -> IntVar:
        with self._defining():
            least = -self._greatest([-number for number in self._as_numbers(values)])
            return Member(self._view.variable(least, *bounds_of(least), MINIMUM))

    def _greatest(self, numbers: list[Value]) -> Value:
        bounds = [bounds_of(number) for number in numbers]
        least = max(least for least, _ in bounds)
        most = max(most for _, most in bounds)
        return self._view.maximum(numbers, least, most)

    def _as_numbers(self, values: list[Any]) -> list[Value]:
        """Unwrap the values, and reify each comparison so that it counts as 0 or 1."""
        return [
            self._view.literal(each) if isinstance(each, BoundedLinearExpression) else each
            for each in self._unwrapped(values)
        ]

    def _unwrapped(self, values: list[Any]) -> list[Value]:
        """Check that a user's expressions belong to this model, and unwrap each `Member`."""
        return [unguarded(each) for each in refusing_foreign(values, self._view.cp)]

    def _as_condition(self, literal: Value) -> Condition:
        """Wrap a literal as a `Condition`. A negated literal gets a new variable that equals it."""
        if literal.index not in self._conditions:
            variable = literal
            if not isinstance(literal, IntVar):
                with self._defining():
                    variable = self._view.variable(literal, 0, 1, NEGATION, ~literal)
            self._conditions[literal.index] = Condition(variable, self._negated)
        return self._conditions[literal.index]

    def _negated(self, condition: IntVar) -> Condition:
        variable = unguarded(condition)  # must stay alive, since `~variable` points to it
        return self._as_condition(~variable)

    @contextmanager
    def _defining(self) -> Iterator[None]:
        """Record the block's constraints as definitions of variables, and not as the user's."""
        with self._view.ledger.under(DEFINITIONS):
            try:
                yield
            except NotModelledError as error:
                raise error.refused("model.holds") from None


class _ByEdge(dict[GraphEdge, IntVar]):
    """A dict in which `(tile, other, key)` and `(other, tile, key)` are the same edge."""

    def __missing__(self, edge: GraphEdge) -> IntVar:
        tile, other, key = edge
        if (other, tile, key) not in self:
            raise KeyError(edge)
        return self[other, tile, key]


def _check_name(name: object) -> None:
    """Refuse a condition as a name, as in `require(a, b)`, which would silently drop `b`."""
    if isinstance(name, BoundedLinearExpression | LinearExpr | bool | list | Generator):
        raise InputError("a condition was given as the name; put several conditions in one list")


def _refuse_variables(arguments: Sequence[object], member: str) -> None:
    if any(isinstance(each, LinearExpr) for each in arguments):
        raise InputError(
            f"model.{member} was given a variable, but a tile must be a number, and so must a row "
            "and a column; to ask about the tile in a cell, post a constraint for each tile with "
            "only_enforce_if(model.at(tile, row, col))"
        )
