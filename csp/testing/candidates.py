"""Decide which of the numbers that a program printed is its answer to a part.

Two things that we know about the case take the place of reading the words around a number. One is
the *size* that an answer can have. The other is the *workings*: the numbers that a right program
meets on its way to the answer, such as the fold lines or the count of monsters. A number *could be*
the answer if it has the size, and is not one of the workings.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from math import isqrt
from typing import NamedTuple

from csp.base.grid import POSES
from csp.marking.labels import Clause, is_bare, passages, unclaimed
from csp.marking.marker import Marker
from csp.marking.output import numbers_in, without_asides, without_brackets
from csp.marking.slips import SIZED

_SPREAD_OF_PRODUCTS = 10**4  # real ids have four digits, so no two products of four differ by more
_WHITE = 255  # in an image of the letters
_LOG_LINES = 3  # so many lines of one shape are a log; two may be the two answers
_STATED = re.compile(r"\banswer\b", re.IGNORECASE)  # a label that names no part
_DIGITS = re.compile(r"\W*[0-9]+")


class Reading(NamedTuple):
    value: int
    line: str
    is_bare: bool  # no word or other number is beside it
    is_in_brackets: bool


def is_stated(number: Reading) -> bool:
    """Whether its line calls it the answer, and says nothing else."""
    return number.is_bare and _STATED.search(number.line) is not None


class Candidates:
    """Reads the numbers in an output as possible answers to one part of one case."""

    def __init__(self, marker: Marker, part: int) -> None:
        self._marker = marker
        self._part = part
        self._right = marker.expected(part)
        self._sizes = _sizes(marker, part)
        self._workings = _workings(marker) - {self._right}

    def has_the_size(self, number: Reading) -> bool:
        return number.value in self._sizes

    def could_be(self, number: Reading) -> bool:
        return self.has_the_size(number) and number.value not in self._workings

    def is_an_offer(self, number: Reading) -> bool:
        """Whether it may be meant as an answer, however bad, unlike the 144 in "144 tiles"."""
        return number.is_bare or self.has_the_size(number) or number.value not in self._workings

    def slips(self, number: Reading) -> list[str]:
        return self._marker.slips_for(self._part, number.value)

    def numbers(self, clauses: Sequence[Clause]) -> list[Reading]:
        return [number for clause in dict.fromkeys(clauses) for number in self._numbers_of(clause)]

    def _numbers_of(self, clause: Clause) -> list[Reading]:
        text = without_asides(clause.text)
        values = self._values(text)
        if not values:
            return []
        main_text = without_brackets(text)
        main = set(values if main_text == text else self._values(main_text))
        is_alone = len(main) == 1 and is_bare(text)
        return [Reading(n, clause.line, is_alone and n in main, n not in main) for n in values]

    def _values(self, text: str) -> list[int]:
        """Read "852 759 724" as three numbers for a fold, and as one for a jigsaw."""
        far_too_long = 100 * 10 ** len(str(self._marker.expected(part=1)))
        values = []
        for whole, *groups in numbers_in(text):
            is_a_list = groups and (abs(whole) >= far_too_long or self._right in groups)
            values += groups if is_a_list else [whole]
        return values

    # With a label

    def labelled(self, clauses: Sequence[Clause]) -> list[Reading]:
        """List the answers that the part's labels give. A label may be printed more than once.

        One that stands alone beside its label, or is called the answer, outweighs any log.
        """
        claimed = passages(self._part, clauses, numbers_in)
        answers = [number for passage in claimed for number in self._answers_in(passage)]
        with_a_label = {clause.line for clause in clauses if clause.part == self._part}
        stated = [x for x in answers if is_stated(x) or (x.is_bare and x.line in with_a_label)]
        return list(filter(self.has_the_size, stated)) or answers

    def _answers_in(self, passage: Sequence[Clause]) -> list[Reading]:
        label, *below = passage
        beside = self._numbers_of(label)
        answers = self._answer_among(beside)
        if answers and (self.could_be(answers[0]) or not label.is_heading):
            return answers
        # Below a heading there may be a log, so each line counts, unless the first is an answer.
        answers = [
            each for clause in below for each in self._answer_among(self._numbers_of(clause))
        ]
        if answers and answers[0].is_bare and self.could_be(answers[0]):
            return [answers[0], *filter(is_stated, answers[1:])]
        return answers or list(filter(self.has_the_size, beside))[:1]

    def _answer_among(self, numbers: list[Reading]) -> list[Reading]:
        """Give the first number of a line that could be the answer, or else its only offer."""
        main = [number for number in numbers if not number.is_in_brackets]
        only_offer = filter(self.is_an_offer, main if len(main) == 1 else [])
        return [*filter(self.could_be, main), *only_offer, *filter(self.could_be, numbers)][:1]

    # Without a label

    def unlabelled(self, clauses: Sequence[Clause]) -> list[Reading]:
        """List the offers that are not the other part's answer, or those called the answer."""
        other_answer = self._marker.expected(3 - self._part)
        numbers = self.numbers(unclaimed(self._part, clauses, numbers_in))
        offers = [
            each
            for each in filter(self.is_an_offer, numbers)
            if each.value == self._right or each.value != other_answer
        ]
        stated = [each for each in offers if is_stated(each) and self.could_be(each)]
        return stated or offers

    def meant(self, numbers: list[Reading]) -> Reading | None:
        """Guess which of several wrong numbers is the answer, or give None if that is unclear."""
        shapes = Counter(_shape(line) for line in {number.line for number in numbers})

        def is_logged(number: Reading) -> bool:
            return not number.is_bare and shapes[_shape(number.line)] >= _LOG_LINES

        later_counts = self._marker.result.dots or ()  # a right program may print these too
        possible = _preferring(numbers, lambda x: self.has_the_size(x) or bool(self.slips(x)))
        possible = _preferring(possible, lambda each: not self._suits_other_part(each))
        possible = _preferring(possible, lambda each: not is_logged(each))
        likely = _preferring(possible, lambda each: each.is_bare)
        likely = _preferring(likely, lambda each: each.value not in self._workings)
        if len({number.value for number in likely}) == 1:
            return likely[-1]
        for number in possible:
            is_innocent = number.value in self._workings or number.value in later_counts
            # With the slip SIZED no dots may merge, so that it gives the count before the fold.
            if SIZED in self.slips(number) or (self.slips(number) and not is_innocent):
                return number
        return None

    def _suits_other_part(self, number: Reading) -> bool:
        other = 3 - self._part
        if self._marker.wants_letters(other):
            return False
        has_its_size = number.value in _sizes(self._marker, other)
        return has_its_size or bool(self._marker.slips_for(other, number.value))


def _preferring(numbers: list[Reading], is_better: Callable[[Reading], bool]) -> list[Reading]:
    return list(filter(is_better, numbers)) or numbers


def _shape(line: str) -> str:
    """What the lines of one log have in common."""
    return _DIGITS.sub("N", line)


def _sizes(marker: Marker, part: int) -> range:
    """The answers that a nearly right program can give, with a factor of two to spare."""
    result = marker.result
    if marker.puzzle.kind == "fold":
        return range(min(result.dots or [0]) // 2, 2 * len(marker.puzzle.dots) + 1)
    right = int(marker.expected(part) or 0)
    if part == 1:
        return range(right // _SPREAD_OF_PRODUCTS, right * _SPREAD_OF_PRODUCTS + 1)
    return range(right // 2, 2 * (result.filled or 0) + 1)


def _workings(marker: Marker) -> set[int | None]:
    puzzle, result = marker.puzzle, marker.result
    if puzzle.kind == "fold":
        lines = [fold.at for fold in puzzle.folds]
        edges = [*(2 * at for at in lines), *map(max, zip(*puzzle.dots, strict=True))]
        widths = [edge + 1 for edge in edges]
        merged = len(puzzle.dots) - (result.part1 or 0)
        numbers = {len(puzzle.dots), merged, *range(1, len(lines) + 1), _WHITE}
        return {*numbers, *lines, *edges, *widths}
    side = isqrt(len(puzzle.tiles))
    counts = range(max(result.monsters or 0, len(POSES), side) + 1)  # of monsters, turns or corners
    in_monsters = (result.filled or 0) - int(result.part2 or 0)
    pixels = [len(result.picture or ()), result.filled, in_monsters]
    return {*counts, len(puzzle.tiles), *puzzle.by_id, *pixels}
