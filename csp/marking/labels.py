"""Work out which text in a program's output belongs to part 1, and which to part 2.

In this module, a "label" is a phrase such as "Part 1". A label normally "claims" the rest of its
line, which means that the part's answer must be there. If the label is a heading, or its line holds
several possible answers, it claims all the text up to the next label.
"""

import re
from collections.abc import Callable, Sized
from typing import NamedTuple

from csp.marking.output import without_asides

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


class _Passage(NamedTuple):
    """The text that follows a label, up to the next label."""

    part: int
    text: str
    is_heading: bool

    @property
    def first_line(self) -> str:
        return self.text.partition("\n")[0]


def labelled_text(part: int, output: str, find: Finder) -> str | None:
    """Give the text that a part's labels claim, or None if that text holds no possible answer."""
    claims = [_claim(passage, find) for passage in _passages(output) if passage.part == part]
    text = "\n".join(claims)
    return text if find(without_asides(text)) else None


def unclaimed_text(part: int, output: str, find: Finder) -> str:
    """The output without its labels, and without the lines that give the other part's answer."""
    before_any_label = _LABEL.split(output, maxsplit=1)[0]
    kept = [before_any_label]
    for passage in _passages(output):
        # A line with several possible answers is kept, since this part's may be among them.
        if passage.part != part and _answers_on_first_line(passage, find) == 1:
            kept.append(passage.text.removeprefix(passage.first_line))
        else:
            kept.append(passage.text)
    return " ".join(kept)


def _claim(passage: _Passage, find: Finder) -> str:
    """Give the text that must hold the label's answer."""
    if passage.is_heading or _answers_on_first_line(passage, find) > 1:
        return passage.text
    return passage.first_line


def _answers_on_first_line(passage: _Passage, find: Finder) -> int:
    return len(find(without_asides(passage.first_line)))


def _passages(output: str) -> list[_Passage]:
    labels = list(_LABEL.finditer(output))
    ends = [label.start() for label in labels[1:]] + [len(output)]
    passages = []
    for label, end in zip(labels, ends, strict=False):  # with no labels, `ends` still has an item
        name = label["number"] or label["letter"] or label["numeral"] or label["digit"]
        part = 1 if name.lower() in _NAMES_OF_PART_1 else 2
        line_start = output.rfind("\n", 0, label.start()) + 1
        before, after = output[line_start : label.start()], output[label.end() : end]
        passages.append(_Passage(part, after, _is_heading(before, after)))
    return passages


def _is_heading(before: str, after: str) -> bool:
    """Whether a label stands alone, as in "--- Part 1 ---", or its line ends in a colon."""
    rest_of_line = after.partition("\n")[0].rstrip()
    stands_alone = not any(char.isalnum() for char in before + rest_of_line)
    return stands_alone or rest_of_line.endswith(":")
