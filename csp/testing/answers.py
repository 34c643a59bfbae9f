"""Find out whether a program printed the right answer, and what it gave instead."""

from collections.abc import Sequence
from typing import NamedTuple

from csp.marking.labels import labelled_text, unclaimed_text
from csp.marking.marker import Marker
from csp.marking.output import codes_in, numbers_in, spells, without_asides, without_noise
from csp.marking.slips import SIZED

_KEPT_CHARACTERS = 5000  # of the end of an output, for quoting
_READ_IN_FULL = 100_000  # characters at the end of an output
_WIDE = 1000  # characters in a line
_KEPT_OF_EACH_END = 60  # of a wide line, where a label or an answer may be
_PUNCTUATION_AFTER_LABEL = " :="


class _Reading(NamedTuple):
    """What one stream says about one part."""

    is_right: bool
    given: object = None  # if it is wrong: a number, a drawing, or else its last lines
    has_answer: bool = True  # whether anything in it looks like an answer


def wrong_answers(
    stdout: str, stderr: str, marker: Marker, parts: Sequence[int]
) -> dict[int, object]:
    """What was given for each part that is wrong. Standard error counts if output has none."""
    stdout = _without_wide_pictures(stdout)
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


def _without_wide_pictures(output: str) -> str:
    """Cut the middle out of wide lines, since an unfolded sheet would take seconds to read."""
    start, end = output[:-_READ_IN_FULL], output[-_READ_IN_FULL:]
    lines = []
    for line in start.split("\n"):
        if len(line) > _WIDE:
            line = f"{line[:_KEPT_OF_EACH_END]} ... {line[-_KEPT_OF_EACH_END:]}"
        lines.append(line)
    return "\n".join(lines) + end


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
    return _Reading(False, _last_lines(text), has_answer=bool(codes_in(text)))


def _read_number(printed: str, marker: Marker, part: int) -> _Reading:
    output = without_noise(printed)
    labelled = labelled_text(part, output, numbers_in)
    text = labelled or unclaimed_text(part, output, numbers_in)
    if any(marker.expected(part) in values for values in numbers_in(text)):
        return _Reading(is_right=True)

    candidates = _likeliest_values(numbers_in(without_asides(text)), marker)
    if not labelled:
        candidates = _not_for_the_other_part(candidates, marker, part)
    meant = _number_meant(candidates, marker, part)
    given = _last_lines(text) if meant is None else meant
    return _Reading(False, given, has_answer=bool(candidates))


def _likeliest_values(numbers: list[list[int]], marker: Marker) -> list[int]:
    """For example, "852 759 724" is three numbers for a fold, and one for a jigsaw."""
    digits_in_part_1 = len(str(marker.expected(1)))
    values = []
    for whole, *pieces in numbers:
        is_far_too_long = len(str(whole)) > digits_in_part_1 + 2
        values += pieces if pieces and is_far_too_long else [whole]
    return values


def _not_for_the_other_part(numbers: list[int], marker: Marker, part: int) -> list[int]:
    """Of numbers that have no label, those that may be meant for this part."""
    other_answer = marker.expected(2 if part == 1 else 1)
    if other_answer in numbers:
        return [number for number in numbers if number != other_answer]
    if marker.puzzle.kind == "jigsaw" and len(numbers) == 2:
        return [numbers[part - 1]]  # both answers are wrong, and they come in their order
    return numbers


def _number_meant(candidates: list[int], marker: Marker, part: int) -> int | None:
    """The only candidate, or else the first that a slip gives and a right program would not."""
    if len(candidates) == 1:
        return candidates[0]
    innocent = _numbers_on_the_way(marker)
    for number in candidates:
        slips = marker.slips_for(part, number)
        # A sheet sized from its dots often loses none, and so gives the count before the fold.
        if SIZED in slips or (slips and number not in innocent):
            return number
    return None


def _numbers_on_the_way(marker: Marker) -> set[int | None]:
    """The numbers that a right program may print before its answers."""
    result = marker.result
    if marker.puzzle.kind == "fold":
        return {len(marker.puzzle.dots), *(result.dots or ())}
    return {result.monsters, result.filled, *(result.corners or ())}


def _last_lines(text: str) -> list[str]:
    return text[-_KEPT_CHARACTERS:].lstrip(_PUNCTUATION_AFTER_LABEL).splitlines()
