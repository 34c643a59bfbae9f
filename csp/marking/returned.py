"""Read what a user's function returned, and quote it in a message."""

import os
import re
from contextlib import suppress
from decimal import Decimal
from numbers import Number
from typing import Any

from csp.base.errors import EXCERPT_LENGTH, excerpt, plural
from csp.marking.marker import Marker
from csp.marking.output import ESCAPE_CODE, normalised
from csp.marking.wording import compared_drawing
from csp.reading import Puzzle

_NOT_OF_THE_VALUE = re.compile(r"[,_'\s]|[nNL]$")  # as in "2,084" and "2084n"


class Fractional(str):
    """The text of a number that is not whole, such as "2.084 (not whole)". It equals no answer."""


def exact(answer: Any) -> object:
    """Read a number by its value. `Marker` reads printed output, in which 2.084 may mean 2084."""
    text = ESCAPE_CODE.sub("", str(answer)).strip()
    is_number = isinstance(answer, Number) and not isinstance(answer, bool)
    if not is_number and not isinstance(normalised(text), int):
        return answer
    with suppress(ArithmeticError, TypeError, ValueError):  # infinity, a complex number, or NaN
        value = answer if is_number else Decimal(_NOT_OF_THE_VALUE.sub("", text))
        if value == int(value):
            return int(value)
    return Fractional(f"{text} (not whole)")


def for_a_table(answer: object) -> Any:
    """Convert an answer to a number or a string, for JSON and the table."""
    if answer is None:
        return None
    if isinstance(answer, list | tuple):
        return "/".join(map(str, answer))
    return str(answer) if isinstance(answer, Fractional) else normalised(answer)


def is_pair_of_answers(returned: object, puzzle: Puzzle) -> bool:
    """Whether a solver returned `(part1, part2)`. A layout of two rows also has length 2."""
    if not isinstance(returned, list | tuple) or len(returned) != 2:
        return False
    return puzzle.kind == "fold" or not isinstance(returned[0], list | tuple)


def misuse_of(returned: object, puzzle: Puzzle) -> str | None:
    """What to tell a solver whose value can be neither its answers nor a layout."""
    if is_pair_of_answers(returned, puzzle):
        return None
    is_word = isinstance(returned, str) and returned.strip().isalnum()
    if isinstance(returned, Number) or is_word:
        return f"{wrong_shape(returned, puzzle)}; put None for a part that it does not attempt"
    if puzzle.kind == "fold" or not _may_be_a_layout(returned):
        return wrong_shape(returned, puzzle)
    return None


def wrong_shape(returned: object, puzzle: Puzzle) -> str:
    wanted = "(part1, part2)" if puzzle.kind == "fold" else "(part1, part2) or a layout"
    return f"must return {wanted}, not {quoted(returned)}"


def _may_be_a_layout(returned: object) -> bool:
    if isinstance(returned, str):
        return bool(returned.strip())
    if isinstance(returned, list | tuple):
        return not all(isinstance(row, Number | None) for row in returned)
    return isinstance(returned, dict | os.PathLike) or any(
        hasattr(returned, name) for name in ("layout", "tolist")
    )


def quoted(value: object) -> str:
    """A value on one short line. Only a string is in quotes."""
    if not isinstance(value, str):
        text = " ".join(repr(value).split())
        return text if len(text) <= EXCERPT_LENGTH else f"{text[:EXCERPT_LENGTH]}..."
    lines = value.strip().splitlines()
    if len(lines) > 1:
        return f"{plural(len(lines), 'line')} of text"
    return excerpt(lines[0]) if lines else "an empty string"


def answer_in_words(part: int, answer: object, marker: Marker) -> str:
    """A wrong answer, worded to follow "part 2 is"."""
    drawing = marker.drawing_in(part, answer)
    if drawing and marker.result.picture:
        return compared_drawing(drawing, marker.result.picture)[0]
    if isinstance(answer, Fractional):
        return str(answer)
    number = normalised(answer)
    return quoted(number if isinstance(number, int) else answer)
