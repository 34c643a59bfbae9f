"""Split a program's output at its *labels*, such as "Part 1", which say whose answer follows."""

import re
from collections.abc import Callable, Iterator, Sequence, Sized
from itertools import takewhile
from typing import NamedTuple

from csp.marking.output import ESCAPE_CODE, without_asides

# A function that lists the possible answers in a text: its numbers, or its words in capitals.
Finder = Callable[[str], Sized]

_LABEL = re.compile(
    r"""
    (?<![a-z0-9])
    (?: (?:part|star|answer|solution|task) [\ _\#-]*+ (?P<number> 1|2|one|two )     # Part 1
      | (?:star|answer|solution|task) [\ _\#-]*+ (?P<letter> a|b ) (?=\ *[:=])      # Answer A:
      | part [\ _\#-]*+ (?P<numeral> a|b|i|ii )                                     # part_ii
      | p (?P<digit> 1|2 )                                                          # p2
    )
    (?![a-z0-9]) (?![.,][0-9])      # "answer 12" and "answer 2,084" are not labels
    [-_]*                           # the dash in "part 1-708" is not a minus sign
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NAMES_OF_PART_1 = ("1", "one", "a", "i")


class Span(NamedTuple):
    """A piece of one line. It begins at the line's start or after a label, and holds no label."""

    text: str
    line: str  # the whole line, for quoting
    part: int | None = None  # the part that its label names, if it has one
    is_heading: bool = False  # its label stands alone, as in "-- Part 1 --", or it ends in a colon


def has_a_label(output: str) -> bool:
    return _LABEL.search(ESCAPE_CODE.sub("", output)) is not None


def spans_of(output: str) -> list[Span]:
    spans = []
    for line in ESCAPE_CODE.sub("", output).splitlines():
        labels = list(_LABEL.finditer(line))
        ends = [*(label.start() for label in labels), len(line)]
        spans.append(Span(line[: ends[0]], line))
        for label, end in zip(labels, ends[1:], strict=True):
            name = label["number"] or label["letter"] or label["numeral"] or label["digit"]
            part = 1 if name.lower() in _NAMES_OF_PART_1 else 2
            text = line[label.end() : end]
            stands_alone = len(labels) == 1 and not any(map(str.isalnum, line[: ends[0]] + text))
            spans.append(Span(text, line, part, stands_alone or text.rstrip().endswith(":")))
    return spans


def passages(part: int, spans: Sequence[Span], find: Finder) -> Iterator[list[Span]]:
    """Yield what each label of a part claims, which is at least the rest of its line.

    A heading, or a label whose line lists several things, claims all up to the next label.
    """
    for k, span in enumerate(spans):
        if span.part == part:
            runs_on = span.is_heading or _count(span, find) > 1
            later = (spans[j] for j in range(k + 1, len(spans))) if runs_on else ()
            yield [span, *takewhile(lambda each: each.part is None, later)]


def unclaimed(part: int, spans: Sequence[Span], find: Finder) -> list[Span]:
    """Leave out the spans that give the other part's answer.

    One with several possible answers is kept, since this part's may be among them.
    """
    return [span for span in spans if span.part in (None, part) or _count(span, find) != 1]


def text_of(spans: Sequence[Span]) -> str:
    return "\n".join(span.text for span in spans)


def _count(span: Span, find: Finder) -> int:
    return len(find(without_asides(span.text)))
