"""Format names, sums, sets and comparisons as text, for `algebra.py` to write constraints with."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

_WORDS = """
    and or not in if on true false
    minimize maximize search hint assume
    at_most_one exactly_one xor max min abs trunc_div trunc_mod
    all_different inverse circuit routes automaton dummy
    interval no_overlap no_overlap_2d cumulative task reservoir event
"""
RESERVED = frozenset(_WORDS.split())  # keywords; a variable with such a name is quoted

# CP-SAT refuses a sum that could reach half of an int64's range, so a bound this large is no bound.
INFINITY = 2**62


class Term(NamedTuple):
    """A multiple of a variable, such as `2 y`."""

    coefficient: float
    name: str


class Sum(NamedTuple):
    """A linear expression, such as `x + 2 y - 3`."""

    terms: list[Term]
    constant: float = 0

    def times(self, factor: float) -> "Sum":
        terms = [Term(coefficient * factor, name) for coefficient, name in self.terms]
        return Sum(terms, self.constant * factor)

    def added(self) -> list[Term]:
        return [term for term in self.terms if term.coefficient > 0]

    def subtracted(self) -> list[Term]:
        """The negative terms, without their signs."""
        return [Term(-coefficient, name) for coefficient, name in self.terms if coefficient < 0]

    def is_negative(self) -> bool:
        """Whether it has terms, and all of them are subtracted."""
        return bool(self.terms) and not self.added()


class Span(NamedTuple):
    """The whole numbers from `low` to `high`, with both ends. A domain is a list of these."""

    low: int
    high: int


def distinct_names(names: Sequence[str]) -> list[str]:
    """Quote each name that is not a plain word, and append `@index` if it is empty or shared.

    So `x`, `a b`, `y`, `y` and an empty name become `x`, `'a b'`, `y@2`, `y@3` and `@4`.
    """
    uses = Counter(names)
    distinct = []
    for index, name in enumerate(names):
        if not name:
            distinct.append(f"@{index}")
        elif uses[name] > 1:
            distinct.append(f"{_quoted_if_needed(name)}@{index}")
        else:
            distinct.append(_quoted_if_needed(name))
    return distinct


def _quoted_if_needed(name: str) -> str:
    is_word = name.isidentifier() and name.isprintable()
    return name if is_word and name not in RESERVED else repr(name)


def call(function: str, arguments: Iterable[str]) -> str:
    return f"{function}({', '.join(arguments)})"


def list_text(items: Iterable[str]) -> str:
    return "[" + ", ".join(items) + "]"


def set_text(items: Iterable[str]) -> str:
    return "{" + ", ".join(items) + "}"


def tuple_text(items: Sequence[str]) -> str:
    """`(x, y)`, or just `x` for one item."""
    return items[0] if len(items) == 1 else "(" + ", ".join(items) + ")"


def int_if_whole(number: float) -> float:
    return int(number) if number % 1 == 0 else number


def sum_text(total: Sum) -> str:
    """`x + 2 y - z - 3`. It starts with something positive if it can, as in `1 - b`."""
    added = [_term_text(term) for term in total.added()]
    subtracted = [_term_text(term) for term in total.subtracted()]
    if total.constant > 0:
        added.append(str(int_if_whole(total.constant)))
    elif total.constant < 0:
        subtracted.append(str(int_if_whole(-total.constant)))

    if added:
        return " - ".join([" + ".join(added), *subtracted])
    if subtracted:
        return "-" + " - ".join(subtracted)
    return "0"


def _term_text(term: Term) -> str:
    if term.coefficient == 1:
        return term.name
    return f"{int_if_whole(term.coefficient)} {term.name}"


def factor_text(factor: Sum) -> str:
    """A sum as part of a product: in brackets, unless it is one number or one variable."""
    is_number = not factor.terms
    coefficients = [term.coefficient for term in factor.terms]
    is_variable = coefficients == [1] and factor.constant == 0
    return sum_text(factor) if is_number or is_variable else f"({sum_text(factor)})"


def spans(bounds: Sequence[int]) -> list[Span]:
    """A domain, from CP-SAT's flat list of bounds: [0, 2, 5, 5] is 0..2 and 5..5."""
    return [Span(bounds[at], bounds[at + 1]) for at in range(0, len(bounds), 2)]


def domain_text(domain: list[Span]) -> str:
    """`0..2`, `{7}` or `{1, 2, 5..9}`."""
    if len(domain) == 1 and domain[0].low < domain[0].high:
        return f"{domain[0].low}..{domain[0].high}"
    items = []
    for low, high in domain:
        if high - low > 1:
            items.append(f"{low}..{high}")
        else:
            items.extend(str(value) for value in range(low, high + 1))
    return set_text(items)


def membership(total: Sum, domain: list[Span]) -> str:
    """The text for "`total` is in `domain`", written as a comparison where that is possible."""
    if total.is_negative():  # write `-x - y <= -3` as `x + y >= 3`
        total = total.times(-1)
        domain = [Span(-high, -low) for low, high in reversed(domain)]

    if not domain:
        return "false"
    if len(domain) == 1:
        return _within(total, domain[0])

    first, last = domain[0], domain[-1]
    open_below = first.low <= -INFINITY
    open_above = last.high >= INFINITY
    if open_below and open_above:
        return _outside(total, _gaps(domain))
    if open_below:
        return f"{_within(total, first)} or {membership(total, domain[1:])}"
    if open_above:
        return f"{membership(total, domain[:-1])} or {_within(total, last)}"
    return f"{sum_text(total)} in {domain_text(domain)}"


def _gaps(domain: list[Span]) -> list[Span]:
    return [Span(before.high + 1, after.low - 1) for before, after in pairwise(domain)]


def _within(total: Sum, span: Span) -> str:
    open_below = span.low <= -INFINITY
    open_above = span.high >= INFINITY
    if open_below and open_above:
        return "true"
    if open_below:
        return _comparison(total, "<=", span.high)
    if open_above:
        return _comparison(total, ">=", span.low)
    if span.low == span.high:
        return _comparison(total, "==", span.low)
    return f"{span.low} <= {sum_text(total)} <= {span.high}"


def _outside(total: Sum, gaps: list[Span]) -> str:
    if len(gaps) == 1 and gaps[0].low == gaps[0].high:
        return _comparison(total, "!=", gaps[0].low)
    return f"{sum_text(total)} not in {domain_text(gaps)}"


def _comparison(total: Sum, operator: str, bound: int) -> str:
    """Move negative terms to the other side: `x - y <= -3` is written as `x + 3 <= y`."""
    left, right = total.added(), total.subtracted()
    constant = bound - total.constant
    if not right:
        return f"{sum_text(Sum(left))} {operator} {constant}"

    # CP-SAT stores `x < y` as `x - y <= -1`.
    if operator == "<=" and constant == -1:
        operator, constant = "<", 0
    elif operator == ">=" and constant == 1:
        operator, constant = ">", 0

    if constant < 0:
        return f"{sum_text(Sum(left, -constant))} {operator} {sum_text(Sum(right))}"
    return f"{sum_text(Sum(left))} {operator} {sum_text(Sum(right, constant))}"
