"""Refuse strangers: variables that belong to another model.

OR-Tools identifies a variable only by its index, so it would silently take a stranger for this
model's variable with the same index.
"""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

from ortools.sat.python.cp_model import (
    BoundedLinearExpression,
    Constraint,
    CpModel,
    IntervalVar,
    IntVar,
    LinearExpr,
)

from csp.base.errors import InputError
from csp.cpsat.goals import linear_form
from csp.jigsaw.rules.view import is_several

# The methods of `CpModel` that take variables all start with one of these.
_TAKING_VARIABLES = ("add", "new_", "maximize", "minimize")


def without_strangers(argument: Any, cp: CpModel) -> Any:
    """Give the argument back, or raise if it holds a stranger. An iterator becomes a list."""
    if isinstance(argument, Iterator):
        argument = list(argument)
    if isinstance(argument, IntVar | IntervalVar):
        if argument.model_proto is not cp.proto:
            raise InputError(f"{argument} belongs to another model; ask this model for its own")
    elif isinstance(argument, LinearExpr | BoundedLinearExpression):
        without_strangers(linear_form(argument).vars, cp)
    elif is_several(argument):
        for each in argument:
            if not isinstance(each, Iterator):  # checking a nested iterator would exhaust it
                without_strangers(each, cp)
    return argument


class CheckedCpModel(CpModel):
    """A second handle on an existing `CpModel`, whose methods refuse strangers."""

    def __getattribute__(self, name: str) -> Any:
        attribute = super().__getattribute__(name)
        if name.startswith(_TAKING_VARIABLES):
            return _checking(attribute, self)
        return attribute

    def add(self, ct: Any) -> Constraint:
        if isinstance(ct, LinearExpr):
            raise TypeError(
                "model.cp.add takes only a comparison, such as model.row(1951) == 0; "
                "post any other condition with model.require, as in "
                "model.require(model.at(1951, 0, 0))"
            )
        return super().add(ct)


def _checking(method: Callable[..., Any], cp: CpModel) -> Callable[..., Any]:
    @wraps(method)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        arguments = tuple(without_strangers(each, cp) for each in arguments)
        keywords = {name: without_strangers(each, cp) for name, each in keywords.items()}
        result = method(*arguments, **keywords)
        return _CheckedConstraint(cp, result.index) if isinstance(result, Constraint) else result

    return checked


class _CheckedConstraint(Constraint):
    """A constraint that checks its enforcement literals for strangers."""

    def __init__(self, cp: CpModel, index: int) -> None:
        super().__init__(cp, index)
        self._cp = cp

    def only_enforce_if(self, *literals: Any) -> Any:
        super().only_enforce_if(*(without_strangers(each, self._cp) for each in literals))
        return self

    OnlyEnforceIf = only_enforce_if  # OR-Tools' older spelling
