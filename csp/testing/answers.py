"""Find out whether a program printed the right answer, and what it gave instead."""

from collections.abc import Sequence
from typing import NamedTuple

from csp.marking.labels import labelled_text, unclaimed_text
from csp.marking.marker import Marker
from csp.marking.output import codes_in, numbers_in, spells, without_asides, without_noise

_KEPT_CHARACTERS = 5000  # of the end of an output, for quoting
_PUNCTUATION_AFTER_LABEL = " :="


class _Reading(NamedTuple):
    """What one stream says about one part."""

    is_right: bool
    given: object = None  # if it is wrong: a number, a drawing, or the text if neither is plain
    has_answer: bool = True  # whether anything in it looks like an answer


def wrong_answers(
    stdout: str, stderr: str, marker: Marker, parts: Sequence[int]
) -> dict[int, object]:
    """What was given for each part that is wrong. Standard error counts if output has none."""
    wrong = {}
    for part in parts:
        reading = _read(stdout, marker, part)
        if not reading.has_answer:
            on_stderr = _read(stderr, marker, part)
            if on_stderr.has_answer or not stdout.strip():
                reading = on_stderr
        if not reading.is_right:
            wrong[part] = reading.given
    return wrong


def _read(printed: str, marker: Marker, part: int) -> _Reading:
    if marker.wants_letters(part):
        return _read_letters(printed, marker)
    return _read_number(printed, marker, part)


def _read_letters(printed: str, marker: Marker) -> _Reading:
    output = without_noise(printed)
    text = labelled_text(2, output, codes_in) or unclaimed_text(2, output, codes_in)
    if spells(text, str(marker.expected(2))):
        return _Reading(is_right=True)
    drawing = marker.drawing_in(2, printed)
    if drawing:
        return _Reading(marker.is_ours(2, drawing), drawing)
    return _Reading(False, _end_of(text), has_answer=bool(codes_in(text)))


def _read_number(printed: str, marker: Marker, part: int) -> _Reading:
    output = without_noise(printed)
    labelled = labelled_text(part, output, numbers_in)
    text = labelled or unclaimed_text(part, output, numbers_in)
    if any(marker.expected(part) in values for values in numbers_in(text)):
        return _Reading(is_right=True)

    numbers = numbers_in(without_asides(text))
    if labelled:
        candidates = [values[0] for values in numbers]
    else:
        candidates = _unlabelled_candidates(numbers, marker, part)
    meant = _number_meant(candidates, marker, part)
    given = _end_of(text) if meant is None else meant
    return _Reading(False, given, has_answer=bool(candidates))


def _unlabelled_candidates(numbers: list[list[int]], marker: Marker, part: int) -> list[int]:
    """The numbers that may be meant for this part, and not for the other."""
    other_answer = marker.expected(2 if part == 1 else 1)
    candidates = [values[0] for values in numbers if other_answer not in values]
    if marker.puzzle.kind == "jigsaw" and len(candidates) == len(numbers) == 2:
        return [candidates[part - 1]]  # both answers are wrong, and they come in their order
    return candidates


def _number_meant(candidates: list[int], marker: Marker, part: int) -> int | None:
    """The only candidate, or else the first that a slip explains.

    A right program may print the dots after the last fold, say, and one slip gives that number
    by its very nature. So such a number is taken only if a second slip gives it too.
    """
    if len(candidates) == 1:
        return candidates[0]
    rightly_printed = _numbers_on_the_way(marker)
    for number in candidates:
        slips_needed = 2 if number in rightly_printed else 1
        if len(marker.slips_for(part, number)) >= slips_needed:
            return number
    return None


def _numbers_on_the_way(marker: Marker) -> set[int | None]:
    """The numbers that a right program may print before its answers."""
    result = marker.result
    if marker.puzzle.kind == "fold":
        return {len(marker.puzzle.dots), *(result.dots or ())}
    return {result.monsters, result.filled, *(result.corners or ())}


def _end_of(text: str) -> str:
    return text[-_KEPT_CHARACTERS:].lstrip(_PUNCTUATION_AFTER_LABEL)
