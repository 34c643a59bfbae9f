"""Read what a user's function returned, and quote it in a message."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from numbers import Number
from typing import Any, NamedTuple

from csp.base.errors import EXCERPT_LENGTH, excerpt, plural
from csp.marking.marker import Marker, as_text
from csp.marking.output import ESCAPE_CODE, normalised
from csp.marking.wording import compared_drawing
from csp.reading import Puzzle

_NOT_OF_THE_VALUE = re.compile(r"[,_'\s]|[nNL]$")  # as in "2,084" and "2084n"
TOO_LONG = "a number with thousands of digits"


class Fractional(str):
    """The words for a number that equals no answer, such as "2.084 (not whole)"."""


class Claim(NamedTuple):
    """What a solver's value says."""

    answers: dict[int, object]  # by part
    layout: object = None  # in any form that `csp.verify` takes
    status: str = "solved"


def claim_in(returned: Any, puzzle: Puzzle) -> Claim:
    if returned is None:
        return Claim({}, status="infeasible")
    if is_pair_of_answers(returned, puzzle):
        return Claim(answers_in(returned))
    if not _is_a_result(returned):
        return Claim({}, returned)
    part1, part2, layout, status, picture = (
        returned.get(key) if isinstance(returned, dict) else getattr(returned, key, None)
        for key in ("part1", "part2", "layout", "status", "picture")
    )
    if puzzle.kind == "fold" and part2 is None:  # it could not read its letters
        part2 = picture
    return Claim(answers_in([part1, part2]), layout, status or "solved")


def _is_a_result(returned: object) -> bool:
    """Whether it is one of our results, or its JSON, or something like them."""
    return "layout" in returned if isinstance(returned, dict) else hasattr(returned, "layout")


def answers_in(pair: Sequence[object]) -> dict[int, object]:
    return {part: _exact(answer) for part, answer in enumerate(pair, 1) if answer is not None}


def _exact(answer: Any) -> object:
    """Read a number by its value. `Marker` reads printed output, in which 2.084 may mean 2084."""
    if not _can_be_written(answer):
        return Fractional(TOO_LONG)
    text = ESCAPE_CODE.sub("", str(answer)).strip()
    is_number = isinstance(answer, Number) and not isinstance(answer, bool)
    if not is_number and not isinstance(normalised(text), int):
        return answer
    with suppress(ArithmeticError, TypeError, ValueError):  # infinity, a complex number, or NaN
        value = answer if is_number else Decimal(_NOT_OF_THE_VALUE.sub("", text))
        if value == int(value):
            return int(value) if _can_be_written(int(value)) else Fractional(TOO_LONG)
    return Fractional(f"{text} (not whole)")


def _can_be_written(value: object) -> bool:
    """Python refuses to write an integer of over 4,300 digits."""
    try:
        repr(value)
    except ValueError:
        return False
    return True


def for_a_table(answer: object) -> Any:
    """Convert an answer to a number or a string, for JSON and the table."""
    if answer is None:
        return None
    if not isinstance(answer, str) and isinstance(answer, Iterable):
        return as_text(answer).replace("\n", "/")
    return str(answer) if isinstance(answer, Fractional) else normalised(answer)


def is_pair_of_answers(returned: object, puzzle: Puzzle) -> bool:
    """Whether a solver returned `(part1, part2)`. A layout of two rows also has length 2."""
    if not isinstance(returned, list | tuple) or len(returned) != 2:
        return False
    return puzzle.kind == "fold" or not isinstance(returned[0], list | tuple)


def misuse_of(returned: object, puzzle: Puzzle) -> str | None:
    """What to tell a solver whose value can be neither its answers nor a layout."""
    says_no_layout = returned is None and puzzle.kind != "fold"
    if says_no_layout or is_pair_of_answers(returned, puzzle) or _is_a_result(returned):
        return None
    is_word = isinstance(returned, str) and returned.strip().isalnum()
    if isinstance(returned, Number) or is_word:
        return f"{wrong_shape(returned, puzzle)}; put None for a part that it does not attempt"
    if puzzle.kind == "fold" or not _may_be_a_layout(returned) or not _can_be_written(returned):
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
    return isinstance(returned, os.PathLike) or hasattr(returned, "tolist")


def quoted(value: object) -> str:
    """A value on one short line. Only a string is in quotes."""
    if not _can_be_written(value):
        return TOO_LONG if isinstance(value, Number) else f"something that holds {TOO_LONG}"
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
