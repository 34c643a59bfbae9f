"""Run a user's own constraints, and show their errors at the user's line."""

import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from types import ModuleType

from ortools.sat.python.cp_model import BoundedLinearExpression, Constraint, CpModel
from ortools.sat.python.cp_model_helper import NotBooleanVariable

from csp.errors import InputError, excerpt
from csp.jigsaw.cpsat.variables import Variables
from csp.options import Constraints
from csp.text import Text, from_file

Constrain = Callable[[Variables], object]

_MODULE = "csp_constraints"


def load(constraints: Constraints) -> Constrain:
    """A function as it is, or the `constrain` function of a Python file."""
    if callable(constraints):
        return lambda model: _post(model, constraints(model))
    text = from_file(constraints)
    # Registered, because dataclasses and the like look a class's module up by name.
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    module.__file__ = text.name
    with _blaming(text):
        exec(compile("\n".join(text.lines), str(text.name), "exec"), vars(module))
    function = getattr(module, "constrain", None)
    if not callable(function):
        raise InputError("defines no function `constrain(model)`", text.name, 1)

    def constrain(model: Variables) -> None:
        with _blaming(text, getattr(getattr(function, "__code__", None), "co_firstlineno", 1)):
            _post(model, function(model))

    return constrain


def _post(model: Variables, returned: object) -> None:
    """Post any conditions that a function returned or yielded."""
    if isinstance(returned, BoundedLinearExpression | bool):
        model.cp.add(returned)
    elif isinstance(returned, NotBooleanVariable) or getattr(returned, "is_boolean", False):
        model.cp.add_bool_or([returned])  # type: ignore[list-item]
    elif isinstance(returned, Iterable) and not isinstance(returned, str):
        for each in returned:
            _post(model, each)
    elif not isinstance(returned, Constraint | CpModel | Variables | None):
        model._watch.warn(f"constrain returned {excerpt(str(returned))}, which is no condition")


@contextmanager
def _blaming(text: Text, line: int = 1) -> Iterator[None]:
    try:
        with redirect_stdout(sys.stderr):  # a stray print must not spoil the answers
            yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == text.name]
        cause = error.cause if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename == text.name:
            lines, cause = [error.lineno], f"{type(error).__name__}: {error.msg}"
        number = min((lines[-1] if lines else None) or line, len(text.lines))
        source = excerpt(text.lines[number - 1].strip())
        raise InputError(f"{cause[:500]}: {source}", text.name, number) from error
