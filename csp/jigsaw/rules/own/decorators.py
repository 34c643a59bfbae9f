"""`csp.rule` and `csp.objective`, which register a user's function as a form that can be typed."""

import inspect
import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from csp.base.errors import InputError, excerpt
from csp.base.signals import ctrl_c_unswallowed
from csp.base.usercode import blaming
from csp.jigsaw.rules.form import FORMS, PLACEHOLDER, Form, pattern_of, tidied
from csp.jigsaw.rules.own.advice import NeedsValue, not_modelled
from csp.jigsaw.rules.own.function import OwnFunction
from csp.jigsaw.rules.own.probe import run_mode_of
from csp.jigsaw.rules.view import LayoutView, Modelled, NotModelledError, ProbeView, Value, View

Function = TypeVar("Function", bound=Callable[..., object])

_RESERVED = r"(?i)^(not|prefer)\b|\bor\b|[#\[\]]"  # these belong to the syntax of all rules
_LETTER = r"[^\W\d]"


def rule(form: str) -> Callable[[Function], Function]:
    """A decorator that registers a function as a rule, typed as `form`, and returns it unchanged.

        @csp.rule("same row TILE OTHER")
        def same_row(board, tile, other):
            return board.row(tile) == board.row(other)

    The function takes a `csp.Board`, and an integer for each word in capitals. It returns or yields
    conditions, which must all hold. Defining a form again replaces it.
    """
    if not isinstance(form, str):
        raise InputError('csp.rule takes the form first, as in @csp.rule("same row TILE OTHER")')
    return _decorator(form, is_objective=False)


def objective(form: str) -> Callable[[Function], Function]:
    """A decorator that registers a function as an objective, typed as `form`, and returns it.

        @csp.objective("weight of row ROW")
        def weight(board, row):
            return sum(board.tile(row, col) % 10 for col in range(board.cols))

    The function is written as a rule is, but returns one whole number. The rule
    "maximize weight of row 0", or "minimize weight of row 0", then makes it a goal.
    """
    if not isinstance(form, str):
        raise InputError('csp.objective takes the form first, as in @csp.objective("sum of ids")')
    return _decorator(form, is_objective=True)


def _decorator(form: str, is_objective: bool) -> Callable[[Function], Function]:
    syntax = tidied(form)
    example = re.sub(PLACEHOLDER, "1", syntax)  # as it might be typed
    if re.search(_RESERVED, example) or not re.search(_LETTER, example):
        cause = "needs a word in lower case, and may not use not, or, prefer, # or brackets"
        raise InputError(f"the form {excerpt(form)} {cause}")
    # The new form replaces every form that would also accept its example.
    replaced = [
        each
        for each in FORMS
        if each.is_objective == is_objective and pattern_of(each.syntax).fullmatch(example)
    ]
    for each in replaced:
        if not each.is_own:
            raise InputError(f"the built-in form '{each.syntax}' cannot be replaced")

    def define(function: Function) -> Function:
        _check_arguments(syntax, function)
        own = OwnFunction(function, is_objective)
        results = partial(_number if is_objective else _results, own)
        default_meaning = "An objective of your own." if is_objective else "A rule of your own."
        meaning = (inspect.getdoc(function) or default_meaning).splitlines()[0]
        FORMS[:] = [each for each in FORMS if each not in replaced]
        FORMS.append(Form(syntax, results, meaning, is_own=True, is_objective=is_objective))
        return function

    return define


def _check_arguments(syntax: str, function: Callable[..., object]) -> None:
    names = re.findall(PLACEHOLDER, syntax)
    try:
        inspect.signature(function).bind("board", *names)
    except TypeError:
        wanted = ", ".join(["board", *names]).lower()
        raise InputError(f"the function for '{syntax}' must take ({wanted})") from None


def _number(own: OwnFunction, view: View, *arguments: int) -> Value:
    [number] = _results(own, view, *arguments)
    return number


def _results(own: OwnFunction, view: View, *arguments: int) -> list[Value]:
    """Run a user's function on a view, and give its conditions or its number.

    It runs either on *values*, the plain numbers of a finished layout, or on symbolic *terms*, from
    which a model is built. A trial run, the *probe*, finds the `mode`: how to run it on a finished
    layout, or else a `NotModelledError`. That error is raised if the view has no values.
    """
    with ctrl_c_unswallowed(), blaming(*own.place):
        mode = run_mode_of(own, view.context, arguments)
        if view.has_values and mode is not Modelled.ON_TERMS:
            return own.on_values(view, arguments).results
        if isinstance(mode, NotModelledError):
            raise mode
        if isinstance(view, LayoutView):
            view = ProbeView(view.context, view.layout)  # hides the values, as a model does
        try:
            return own.on_terms(view, arguments, stand_ins={}).results
        except NeedsValue as stop:  # the function behaves differently now than it did in the probe
            raise not_modelled(stop, *own.place) from None
