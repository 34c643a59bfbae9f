"""A user's constraints and encodings, made ready to be run on each model that a job builds."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, partial
from typing import Any

from ortools.sat.python.cp_model import CpModel

from csp.base.errors import InputError
from csp.base.usercode import blaming, importing_beside, loaded_file, run_file
from csp.jigsaw.problem import Encoder, OwnConstraints
from csp.jigsaw.solvers.cpsat.formulation import Formulation
from csp.model.members import ModelMembers
from csp.options import Constraints, Options

Lend = Callable[[Formulation], ModelMembers]  # opens one of our models to a user's code
Hook = Callable[[ModelMembers], None]


def own_encoding(options: Options, lend: Lend) -> Encoder | None:
    encoding: Any = options.encoding
    if isinstance(encoding, str | None):
        return None

    def run(method: Hook, formulation: Formulation) -> None:
        with ExitStack() as stack:
            stack.enter_context(formulation.watch.enforced())
            if file := loaded_file(type(encoding)):
                stack.enter_context(blaming(file))
            method(lend(formulation))

    return Encoder(encoding.name, partial(run, encoding.assign), partial(run, encoding.match))


def own_constraints(options: Options, lend: Lend) -> OwnConstraints | None:
    if not options.constraints:
        return None
    names: list[str] = []

    @cache  # a file is run once, and not before there is a model for it
    def hooks() -> list[Hook]:
        return [_hook(each) for each in options.constraints]

    def constrain(formulation: Formulation) -> None:
        formulation.users.hand_over()
        model = lend(formulation)
        with formulation.watch.enforced():
            for hook in hooks():
                earlier = _objective_in(formulation.cp)
                hook(model)
                if earlier and _objective_in(formulation.cp) != earlier:
                    raise InputError("two of the own constraints set an objective; keep only one")
        names[:] = formulation.users.names()
        # `result.value` may make expressions after the deadline.
        formulation.watch = formulation.watch.unlimited()

    return OwnConstraints(title_of(options), names, hooks, constrain)


def _hook(constraints: Constraints) -> Hook:
    """A function as it is, or the `constrain` function of a Python file."""
    if callable(constraints):
        return lambda model: model._post(constraints(model))
    file = os.fspath(constraints)
    function = getattr(run_file(constraints), "constrain", None)
    if not callable(function):
        raise InputError("defines no function `constrain(model)`", file, 1)
    first_line = function.__code__.co_firstlineno if hasattr(function, "__code__") else 1

    def constrain(model: ModelMembers) -> None:
        with importing_beside([file]), blaming(file, first_line):
            model._post(function(model))

    return constrain


def _objective_in(cp: CpModel) -> str:
    if cp.proto.has_floating_point_objective():
        return str(cp.proto.floating_point_objective)
    return str(cp.proto.objective) if cp.proto.has_objective() else ""


def title_of(options: Options) -> str:
    """What a conflict calls the constraints that have no name."""
    if not options.constraints or any(callable(each) for each in options.constraints):
        return "own constraints"
    return f"own constraints in {', '.join(map(str, options.constraints))}"
