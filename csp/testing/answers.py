"""Find out whether a program printed the right answer and, if not, what it gave instead.

The output has no fixed format. A "label" such as "Part 1" shows where to look, if there is one. A
"slip" is a known mistake that gives a certain wrong answer; see `csp.marking.slips`. A "code" here
is a word that could be a fold's part 2.
"""

from collections.abc import Sequence
from typing import NamedTuple

from csp.marking.marker import Marker
from csp.marking.output import (
    capital_words_in,
    labelled_text,
    numbers_in,
    spells,
    unclaimed_text,
    without_asides,
    without_noise,
)
from csp.marking.slips import SIZED

# These four are numbers of characters.
_KEPT_CHARACTERS = 5000  # this much of the output's end is kept for quoting
_READ_IN_FULL = 100_000  # this much of the output's end is never shortened
_WIDE = 1000  # before that, a longer line has its middle cut out
_KEPT_OF_EACH_END = 60  # a cut line keeps its two ends, where a label or an answer may be
_PUNCTUATION_AFTER_LABEL = " :="


class _Finding(NamedTuple):
    """What stdout or stderr says about one part."""

    is_right: bool
    given: object = None  # the wrong answer: a number, a drawing, or else the last lines
    has_answer: bool = True  # whether anything in the stream looks like an answer


def wrong_answers(
    stdout: str, stderr: str, marker: Marker, parts: Sequence[int]
) -> dict[int, object]:
    """Map each wrong part to what the program gave. Stderr is read if stdout has no answer."""
    stdout = _without_wide_pictures(stdout)
    wrong = {}
    for part in parts:
        finding = _read(stdout, marker, part)
        if not finding.has_answer:
            on_stderr = _read(stderr, marker, part)
            if on_stderr.has_answer or not stdout.strip():
                finding = on_stderr
        if not finding.is_right:
            wrong[part] = finding.given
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


def _read(printed: str, marker: Marker, part: int) -> _Finding:
    if marker.wants_letters(part):
        return _read_letters(printed, marker)
    return _read_number(printed, marker, part)


def _read_letters(printed: str, marker: Marker) -> _Finding:
    output = without_noise(printed)
    part = 2  # only a fold's part 2 is letters
    expected = str(marker.expected(part))
    labelled = labelled_text(part, output, capital_words_in)
    text = labelled or unclaimed_text(part, output, capital_words_in)
    if spells(text, expected):
        return _Finding(is_right=True)
    word = text.strip(_PUNCTUATION_AFTER_LABEL)
    if labelled and capital_words_in(word) == [word] and len(word) == len(expected):
        # The program has stated a wrong code, which counts even if its drawing is right.
        return _Finding(is_right=False, given=[word])
    drawing = marker.drawing_in(part, printed)
    if drawing:
        return _Finding(is_right=marker.is_ours(part, drawing), given=drawing)
    return _Finding(
        is_right=False, given=_last_lines(text), has_answer=bool(capital_words_in(text))
    )


def _read_number(printed: str, marker: Marker, part: int) -> _Finding:
    output = without_noise(printed)
    labelled = labelled_text(part, output, numbers_in)
    text = labelled or unclaimed_text(part, output, numbers_in)
    if any(marker.expected(part) in values for values in numbers_in(text)):
        return _Finding(is_right=True)

    candidates = _likeliest_values(numbers_in(without_asides(text)), marker)
    if not labelled:
        candidates = _not_for_the_other_part(candidates, marker, part)
    meant = _number_meant(candidates, marker, part)
    given = _last_lines(text) if meant is None else meant
    return _Finding(is_right=False, given=given, has_answer=bool(candidates))


def _likeliest_values(numbers: list[list[int]], marker: Marker) -> list[int]:
    """Decide, by the length of our part 1, whether groups of digits are one number or several.

    For example, "852 759 724" is three numbers for a fold, and one number for a jigsaw. It arrives
    in `numbers` as [852759724, 852, 759, 724].
    """
    digits_in_part_1 = len(str(marker.expected(part=1)))
    values = []
    for whole, *groups in numbers:
        is_far_too_long = len(str(whole)) > digits_in_part_1 + 2
        values += groups if groups and is_far_too_long else [whole]
    return values


def _not_for_the_other_part(numbers: list[int], marker: Marker, part: int) -> list[int]:
    """Filter unlabelled numbers, dropping those that seem to be the other part's answer."""
    other_answer = marker.expected(2 if part == 1 else 1)
    if other_answer in numbers:
        return [number for number in numbers if number != other_answer]
    if marker.puzzle.kind == "jigsaw" and len(numbers) == 2:
        return [numbers[part - 1]]  # both answers are wrong, so assume that part 1 came first
    return numbers


def _number_meant(candidates: list[int], marker: Marker, part: int) -> int | None:
    """Guess which of the printed numbers was meant as the answer, or give None.

    If there are several, take the first that a slip gives and a correct program would not print.
    """
    if len(candidates) == 1:
        return candidates[0]
    intermediate = _intermediate_values(marker)
    for number in candidates:
        slips = marker.slips_for(part, number)
        # The slip SIZED mirrors the dots about the wrong line, so often none of them merge. It then
        # gives the count before the fold, which is accepted although it is an intermediate value.
        if SIZED in slips or (slips and number not in intermediate):
            return number
    return None


def _intermediate_values(marker: Marker) -> set[int | None]:
    """Give the numbers that a correct program may print before its answers."""
    result = marker.result
    if marker.puzzle.kind == "fold":
        return {len(marker.puzzle.dots), *(result.dots or ())}
    return {result.monsters, result.filled, *(result.corners or ())}


def _last_lines(text: str) -> list[str]:
    return text[-_KEPT_CHARACTERS:].lstrip(_PUNCTUATION_AFTER_LABEL).splitlines()
