"""Turn a user's constraints and encodings into callbacks, which a job runs on each of its models.

A `Formulation` is our internal CP-SAT model. The callbacks show it to the user as a `csp.Model`.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache, partial
from typing import Any

from ortools.sat.python.cp_model import BoundedLinearExpression, CpModel

from csp.base.errors import InputError
from csp.base.usercode import blaming, importing_beside, loaded_file, run_file
from csp.cpsat.formulation import Formulation
from csp.cpsat.logic import is_literal
from csp.cpsat.settings import Encoder, OwnCode
from csp.jigsaw.problem import OwnConstraints
from csp.jigsaw.rules.view import is_several
from csp.jigsaw.tiles import Jigsaw
from csp.jobs.request import Request
from csp.open_model.members import ModelMembers
from csp.options import Constraints, Options

AsModel = Callable[[Formulation], ModelMembers]  # makes the `csp.Model` that a user's code is given
Hook = Callable[[ModelMembers], object]  # a user's code, which adds constraints to that model


def request_with_hooks(puzzle: Jigsaw, options: Options, as_model: AsModel) -> Request:
    """A job's `Request`, with callbacks for the user's constraints and encoding, if any."""
    encoder = _own_encoder(options, as_model)
    if not options.constraints:
        return Request(puzzle, options, own_code=OwnCode(encoder))
    names: list[str] = []  # the constraints' names, which are known only once they have run
    own_code = _own_constraints(options, as_model, names)._replace(encoder=encoder)
    return Request(puzzle, options, OwnConstraints(title_of(options), names), own_code)


def _own_encoder(options: Options, as_model: AsModel) -> Encoder | None:
    encoding: Any = options.encoding
    if isinstance(encoding, str | None):  # a built-in encoding's name, or no choice at all
        return None

    def run(method: Hook, formulation: Formulation) -> None:
        with ExitStack() as stack:
            stack.enter_context(formulation.watch.enforced())
            if file := loaded_file(type(encoding)):
                stack.enter_context(blaming(file))
            returned = method(as_model(formulation))
        if _is_left_unposted(returned):
            cause = "returned or yielded a condition, which is not posted; give it to model.require"
            raise InputError(f"the {encoding.name} encoding {cause}")

    return Encoder(encoding.name, partial(run, encoding.assign), partial(run, encoding.match))


def _is_left_unposted(returned: object) -> bool:
    """Whether an encoding returned a condition, alone or among others, or is an iterator."""
    if isinstance(returned, BoundedLinearExpression | Iterator) or is_literal(returned):
        return True
    return is_several(returned) and any(_is_left_unposted(each) for each in returned)


def _own_constraints(options: Options, as_model: AsModel, names: list[str]) -> OwnCode:
    @cache  # so that a user's Python file is run only once, on first use
    def hooks() -> list[Hook]:
        return [_hook(each) for each in options.constraints]

    def constrain(formulation: Formulation) -> None:
        formulation.users.open_users_group()  # constraints added from here on count as the user's
        model = as_model(formulation)
        with formulation.watch.enforced():
            for hook in hooks():
                earlier = _objective_in(formulation.cp)
                hook(model)
                if earlier and _objective_in(formulation.cp) != earlier:
                    raise InputError("two of the own constraints set an objective; keep only one")
        names[:] = formulation.users.names()  # in place, since `OwnConstraints` holds this list
        # Lift the deadline, since `result.value` may add expressions to this model afterwards.
        formulation.watch = formulation.watch.unlimited()

    return OwnCode(load=hooks, constrain=constrain)


def _hook(function_or_file: Constraints) -> Hook:
    """Make a hook from a function, or from the `constrain` function of a Python file.

    Any conditions that the function returns or yields are added to the model.
    """
    if callable(function_or_file):
        return lambda model: model._post(function_or_file(model))
    file = os.fspath(function_or_file)
    function = getattr(run_file(function_or_file), "constrain", None)
    if not callable(function):
        raise InputError("defines no function `constrain(model)`", file, 1)
    first_line = function.__code__.co_firstlineno if hasattr(function, "__code__") else 1

    def constrain(model: ModelMembers) -> None:
        with importing_beside([file]), blaming(file, first_line):
            model._post(function(model))

    return constrain


def _objective_in(cp: CpModel) -> str:
    """Give the model's objective as text, for comparison; "" if there is none."""
    if cp.proto.has_floating_point_objective():
        return str(cp.proto.floating_point_objective)
    return str(cp.proto.objective) if cp.proto.has_objective() else ""


def title_of(options: Options) -> str:
    """Give the name under which a conflict lists all of the user's unnamed constraints."""
    if not options.constraints or any(callable(each) for each in options.constraints):
        return "own constraints"
    return f"own constraints in {', '.join(map(str, options.constraints))}"
