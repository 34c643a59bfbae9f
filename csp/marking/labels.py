"""Split a program's output at its *labels*, such as "Part 1", which say whose answer follows."""

import re
from collections.abc import Callable, Iterator, Sequence, Sized
from itertools import islice, takewhile
from typing import NamedTuple

from csp.marking.output import ESCAPE_CODE, without_asides, without_brackets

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
_WORD = re.compile(r"\b(?!(?:the|answer|is)\b)[^\W\d_]+", re.IGNORECASE)
_DECORATION = re.compile(r"(?!.*(\?|\[\]|\{\}))[\W_]*")  # but "?" and "[]" are empty values
_NULL = re.compile(r"\b(none|null|nil|undefined|nan|nothing)\b", re.IGNORECASE)  # in any language
_PROMISE = re.compile(r"[:=>]|\bis\b")  # after a label, it says that the answer comes next


class Clause(NamedTuple):
    """A piece of one line. It begins at the line's start or after a label, and holds no label."""

    text: str
    line: str  # the whole line, for quoting
    part: int | None = None  # the part that its label names, if it has one
    is_heading: bool = False  # its label stands alone, as in "-- Part 1 --", or it ends in a colon

    @property
    def is_null(self) -> bool:
        return _NULL.search(without_brackets(self.text)) is not None

    @property
    def promises_an_answer(self) -> bool:
        """Unlike "Solving part 1", or the timing in "Part 1: 3 ms"."""
        text = without_brackets(self.text)
        is_wordy = _PROMISE.search(text) is not None and not any(map(str.isdigit, text))
        return self.is_heading or self.is_null or is_wordy


def clauses_of(output: str) -> list[Clause]:
    clauses = []
    for line in ESCAPE_CODE.sub("", output).splitlines():
        labels = list(_LABEL.finditer(line))
        ends = [*(label.start() for label in labels), len(line)]
        clauses.append(Clause(line[: ends[0]], line))
        for label, end in zip(labels, ends[1:], strict=True):
            name = label["number"] or label["letter"] or label["numeral"] or label["digit"]
            part = 1 if name.lower() in _NAMES_OF_PART_1 else 2
            text = line[label.end() : end]
            stands_alone = len(labels) == 1 and _DECORATION.fullmatch(line[: ends[0]] + text)
            clauses.append(
                Clause(text, line, part, bool(stands_alone) or text.rstrip().endswith(":"))
            )
    return clauses


def passages(part: int, clauses: Sequence[Clause], find: Finder) -> Iterator[list[Clause]]:
    """Yield what each label of a part claims, which is at least the rest of its line.

    A heading, or a label whose line lists several things, claims all up to the next label. Any
    other label that promises an answer may be a title, so it claims a bare next line too.
    """
    for k, clause in enumerate(clauses):
        if clause.part == part:
            later = (clauses[j] for j in range(k + 1, len(clauses)) if clauses[j].line.strip())
            below = takewhile(lambda each: each.part is None, later)
            if clause.is_heading or _count(clause, find) > 1:
                yield [clause, *below]
            elif clause.promises_an_answer and not clause.is_null:
                yield [clause, *(each for each in islice(below, 1) if is_bare(each.text))]
            else:
                yield [clause]


def unclaimed(part: int, clauses: Sequence[Clause], find: Finder) -> list[Clause]:
    """Leave out the clauses that give the other part's answer.

    One with several possible answers is kept, since this part's may be among them.
    """
    return [
        clause for clause in clauses if clause.part in (None, part) or _count(clause, find) != 1
    ]


def is_bare(text: str) -> bool:
    """Whether it has no word, apart from asides and words such as "the answer is"."""
    return not _WORD.search(without_brackets(without_asides(text)))


def text_of(clauses: Sequence[Clause]) -> str:
    return "\n".join(clause.text for clause in clauses)


def _count(clause: Clause, find: Finder) -> int:
    return len(find(without_asides(clause.text)))
