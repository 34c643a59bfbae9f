"""Find out whether a program printed the right answer and, if not, what it gave instead.

The output has no fixed format. A "label" such as "Part 1" shows where to look, if there is one, and
`candidates` chooses among the numbers there. A "code" is a word that could be a fold's part 2.
"""

from collections.abc import Sequence
from typing import NamedTuple

from csp.fold.letters import GLYPHS
from csp.marking.labels import Span, has_a_label, passages, spans_of, text_of, unclaimed
from csp.marking.marker import Marker
from csp.marking.output import (
    capital_words_in,
    numbers_in,
    spells,
    without_brackets,
    without_noise,
)
from csp.testing.candidates import Candidates, Number, is_stated

# These four are numbers of characters.
_KEPT_CHARACTERS = 5000  # this much of the output's end is kept for quoting
_READ_IN_FULL = 100_000  # this much of the output's end is never shortened
_WIDE = 1000  # before that, a longer line has its middle cut out
_KEPT_OF_EACH_END = 60  # a cut line keeps its two ends, where a label or an answer may be
_PUNCTUATION_AFTER_LABEL = " :="


class Finding(NamedTuple):
    """What a program's output says about one part."""

    is_right: bool
    given: object = None  # the wrong answer: a number, a drawing, or else the last lines
    has_answer: bool = True  # whether anything in the stream looks like an answer
    is_labelled: bool = False  # whether a label states it
    is_credible: bool = True  # whether it could be the answer, unlike the timing in "Part 1: 3"
    is_plain: bool = False  # whether it is right, has no rival, and has a line to itself
    chosen_line: str | None = None  # the answer's line, if another number could have been meant


def findings(stdout: str, stderr: str, marker: Marker, parts: Sequence[int]) -> dict[int, Finding]:
    """Read each part's answer from both streams."""
    stdout, stderr = _without_wide_pictures(stdout), _without_wide_pictures(stderr)
    return {part: _finding(stdout, stderr, marker, part) for part in parts}


def wrong_answers(found: dict[int, Finding]) -> dict[int, object]:
    """Map each wrong part to what the program gave."""
    return {part: finding.given for part, finding in found.items() if not finding.is_right}


def _finding(stdout: str, stderr: str, marker: Marker, part: int) -> Finding:
    """Stderr is often a log, so it counts only with a label, or if stdout has no answer."""
    on_stdout = _read(stdout, marker, part)
    if not on_stdout.has_answer:
        on_stderr = _read(stderr, marker, part)
        return on_stderr if on_stderr.has_answer or not stdout.strip() else on_stdout
    if on_stdout.is_labelled or on_stdout.is_plain or not has_a_label(stderr):
        return on_stdout
    on_stderr = _read(stderr, marker, part)
    counts = on_stderr.is_labelled and (on_stderr.is_credible or not on_stdout.is_right)
    return on_stderr if counts else on_stdout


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
    return _read_number(spans_of(printed), marker, part)


def _read_letters(printed: str, marker: Marker) -> Finding:
    spans = spans_of(printed)
    part = 2  # only a fold's part 2 is letters
    expected = str(marker.expected(part))
    labelled = [span for each in passages(part, spans, capital_words_in) for span in each]
    claimed = text_of(labelled)
    is_labelled = bool(capital_words_in(claimed))
    relevant = labelled if is_labelled else unclaimed(part, spans, capital_words_in)
    text = text_of(relevant)
    word = without_brackets(without_noise(claimed)).strip().strip(_PUNCTUATION_AFTER_LABEL)
    # The last word of the heading "PART 2 SOLUTION" has no colon before it, and is not in our font.
    is_a_code = claimed.lstrip().startswith((":", "=")) or GLYPHS.keys() >= set(word)
    if capital_words_in(word) == [word] and len(word) == len(expected) and is_a_code:
        # The program has stated a code, which counts whatever its drawing or its remarks show.
        return Finding(word == expected, given=[word], is_labelled=True)
    if spells(text, expected):
        return Finding(is_right=True, is_labelled=is_labelled, is_plain=True)
    drawing = marker.drawing_in(part, printed)
    if drawing:
        return Finding(marker.is_ours(part, drawing), given=drawing)
    return Finding(False, given=_last_lines(relevant), has_answer=bool(capital_words_in(text)))


def _read_number(spans: Sequence[Span], marker: Marker, part: int) -> Finding:
    candidates = Candidates(marker, part)
    labelled = candidates.labelled(spans)
    numbers = labelled or candidates.unlabelled(spans)
    right = [number for number in numbers if number.value == marker.expected(part)]
    answer = right[-1] if right else candidates.meant(numbers)
    relevant = unclaimed(part, spans, numbers_in)
    has_named_one = labelled or any(map(is_stated, numbers))
    if not (right or has_named_one) and _holds(text_of(relevant), marker.expected(part)):
        return Finding(is_right=True)  # it only looked like an aside, as in "749 lines"
    has_answer = bool(labelled) or any(n.is_bare or candidates.has_the_size(n) for n in numbers)
    if answer is None:
        is_labelled = any(map(candidates.could_be, labelled))
        return Finding(False, _last_lines(relevant), has_answer, is_labelled)

    beside = candidates.numbers([span for span in spans if span.line == answer.line])
    has_rival = _has_rival(answer, [*numbers, *beside], candidates)
    return Finding(
        is_right=bool(right),
        given=answer.value,
        has_answer=has_answer,
        is_labelled=bool(labelled) and (answer.is_bare or candidates.could_be(answer)),
        is_credible=candidates.could_be(answer),
        is_plain=bool(right) and answer.is_bare and not has_rival,
        chosen_line=answer.line if has_rival else None,
    )


def _holds(text: str, number: object) -> bool:
    return any(number in values for values in numbers_in(without_noise(text)))


def _has_rival(answer: Number, numbers: Sequence[Number], candidates: Candidates) -> bool:
    return any(each.value != answer.value and candidates.has_the_size(each) for each in numbers)


def _last_lines(spans: Sequence[Span]) -> list[str]:
    """The end of the output, to be quoted. Only a lone span loses its label."""
    spans = [span for span in spans if span.text.strip()]
    lines: list[str] = []
    for span in spans:
        goes_on_a_line = span.part is not None and lines[-1:] == [span.line]
        if not goes_on_a_line:
            lines.append(span.line)
    text = text_of(spans) if len(spans) == 1 else "\n".join(lines)
    end = without_noise(text[-_KEPT_CHARACTERS:])
    return end.lstrip("\n").lstrip(_PUNCTUATION_AFTER_LABEL).splitlines()
