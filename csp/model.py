"""`csp.Model`: the CP-SAT model of a jigsaw, open to a user's own constraints."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any, Unpack

from ortools.sat.python.cp_model import BoundedLinearExpression, Constraint, CpModel

from csp.base.checks import check_range
from csp.base.errors import InputError, excerpt, in_file
from csp.base.usercode import blaming, run_file
from csp.base.watch import Watch
from csp.jigsaw.jobs.boards import choose_board
from csp.jigsaw.jobs.count import count
from csp.jigsaw.jobs.job import Job
from csp.jigsaw.jobs.lineup import named_solver, solver_names
from csp.jigsaw.jobs.prepare import Request
from csp.jigsaw.jobs.results import Count
from csp.jigsaw.jobs.solve import solve
from csp.jigsaw.problem import OwnConstraints
from csp.jigsaw.rules.builtin import MOST_WEIGHT
from csp.jigsaw.rules.view import Conditions, flattened
from csp.jigsaw.solvers.cpsat.formulation import Formulation, is_literal
from csp.options import Constraints, Keywords, Options, checked
from csp.reading import Puzzle, as_jigsaw
from csp.result import Result

_SHAPING = {"size", "rules", "default_rules", "constraints", "encoding", "prune", "pins"}


class _Member:
    """A member of the formulation, offered under the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, model: "Model | None", owner: type) -> Any:
        return self if model is None else model.member(self.name)


class Model:
    """Add to `model.cp`, the `CpModel` itself, then call `solve` or `count`.

    The model keeps every layout in every orientation, since it cannot know what will be added.
    With `match_seams=False` it is the assignment alone, for writing one's own compatibility.
    """

    # What a rule's `board` has.
    board, puzzle, rows, cols = (_Member() for _ in range(4))
    tile, side, at, beside, row, col, turns, flipped, used = (_Member() for _ in range(9))
    pixel, monsters, holds, all_of, any_of = (_Member() for _ in range(5))
    # What an encoding has.
    candidates, seams, partners = (_Member() for _ in range(3))
    literals, choice, shows, value, new, homes, code = (_Member() for _ in range(7))

    def __init__(
        self, puzzle: Puzzle, *, match_seams: bool = True, **keywords: Unpack[Keywords]
    ) -> None:
        options = _for_a_model(checked(keywords))
        watch = Watch()  # a time limit is for each solve or count
        own = own_constraints(options)
        request = Request(as_jigsaw(puzzle, "model"), options, own._replace(constrain=None))
        with in_file(puzzle.name):
            solver: Any = named_solver(solver_names(request, False)[0], options, watch)
            problem = request.problem_on(choose_board(request, watch).board)
            self._wrap(solver.build(replace(problem, match_seams=match_seams), watch), options)
        if options.constraints is not None:
            _hook(options.constraints)(self)

    @property
    def cp(self) -> CpModel:
        return self._formulation.cp

    def member(self, name: str) -> Any:
        if not hasattr(self._formulation, name):
            raise InputError(f"joins has no model.{name}, which belongs to the cell encodings")
        member = getattr(self._formulation, name)
        return partial(self._for_us, member) if callable(member) else member

    def require(self, condition: Conditions, name: str | None = None) -> None:
        """A constraint, or an iterable of them, that a conflict lists by this name."""
        if name is None:
            self.cp.add_bool_or([self.all_of(condition)])
        else:
            self.member("post")(condition, self._formulation.additions.switch(str(name)))

    def prefer(self, condition: Conditions, weight: int = 1, name: str | None = None) -> None:
        """A preference, which `unmet` lists by this name if the layout does not keep it."""
        preferences = self._formulation.additions.preferences
        weight = check_range("weight", weight, 1, MOST_WEIGHT) or 1
        name = name or f"own preference {len(preferences) + 1}"
        preferences.append((name, weight, self.all_of(condition)))

    def solve(self, **keywords: Unpack[Keywords]) -> Result:
        """Find a layout; the best one, if `cp` has an objective."""
        return solve(self._job(keywords))

    def count(
        self, *, limit: int | None = None, layouts: bool = False, **keywords: Unpack[Keywords]
    ) -> Count:
        """Count layouts. An objective is left out, and helper variables do not multiply them."""
        return count(self._job(keywords), limit, layouts)

    def _for_us(self, method: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        """What a member adds to the model is no constraint of the user's."""
        with self._formulation.additions.taken_back():
            return method(*arguments, **named)

    def _wrap(self, formulation: Formulation, options: Options) -> None:
        self._formulation, self._options = formulation, options
        formulation.additions.hand_over()

    def _job(self, keywords: Keywords) -> Job:
        built = self._formulation
        late = sorted(_SHAPING & keywords.keys())
        if "pattern" in keywords and any(x.name == "monsters" for x in built.cp.proto.variables):
            late.append("pattern")
        if late:
            raise InputError(f"give {', '.join(late)} to csp.Model: the model is already built")
        options = _for_a_model(checked({**vars(self._options), **keywords, "size": built.board}))
        own = OwnConstraints(_title(options), built.additions.names(), model=built)
        watch = Watch(options.seconds)
        watch.warnings += built.watch.warnings
        return Job(Request(built.puzzle, options, own), watch)


def own_constraints(options: Options) -> OwnConstraints:
    """The caller's function or file, made ready to be run on each model that a job builds."""
    if options.constraints is None:
        return OwnConstraints(_title(options), [])
    hook, names = cache(partial(_hook, options.constraints)), list[str]()

    def constrain(formulation: Formulation) -> None:
        model = Model.__new__(Model)
        model._wrap(formulation, replace(options, best=False, solver=None))  # noqa: SLF001
        with formulation.watch.enforced():
            hook()(model)
        names[:] = formulation.additions.names()
        formulation.watch = Watch()  # `result.value` may make expressions after the deadline

    return OwnConstraints(_title(options), names, constrain)


def _hook(constraints: Constraints) -> Callable[[Model], None]:
    """A function as it is, or the `constrain` function of a Python file."""
    if callable(constraints):
        return lambda model: _post(model, constraints(model))
    file, function = os.fspath(constraints), getattr(run_file(constraints), "constrain", None)
    if not callable(function):
        raise InputError("defines no function `constrain(model)`", file, 1)

    def constrain(model: Model) -> None:
        with blaming(file, getattr(getattr(function, "__code__", None), "co_firstlineno", 1)):
            _post(model, function(model))

    return constrain


def _post(model: Model, returned: object) -> None:
    """Post any conditions that a function returned or yielded."""
    for each in flattened(returned):
        if isinstance(each, BoundedLinearExpression | bool):
            model.cp.add(each)
        elif is_literal(each):
            model.cp.add_bool_or([each])
        elif not isinstance(each, Constraint | CpModel | Model | None):
            warning = f"constrain returned {excerpt(str(each))}, which is no condition"
            model.member("watch").warn(warning)


def _title(options: Options) -> str:
    is_file = options.constraints is not None and not callable(options.constraints)
    return f"own constraints in {options.constraints}" if is_file else "own constraints"


def _for_a_model(options: Options) -> Options:
    if options.best or options.solver not in (None, "cpsat"):
        raise InputError("a Model is solved exactly, by CP-SAT; use csp.solve for anything else")
    return options
