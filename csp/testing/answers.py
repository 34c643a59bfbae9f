"""Find out whether a program printed the right answer and, if not, what it gave instead.

The output has no fixed format. A "label" such as "Part 1" shows where to look, if there is one, and
`candidates` chooses among the numbers there. A "code" is a word that could be a fold's part 2.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from csp.fold.letters import GLYPHS
from csp.marking.labels import Clause, clauses_of, passages, text_of, unclaimed
from csp.marking.marker import Marker
from csp.marking.output import (
    capital_words_in,
    numbers_in,
    spells,
    without_brackets,
    without_noise,
)
from csp.testing.candidates import Candidates, Reading, is_stated

# These four are numbers of characters.
_KEPT_CHARACTERS = 5000  # this much of the output's end is kept for quoting
_READ_IN_FULL = 100_000  # this much of the output's end is never shortened
_WIDE = 1000  # before that, a longer line has its middle cut out
_KEPT_OF_EACH_END = 60  # a cut line keeps its two ends, where a label or an answer may be
_PUNCTUATION_AFTER_LABEL = " :="


class Weight(IntEnum):
    """How surely a stream gives an answer. The weightier of the two streams counts."""

    NOTHING = 0
    UNLIKELY = 1  # it could not be an answer, like the 1 in the header of an image
    LIKELY = 2  # it could be one
    ODD = 3  # a label gives it, though it could not be one
    EMPTY = 4  # a label gives none
    LABELLED = 5  # a label gives it, and it could be one
    PLAIN = 6  # it has no label, but is right and stands alone


# Stderr is often a log, in which "Part 1: 3" is a timing, and a bare number may be anything.
_ON_STDERR = {Weight.ODD: Weight.UNLIKELY, Weight.PLAIN: Weight.LIKELY}


class Finding(NamedTuple):
    """What a program's output says about one part."""

    is_right: bool
    given: object = None  # the answer: a number, a drawing, or else some lines to quote
    weight: Weight = Weight.LIKELY
    chosen_line: str | None = None  # the answer's line, if we may have taken the wrong number


def findings(stdout: str, stderr: str, marker: Marker, parts: Sequence[int]) -> dict[int, Finding]:
    """Read each part's answer from both streams."""
    stdout, stderr = _without_wide_pictures(stdout), _without_wide_pictures(stderr)
    return {part: _finding(stdout, stderr, marker, part) for part in parts}


def wrong_answers(found: dict[int, Finding]) -> dict[int, object]:
    """Map each wrong part to what the program gave."""
    return {part: finding.given for part, finding in found.items() if not finding.is_right}


def _finding(stdout: str, stderr: str, marker: Marker, part: int) -> Finding:
    on_stdout = _read(stdout, marker, part)
    if on_stdout.weight >= Weight.LABELLED:
        return on_stdout
    on_stderr = _read(stderr, marker, part)
    weight = _ON_STDERR.get(on_stderr.weight, on_stderr.weight)
    return on_stderr if weight > on_stdout.weight or not stdout.strip() else on_stdout


def _without_wide_pictures(output: str) -> str:
    """Cut the middle out of wide lines, since an unfolded sheet would take seconds to read."""
    start, end = output[:-_READ_IN_FULL], output[-_READ_IN_FULL:]
    lines = []
    for line in start.split("\n"):
        if len(line) > _WIDE:
            line = f"{line[:_KEPT_OF_EACH_END]} ... {line[-_KEPT_OF_EACH_END:]}"
        lines.append(line)
    return "\n".join(lines) + end


def _read(printed: str, marker: Marker, part: int) -> Finding:
    if marker.wants_letters(part):
        return _read_letters(printed, marker)
    return _read_number(clauses_of(printed), marker, part)


def _read_letters(printed: str, marker: Marker) -> Finding:
    clauses = clauses_of(printed)
    part = 2  # only a fold's part 2 is letters
    expected = str(marker.expected(part))
    labelled = [clause for each in passages(part, clauses, capital_words_in) for clause in each]
    claimed = text_of(labelled)
    is_labelled = bool(capital_words_in(claimed)) or any(clause.is_null for clause in labelled)
    relevant = labelled if is_labelled else unclaimed(part, clauses, capital_words_in)
    text = text_of(relevant)
    word = without_brackets(without_noise(claimed)).strip().strip(_PUNCTUATION_AFTER_LABEL)
    # The last word of the heading "PART 2 SOLUTION" has no colon before it, and is not in our font.
    is_a_code = claimed.lstrip().startswith((":", "=")) or GLYPHS.keys() >= set(word)
    if capital_words_in(word) == [word] and len(word) == len(expected) and is_a_code:
        # The program has stated a code, which counts whatever its drawing or its remarks show.
        return Finding(word == expected, [word], Weight.LABELLED)
    if spells(text, expected):
        return Finding(is_right=True, weight=Weight.LABELLED if is_labelled else Weight.PLAIN)
    drawing = marker.drawing_in(part, printed)
    if drawing:
        return Finding(marker.is_ours(part, drawing), given=drawing)
    weight = Weight.UNLIKELY if capital_words_in(text) else Weight.NOTHING
    return Finding(False, _last_lines(relevant), weight)


def _read_number(clauses: Sequence[Clause], marker: Marker, part: int) -> Finding:
    candidates = Candidates(marker, part)
    labelled = candidates.labelled(clauses)
    if not labelled and (empty := [x for x in clauses if x.part == part and x.promises_an_answer]):
        return Finding(False, [empty[-1].line], Weight.EMPTY)
    numbers = labelled or candidates.unlabelled(clauses)
    right = [number for number in numbers if number.value == marker.expected(part)]
    answer = right[-1] if right else candidates.meant(numbers)
    relevant = unclaimed(part, clauses, numbers_in)
    has_named_one = labelled or any(map(is_stated, numbers))
    if not (right or has_named_one) and _holds(text_of(relevant), marker.expected(part)):
        return Finding(is_right=True)  # it only looked like an aside, as in "749 lines"

    offers = [answer] if answer else numbers
    if any(candidates.could_be(x) or (x.is_bare and candidates.slips(x)) for x in offers):
        weight = Weight.LABELLED if labelled else Weight.LIKELY
    elif any(number.is_bare for number in offers):
        weight = Weight.ODD if labelled else Weight.UNLIKELY
    else:
        weight = Weight.UNLIKELY if labelled else Weight.NOTHING
    if answer is None:
        return Finding(False, _last_lines(relevant), weight)

    beside = candidates.numbers([clause for clause in clauses if clause.line == answer.line])
    has_rival = _has_rival(answer, [*numbers, *beside], candidates)
    if right and answer.is_bare and not (has_rival or labelled):
        weight = Weight.PLAIN
    is_from_a_log = not (right or labelled or answer.is_bare)
    chosen_line = answer.line if has_rival or is_from_a_log else None
    return Finding(bool(right), answer.value, weight, chosen_line)


def _holds(text: str, number: object) -> bool:
    return any(number in values for values in numbers_in(without_noise(text)))


def _has_rival(answer: Reading, numbers: Sequence[Reading], candidates: Candidates) -> bool:
    return any(each.value != answer.value and candidates.has_the_size(each) for each in numbers)


def _last_lines(clauses: Sequence[Clause]) -> list[str]:
    """The end of the output, to be quoted. Only a lone clause loses its label."""
    clauses = [clause for clause in clauses if clause.text.strip()]
    lines: list[str] = []
    for clause in clauses:
        goes_on_a_line = clause.part is not None and lines[-1:] == [clause.line]
        if not goes_on_a_line:
            lines.append(clause.line)
    text = text_of(clauses) if len(clauses) == 1 else "\n".join(lines)
    end = without_noise(text[-_KEPT_CHARACTERS:])
    return end.lstrip("\n").lstrip(_PUNCTUATION_AFTER_LABEL).splitlines()
