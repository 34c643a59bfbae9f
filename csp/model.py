"""`csp.Model` and `csp.Encoding`: the CP-SAT model of a jigsaw, open to a user's own code."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, cached_property, partial
from inspect import isabstract, signature
from types import ModuleType
from typing import Any, TypeVar, Unpack

import numpy as np
from ortools.sat.python.cp_model import BoundedLinearExpression, Constraint, CpModel, IntVar

from csp.base.errors import InputError, excerpt, in_file
from csp.base.grid import Cell, Seam
from csp.base.limits import check_range
from csp.base.usercode import blaming, loaded_file, run_file
from csp.base.watch import Watch
from csp.jigsaw.jobs.boards import choose_board
from csp.jigsaw.jobs.count import count
from csp.jigsaw.jobs.dispatch import Dispatcher
from csp.jigsaw.jobs.prepare import Request
from csp.jigsaw.jobs.solve import solve
from csp.jigsaw.problem import Encoder, OwnConstraints
from csp.jigsaw.puzzle.graph import Graph, adjacency_graph
from csp.jigsaw.puzzle.tiles import Look
from csp.jigsaw.rules.board import Members
from csp.jigsaw.rules.builtin import MOST_WEIGHT
from csp.jigsaw.rules.view import NotModelledError, Value, flattened
from csp.jigsaw.solvers.cpsat.formulation import Formulation, bounds_of, is_literal
from csp.jigsaw.solvers.cpsat.integers import all_different
from csp.jigsaw.solvers.cpsat.placements import Placements
from csp.jigsaw.solvers.cpsat.variables import Cells
from csp.options import Constraints, Keywords, Options, checked, with_keywords_help
from csp.reading import Puzzle, as_jigsaw
from csp.result import Count, Result

T = TypeVar("T")

_SHAPING = {"size", "rules", "default_rules", "constraints", "encoding", "prune", "pins"}


class Model(Members[IntVar, IntVar]):
    """A puzzle's CP-SAT model. Add to `cp`, then call `solve` or `count`.

    It has the members of a rule's board, but as OR-Tools' own expressions, on which Python's `and`,
    `or`, `if` and `in` go wrong. It keeps every layout in every orientation.
    """

    _view: Formulation

    @with_keywords_help
    def __init__(
        self, puzzle: Puzzle, *, match_seams: bool = True, **keywords: Unpack[Keywords]
    ) -> None:
        """Build the model of a `puzzle`. Without `match_seams`, it is the assignment alone."""
        options = _for_a_model(checked(keywords))
        with in_file(as_jigsaw(puzzle, "model").name):
            self._view, self._options = formulated(puzzle, options, match_seams), options
        if options.constraints is None:
            self._view.users.start_recording()

    @property
    def cp(self) -> CpModel:
        """OR-Tools' model itself."""
        return self._view.cp

    @cached_property
    def graph(self) -> Graph:
        """The adjacency graph that the model was built from, as `csp.graph` gives it."""
        return adjacency_graph(self.puzzle, self._view.context.fit, Watch())

    @cached_property
    def joined(self) -> Mapping[tuple[int, int, int], IntVar]:
        """Under `joins`, for each edge `(tile, other, key)` of `graph`: whether it is a seam."""
        view = self._view
        if not isinstance(view, Placements) or not view.problem.match_seams:
            raise InputError("model.joined needs the joins encoding, with seams that must match")
        kept = {(edge.tile, edge.other, edge.key): x for edge, x in view.joined.items()}
        edges = self.graph.edges(keys=True)
        return _Edges(
            {(a, b, k): kept.get((min(a, b), max(a, b), k), view.false) for a, b, k in edges}
        )

    def require(self, condition: object, name: str | None = None) -> None:
        """Post a `condition`, or an iterable of them. A conflict lists it by `name`."""
        conditions = self._suspecting(condition, "require was given")
        if name is None:
            self.cp.add_bool_or([self.all_of(conditions)])
        else:
            self._define(self._view.post, conditions, self._view.users.switch(str(name)))

    def prefer(self, condition: object, weight: int = 1, name: str | None = None) -> None:
        """Wish for a `condition` with a `weight`. If it is not kept, `unmet` lists it by `name`."""
        preferences = self._view.users.preferences
        weight = check_range("weight", weight, 1, MOST_WEIGHT) or 1
        literal = self.all_of(self._suspecting(condition, "prefer was given"))
        preferences.append((name or f"own preference {len(preferences) + 1}", weight, literal))

    @with_keywords_help
    def solve(self, **keywords: Unpack[Keywords]) -> Result:
        """Give a `Result` with a layout; the best one, if `cp` has an objective."""
        return solve(*self._request(keywords))

    @with_keywords_help
    def count(
        self, *, limit: int | None = None, layouts: bool = False, **keywords: Unpack[Keywords]
    ) -> Count:
        """Give a `Count` of up to `limit` layouts; with `layouts`, it lists them too.

        An objective is left out, and helper variables do not multiply the count.
        """
        return count(*self._request(keywords), limit, layouts)

    # The cell model's own members, of which encodings are made.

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
        return self._define(self._cells("literals").literals, cell)

    def choice(self, cell: Cell) -> IntVar:
        """The position, among its candidates, of the look that a `cell` holds."""
        return self._define(self._cells("choice").choice, cell)

    def shows(self, cell: Cell, looks: Sequence[Look], name: str = "") -> IntVar:
        """A Boolean with a `name`: whether the `cell` holds one of these `looks`."""
        return self._define(self._cells("shows").shows, cell, looks, name)

    def value(self, cell: Cell, name: str, of: Callable[[Look], int]) -> IntVar:
        """A variable, made once for each `name`, that equals `of` the look in the `cell`."""
        return self._define(self._cells("value").value, cell, name, of)

    def new(self, cell: Cell, name: str, values: Collection[int]) -> IntVar:
        """A variable with a `name` over some `values`, for you to tie to the `cell`."""
        return self._cells("new").new(cell, name, values)

    def homes(self, tile: int) -> dict[Cell, list[Look]]:
        """The candidates of a `tile`, by cell."""
        return self._cells("homes").homes(tile)

    def code(self, label: int) -> int:
        """The integer that `side` gives for a `label`."""
        return self.puzzle.code(label)

    def _cells(self, member: str) -> Cells:
        if not isinstance(self._view, Cells):
            raise InputError(f"joins has no model.{member}, which belongs to the cell encodings")
        return self._view

    def _define(self, make: Callable[..., T], *arguments: object) -> T:
        """What a member adds to the model is no constraint of the user's."""
        with self._view.users.defining():
            try:
                return make(*arguments)
            except NotModelledError as error:
                raise error.refused("model.holds") from None

    def _number(self, make: Callable[[], IntVar], *_: int) -> IntVar:
        return self._define(make)

    _condition = _number

    def _extreme(self, choose: Callable[..., Any], values: list[Value]) -> IntVar:
        sign, view = choose(-1, 1), self._view
        numbers = (self.all_of(x) if isinstance(x, BoundedLinearExpression) else x for x in values)
        signed = [sign * each for each in numbers]
        least, most = map(max, zip(*map(bounds_of, signed), strict=True))
        extreme = sign * self._define(view.maximum, signed, least, most)
        return self._define(view.variable, extreme, *bounds_of(extreme), choose.__name__)

    def _suspecting(self, condition: object, how: str) -> list[Value]:
        conditions = list(flattened(condition))
        if plain := [each for each in conditions if isinstance(each, bool | np.bool_)]:
            self._view.watch.warn(
                f"{how} a plain {plain[0]}, which says nothing of the layout; Python's in, and, or "
                "and not give one on a model's expressions, so use any_of, all_of and ~"
            )
        return conditions

    def _post(self, returned: object) -> None:
        """Post any conditions that a `constrain` function returned or yielded."""
        for each in self._suspecting(returned, "constrain returned"):
            if isinstance(each, BoundedLinearExpression | bool | np.bool_):
                self.cp.add(each)
            elif is_literal(each):
                self.cp.add_bool_or([each])
            elif not isinstance(each, Constraint | CpModel | Model | None):
                self._view.watch.warn(
                    f"constrain returned {excerpt(str(each))}, which is no condition"
                )

    def _request(self, keywords: Keywords) -> tuple[Request, Watch]:
        built = self._view
        late = sorted(_SHAPING & keywords.keys())
        if "pattern" in keywords and any(x.name == "monsters" for x in built.cp.proto.variables):
            late.append("pattern")
        if late:
            raise InputError(f"give {', '.join(late)} to csp.Model: the model is already built")
        options = _for_a_model(checked({**vars(self._options), **keywords, "size": built.board}))
        own = OwnConstraints(_title(options), built.users.names(), model=built)
        watch = Watch(options.seconds)
        watch.warnings += built.watch.warnings
        return Request(built.puzzle, options, own), watch

    @classmethod
    def _of(cls, formulation: Formulation, options: Options) -> "Model":
        model = cls.__new__(cls)
        model._view, model._options = formulation, replace(options, best=False, solver=None)
        return model


class _Edges(dict[tuple[int, int, int], IntVar]):
    """As in the graph, an edge may be named from either end."""

    def __missing__(self, edge: tuple[int, int, int]) -> IntVar:
        tile, other, key = edge
        if (other, tile, key) not in self:
            raise KeyError(edge)
        return self[other, tile, key]


class Encoding(ABC):
    """A way to write the cell model. Write `match`; override `assign` too, if you like."""

    @property
    def name(self) -> str:
        """What results and `--encoding` call it: the class's name, in lower case."""
        return type(self).__name__.lower()

    def assign(self, model: Model) -> None:
        """Add to the `model` that no tile lies in two cells."""
        model._define(all_different, model._view)

    @abstractmethod
    def match(self, model: Model) -> None:
        """Add to the `model` that the two sides of each of its `seams` show `partners`."""


def formulated(puzzle: Puzzle, options: Options, match_seams: bool = True) -> Formulation:
    """The model that a user may add to. A time limit is for its solves, and not for this."""
    own = own_constraints(options) or OwnConstraints(_title(options), [])
    request = Request(as_jigsaw(puzzle, "model"), options, own, own_encoding(options))
    dispatcher, watch = Dispatcher(options), Watch()
    problem = replace(
        request.problem_on(choose_board(request, watch).board), match_seams=match_seams
    )
    return dispatcher.cpsat(dispatcher.strategy(problem, watch), watch).model(problem, watch)


def encodings_in(modules: list[ModuleType]) -> dict[str, Encoding]:
    """By name, an instance of each encoding that a user's files define."""
    found = {}
    for module in modules:
        kinds: list[Any] = [each for each in vars(module).values() if isinstance(each, type)]
        for kind in kinds:
            if issubclass(kind, Encoding) and not isabstract(kind) and not _needs_arguments(kind):
                with blaming(str(module.__file__)):
                    encoding = kind()
                    found[encoding.name] = encoding
    return found


def _needs_arguments(kind: type) -> bool:
    return any(x.default is x.empty for x in signature(kind).parameters.values())


def own_encoding(options: Options) -> Encoder | None:
    encoding: Any = options.encoding
    if isinstance(encoding, str | None):
        return None

    def run(method: Callable[[Model], None], cells: Cells) -> None:
        file = loaded_file(type(encoding))
        with blaming(file) if file else nullcontext(), cells.watch.enforced():
            method(Model._of(cells, options))

    return Encoder(encoding.name, partial(run, encoding.assign), partial(run, encoding.match))


def own_constraints(options: Options) -> OwnConstraints | None:
    """The caller's function or file, made ready to be run on each model that a job builds."""
    if options.constraints is None:
        return None
    hook, names = cache(partial(_hook, options.constraints)), list[str]()

    def constrain(formulation: Formulation) -> None:
        formulation.users.start_recording()
        with formulation.watch.enforced():
            hook()(Model._of(formulation, options))
        names[:] = formulation.users.names()
        # `result.value` may make expressions after the deadline.
        formulation.watch = formulation.watch.unlimited()

    return OwnConstraints(_title(options), names, constrain)


def _hook(constraints: Constraints) -> Callable[[Model], None]:
    """A function as it is, or the `constrain` function of a Python file."""
    if callable(constraints):
        return lambda model: model._post(constraints(model))
    file, function = os.fspath(constraints), getattr(run_file(constraints), "constrain", None)
    if not callable(function):
        raise InputError("defines no function `constrain(model)`", file, 1)

    def constrain(model: Model) -> None:
        with blaming(file, getattr(getattr(function, "__code__", None), "co_firstlineno", 1)):
            model._post(function(model))

    return constrain


def _title(options: Options) -> str:
    is_file = options.constraints is not None and not callable(options.constraints)
    return f"own constraints in {options.constraints}" if is_file else "own constraints"


def _for_a_model(options: Options) -> Options:
    if options.best or options.solver not in (None, "cpsat"):
        raise InputError("a Model is solved exactly, by CP-SAT; use csp.solve for anything else")
    return options
