"""`csp.Model`: the CP-SAT model of a jigsaw, open to a user's own constraints."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any, Unpack

from ortools.sat.python.cp_model import BoundedLinearExpression, Constraint, CpModel

from csp.base.errors import InputError, excerpt, in_file
from csp.base.text import from_file
from csp.base.usercode import blaming, run_file
from csp.base.watch import Watch
from csp.jigsaw.jobs.boards import choose_board
from csp.jigsaw.jobs.count import count
from csp.jigsaw.jobs.job import Job
from csp.jigsaw.jobs.lineup import named_solver, solver_names
from csp.jigsaw.jobs.prepare import Request
from csp.jigsaw.jobs.solve import solve
from csp.jigsaw.puzzle.problem import OwnConstraints
from csp.jigsaw.puzzle.view import flattened
from csp.jigsaw.solvers.cpsat.formulation import Formulation, is_literal
from csp.options import Constraints, Keywords, Options, checked
from csp.reading import Puzzle, as_jigsaw
from csp.result import Count, Result

_SHAPING = {"size", "rules", "default_rules", "constraints", "encoding", "prune"}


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
    all_of, any_of = _Member(), _Member()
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
        return getattr(self._formulation, name)

    def solve(self, **keywords: Unpack[Keywords]) -> Result:
        """Find a layout; the best one, if `cp` has an objective."""
        return solve(self._job(keywords))

    def count(
        self, *, limit: int | None = None, layouts: bool = False, **keywords: Unpack[Keywords]
    ) -> Count:
        """Count layouts. An objective is left out, and helper variables do not multiply them."""
        return count(self._job(keywords), limit, layouts)

    def _wrap(self, formulation: Formulation, options: Options) -> None:
        self._formulation, self._options = formulation, options

    def _job(self, keywords: Keywords) -> Job:
        if late := sorted(_SHAPING & keywords.keys()):
            raise InputError(f"give {', '.join(late)} to csp.Model: the model is already built")
        built = self._formulation
        options = _for_a_model(checked({**vars(self._options), **keywords, "size": built.board}))
        own = OwnConstraints(_title(options), model=built)
        watch = Watch(options.seconds)
        watch.warnings += built.watch.warnings
        return Job(Request(built.puzzle, options, own), watch)


def own_constraints(options: Options) -> OwnConstraints:
    """The caller's function or file, made ready to be run on each model that a job builds."""
    if options.constraints is None:
        return OwnConstraints(_title(options))
    hook = cache(partial(_hook, options.constraints))

    def constrain(formulation: Formulation) -> None:
        model = Model.__new__(Model)
        model._wrap(formulation, replace(options, best=False, solver=None))  # noqa: SLF001
        with formulation.watch.enforced():
            hook()(model)

    return OwnConstraints(_title(options), constrain)


def _hook(constraints: Constraints) -> Callable[[Model], None]:
    """A function as it is, or the `constrain` function of a Python file."""
    if callable(constraints):
        return lambda model: _post(model, constraints(model))
    text = from_file(constraints)
    function = getattr(run_file(text), "constrain", None)
    if not callable(function):
        raise InputError("defines no function `constrain(model)`", text.name, 1)

    def constrain(model: Model) -> None:
        with blaming(text, getattr(getattr(function, "__code__", None), "co_firstlineno", 1)):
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
