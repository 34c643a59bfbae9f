"""`csp.rule`: a user's function of the board, made typeable by name."""

import inspect
import re
from collections.abc import Callable
from typing import TypeVar

from csp.base.errors import InputError, excerpt
from csp.base.usercode import blaming
from csp.jigsaw.rules.form import FORMS, Form
from csp.jigsaw.rules.syntax import PLACEHOLDER, pattern_of, tidied
from csp.jigsaw.rules.view import Conditions, View, flattened

Function = TypeVar("Function", bound=Callable[..., Conditions])

_INSTEAD = (
    "while the model is built an expression has no value, so Python's and, or, not, if, in, min, "
    "max and abs cannot judge it; write a list [a, b] for and, board.any_of(a, b) for or, "
    "~board.all_of(a) for not, and board.any_of(~board.all_of(a), b) for 'if a, then b'"
)


def rule(form: str) -> Callable[[Function], Function]:
    """Make a function a rule. Each word of the form in capitals is an integer argument.

        @csp.rule("same row TILE OTHER")
        def same_row(board, tile, other):
            return board.row(tile) == board.row(other)

    It returns or yields conditions, which must all hold. `board` gives CP-SAT expressions while
    the model is built, and integers on a finished layout. Defining a form again replaces it.
    """
    if not isinstance(form, str):
        raise InputError('csp.rule takes the form first, as in @csp.rule("same row TILE OTHER")')
    syntax = tidied(form)
    example = re.sub(PLACEHOLDER, "1", syntax)
    if re.search(r"(?i)^(not|prefer)\b|\bor\b|[#\[\]]", example) or not re.search(
        r"[^\W\d]", example
    ):
        cause = "needs a word in lower case, and may not use not, or, prefer, # or brackets"
        raise InputError(f"the form {excerpt(form)} {cause}")
    same = [each for each in FORMS if pattern_of(each.syntax).fullmatch(example)]
    if built_in := [each.syntax for each in same if not each.is_own]:
        raise InputError(f"the built-in form '{built_in[0]}' cannot be replaced")

    def define(function: Function) -> Function:
        _check_arguments(syntax, function)
        meaning = (inspect.getdoc(function) or "A rule of your own.").partition("\n")[0]
        FORMS[:] = [each for each in FORMS if each not in same]
        FORMS.append(Form(syntax, _guarded(function), meaning, is_own=True))
        return function

    return define


def _check_arguments(syntax: str, function: Callable[..., Conditions]) -> None:
    names = re.findall(PLACEHOLDER, syntax)
    try:
        inspect.signature(function).bind("board", *names)
    except TypeError:
        wanted = ", ".join(["board", *names]).lower()
        raise InputError(f"the function for '{syntax}' must take ({wanted})") from None


def _guarded(function: Callable[..., Conditions]) -> Callable[..., Conditions]:
    code = getattr(function, "__code__", None)
    file, line = getattr(code, "co_filename", "<rule>"), getattr(code, "co_firstlineno", 1)

    def conditions(board: View, *arguments: int) -> Conditions:
        with blaming(file, line, {NotImplementedError: _INSTEAD}), board.running_a_rule():
            found = list(flattened(function(board, *arguments)))
            if stray := [each for each in found if each is None or isinstance(each, str)]:
                raise InputError(f"a rule must return conditions, and this gave {stray[0]!r}")
            return found

    return conditions
