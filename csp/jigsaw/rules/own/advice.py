"""Why a line of a user's function cannot be modelled, and what to write there instead.

A term (see `terms.py`) is a symbolic integer. An operation that needs its value raises `NeedsValue`
with one of the tips below, and `not_modelled` turns that into an error at the user's line.
"""

import ast
import linecache
import re

from csp.base.errors import InputError
from csp.base.usercode import line_of, source_line
from csp.jigsaw.rules.view import NotModelledError

# Each tip completes the sentence "write ...". `TRUTH` and `HASH` are only markers: `not_modelled`
# replaces them with a tip that suits the source line.
TRUTH = "the truth of a value"
HASH = "the hash of a value"
INDEX = "sum(v * (x == k) for k, v in enumerate(values)) for values[x]"
POWER = "a product, such as x * x for x ** 2"
FRACTION = "// or a product for /, and whole numbers only"
SHIFT = "* or // by a power of two for << and >>"
TEXT = "arithmetic for text, such as x % 10 for the last digit"
BIT_OPERATOR = (
    "& | ^ between conditions only, each in brackets, as in (x == 0) & (y == 0); "
    "Python reads x == 0 & y == 0 as x == (0 & y) == 0, which means something else"
)
ZERO_DIVISOR = "a divisor that cannot be 0, such as x + 1"
ARGUMENT = "a plain number for each tile, row and column, and choose among them with board.at"
NO_CONDITION = "a condition as its result, such as x == 1"
IDENTITY = "the condition itself for 'is True' and 'case True', and ~(a) for 'a is False'"
ONLY_OPERATORS = "it with + - * // %, abs, sum, comparisons and ~ & | ^ alone"

_MEMBERSHIP = "board.any_of(x == v for v in values) for 'x in values'"
# A line with a membership test: it has an `in` but no `for`, or it has a second `in`.
_IN_OUTSIDE_A_LOOP = r"^(?!.*\bfor\b).*\bin\b|\bin\b.*\bin\b"

# All of these constructs call `__bool__`, so only the source line can show which one was used.
# Each key is a regex for a construct, and each value is its tip.
_FOR_TRUTH = {
    r"\band\b|\ball\(": "(a) & (b) or board.all_of(a, b) for and",
    r"\bor\b|\bany\(": "(a) | (b) or board.any_of(a, b) for or",
    r"\bnot\b": "~(a) for not",
    r"\bif\b": "~(a) | (b) for 'if a, then b'",
    r"[<>]=?[^<>&|]*[<>]": "(a < b) & (b < c) for a < b < c",
    r"(?<!\.)\b(max|min|sorted)\(": "board.max and board.min for max, min and sorted",
    _IN_OUTSIDE_A_LOOP: _MEMBERSHIP,
}


class NeedsValue(BaseException):
    """A term was asked for its value. As a `BaseException`, it evades `except Exception`."""

    def __init__(self, instead: str) -> None:
        super().__init__()
        self.instead = instead  # the tip on what to write instead


class TooLarge(NeedsValue):
    """A term could be larger than CP-SAT's 64-bit integers can safely hold."""

    def __init__(self) -> None:
        super().__init__("it with smaller numbers, for example by taking % at each step")


class MisreadError(NotModelledError):
    """A comparison lacks its brackets, so the rule is probably not what its author meant."""

    def warning(self) -> str:
        return f"{self}; as it stands, the rule is judged on finished layouts"

    def refused(self, who: str) -> InputError:
        return InputError(self.cause, self.file, self.line)


def not_modelled(stop: BaseException, file: str, first_line: int) -> NotModelledError:
    """Turn the exception that stopped a run on terms into an error with a line and a tip."""
    if isinstance(stop, NotModelledError):  # from another rule, called through `board.holds`
        return stop
    # NumPy may swallow the stop and raise an error of its own, and then only that has the line.
    line = line_of(stop, file) or line_of(stop.__context__ or stop, file) or first_line
    if misread := _unbracketed(file, first_line):
        return MisreadError(*misread)
    instead = stop.instead if isinstance(stop, NeedsValue) else ONLY_OPERATORS
    if instead == IDENTITY:  # this was found by trials, so no traceback has its line
        line = min(_lines_that_test_identity(file, first_line), default=line)
    source = source_line(file, line)
    if instead == TRUTH:
        instead = _for_truth(source)
    elif instead == HASH:  # the term was hashed, either by `x in {0, 2}` or by `table[x]`
        is_look_up = bool(source) and not re.search(_IN_OUTSIDE_A_LOOP, source)
        instead = INDEX if is_look_up else _MEMBERSHIP
    return NotModelledError(f"write {instead}", file, line, is_too_large=isinstance(stop, TooLarge))


def _for_truth(source: str) -> str:
    if not source:  # as in a bare interpreter, which keeps no lines
        return "; ".join(_FOR_TRUTH.values())
    tips = [tip for pattern, tip in _FOR_TRUTH.items() if re.search(pattern, source)]
    return "; ".join(tips) or ONLY_OPERATORS


def _unbracketed(file: str, first_line: int) -> tuple[str, str, int] | None:
    """Find a line like `a == 0 & b == 0` in a function. Give what to say, the file and the line."""
    lines = _lines_of(file)
    for node in _nodes_of_function(lines, first_line):
        if not isinstance(node, ast.Compare):
            continue
        inner_operands = node.comparators[:-1]
        if any(_is_bare_logic(operand, lines) for operand in inner_operands):
            for position, operand in enumerate(inner_operands):
                if _is_bare_logic(operand, lines):
                    node.comparators[position] = ast.Name(f"({ast.unparse(operand)})")
            cause = (
                f"Python reads this as {ast.unparse(node)}, because & | ^ bind more tightly than "
                "a comparison; you probably meant each comparison in brackets, "
                "as in (a == 0) & (b == 0)"
            )
            return cause, file, node.lineno
    return None


def _lines_that_test_identity(file: str, first_line: int) -> list[int]:
    lines = []
    for node in _nodes_of_function(_lines_of(file), first_line):
        match node:
            case ast.MatchSingleton() | ast.Compare(ops=[ast.Is() | ast.IsNot()]):
                lines.append(node.lineno)
    return lines


def _lines_of(file: str) -> list[str]:
    return [line.rstrip("\n") for line in linecache.getlines(file)]


def _nodes_of_function(lines: list[str], first_line: int) -> list[ast.AST]:
    """The syntax of the statement that starts on a line; none if the source is not at hand."""
    try:
        tree = ast.parse("\n".join(lines))
    except (SyntaxError, ValueError):
        return []
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            starts = [each.lineno for each in [node, *getattr(node, "decorator_list", [])]]
            if first_line in starts:
                return list(ast.walk(node))
    return []


def _is_bare_logic(node: ast.expr, lines: list[str]) -> bool:
    """Whether an operand is `x & y`, `x | y` or `x ^ y`, with no bracket of its own before it."""
    if not isinstance(node, ast.BinOp) or not isinstance(
        node.op, ast.BitAnd | ast.BitOr | ast.BitXor
    ):
        return False
    before = lines[node.lineno - 1].encode()[: node.col_offset]
    return not before.rstrip().endswith(b"(")
