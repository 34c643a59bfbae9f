"""`csp.rule`: a user's function of the board, made typeable by name."""

import dis
import inspect
import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from csp.base.errors import InputError, excerpt
from csp.base.usercode import blaming, line_of, source_line
from csp.jigsaw.rules.board import PLAIN_BOOL, Board
from csp.jigsaw.rules.form import FORMS, Form
from csp.jigsaw.rules.syntax import PLACEHOLDER, pattern_of, tidied
from csp.jigsaw.rules.values import NeedsValue, Scope, Term, plain
from csp.jigsaw.rules.view import Conditions, NotModelledError, Value, View, flattened

Function = TypeVar("Function", bound=Callable[..., object])

# What to write in a model, for what is found on the line that needs a value.
_INSTEAD = {
    r"\band\b|\ball\(": "(a) & (b) or board.all_of(a, b) for and",
    r"\bor\b|\bany\(": "(a) | (b) or board.any_of(a, b) for or",
    r"\bnot\b": "~(a) for not",
    r"\bif\b": "~(a) | (b) for 'if a, then b'",
    r"[<>]=?[^<>&|]*[<>]": "(a < b) & (b < c) for a < b < c",
    r"(?<!\.)\b(max|min|sorted)\(": "board.max and board.min for max, min and sorted",
    r"[^/]/[^/]": "// or a product for /",
}
_ANY_TEST = "board.any_of(x == v for v in values) for 'x in values' or any other test of x"


def rule(form: str) -> Callable[[Function], Function]:
    """A decorator that makes a function a rule, to be typed as `form`. It gives the function back.

        @csp.rule("same row TILE OTHER")
        def same_row(board, tile, other):
            return board.row(tile) == board.row(other)

    The function takes a `csp.Board`, and an integer for each word in capitals. It returns or yields
    conditions, which must all hold. Defining a form again replaces it.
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
        conditions = partial(_conditions, function, *_place_of(function))
        FORMS.append(Form(syntax, conditions, meaning, is_own=True))
        return function

    return define


def _check_arguments(syntax: str, function: Callable[..., Conditions]) -> None:
    names = re.findall(PLACEHOLDER, syntax)
    try:
        inspect.signature(function).bind("board", *names)
    except TypeError:
        wanted = ", ".join(["board", *names]).lower()
        raise InputError(f"the function for '{syntax}' must take ({wanted})") from None


def _place_of(function: Callable[..., object]) -> tuple[str, int]:
    """Its file; and the line at which it gives its result, if there is just one."""
    code = getattr(inspect.unwrap(getattr(function, "func", function)), "__code__", None)
    if code is None:
        return "<rule>", 1
    exits = (x for x in dis.get_instructions(code) if x.opname.startswith(("RETURN_", "YIELD_")))
    lines = {each.positions.lineno for each in exits if each.positions}
    return code.co_filename, (len(lines) == 1 and lines.pop()) or code.co_firstlineno


def _conditions(
    function: Callable[..., object], file: str, line: int, view: View, *arguments: int
) -> Conditions:
    """The function is run on terms. If it needs values, and the view has them, it is run again."""

    def run(scope: Scope | None) -> list[Value]:
        returned = flattened(function(Board(view, scope), *arguments))
        return [_checked(each) for each in returned]

    scope = Scope(view)
    with blaming(file, line):
        try:
            found = run(scope)
        except (NeedsValue, TypeError) as signal:  # a term is not of the type that some calls want
            scope.signal = signal
        except Exception:
            if scope.signal is None:
                raise
        if scope.signal is None:
            return found
        if view.has_values:
            return run(None)
    raise _not_modelled(scope.signal, file, line_of(scope.signal, file) or line)


def _checked(condition: Value) -> Value:
    if isinstance(condition, Term):
        return condition.expression if condition.is_bit else condition.scope.needs_value()
    condition = plain(condition)
    if condition not in (0, 1):
        slip = f"; {PLAIN_BOOL}" if condition in (~0, ~1) else ""
        raise InputError(f"a rule must return conditions, and this gave {condition!r}{slip}")
    return bool(condition)


def _not_modelled(signal: BaseException, file: str, line: int) -> NotModelledError:
    if isinstance(signal, NotModelledError):
        return signal
    if isinstance(signal, TypeError) and Term.__name__ not in str(signal):
        return NotModelledError(f"mend its TypeError ({signal})", file, line)
    source = source_line(file, line)
    tips = [tip for found, tip in _INSTEAD.items() if re.search(found, source) or not source]
    if not tips or " in " in source:
        tips.append(_ANY_TEST)
    return NotModelledError(f"write {'; '.join(tips)}", file, line)
