"""Recognise sides that are the halves of pictures, where `ant_head` must meet `ant_tail`.

Such a side is a name (`ant`) and one of two marks (`head` or `tail`).
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from csp.base.errors import excerpt
from csp.base.text import Text
from csp.extras.pieces.rows import Entry, spelling
from csp.jigsaw.tiles import Label

_SIGN_FIRST = r"(?P<mark>[-+]?)(?P<name>[^-+].*)"  # `-ant`, with `+ant` or just `ant`
_HEAD_OR_TAIL = r"(?P<name>.+?)[-/_.: ]?(?P<mark>head|tail)"  # `anthead` or `ant/tail`
_WORD_LAST = r"(?P<name>.+)[-/_.: ](?P<mark>\w+)"  # `ant_top`
_CHARACTER_LAST = r"(?P<name>.*[^\W\d])(?P<mark>[-+\w])"  # `ant1` or `ant+`
_NOTATIONS = (_SIGN_FIRST, _HEAD_OR_TAIL, _WORD_LAST, _CHARACTER_LAST)  # in the order of trying

_CERTAIN_MARKS = ({"+", "-"}, {"head", "tail"})  # these pairs can only mean halves
_COLOUR_NUMBER = r"[1-9][0-9]{0,3}"  # `1` to `9999`


class Halves(NamedTuple):
    """The sides, interpreted as halves. The two halves of a name have the labels `k` and `-k`."""

    labels: dict[str, Label]  # keyed by each side's `spelling`
    marks: set[str]  # the two marks, such as {"head", "tail"}

    @property
    def is_certain(self) -> bool:
        """Whether the marks can only mean halves. `dark` and `pale` might be plain colours."""
        return self.marks in _CERTAIN_MARKS


def find_halves(entries: Sequence[Entry], rim: str | None) -> Halves | None:
    """Read the sides as halves, or give None. Every colour except `rim` must be a half."""
    sides = {spelling(side) for entry in entries for side in entry.sides}
    if rim is None:
        return _as_halves(sides)
    # Decide without the rim colour, so that a rim of -1 is not taken for the other half of 1.
    inner = _as_halves(sides - {spelling(rim)})
    if inner is None:
        return None
    # The sides are halves. The rim colour is a half too if it can be, or else gets its own label.
    if with_rim := _as_halves(sides):
        return with_rim
    unused_label = max(abs(label) for label in inner.labels.values()) + 1
    return Halves({**inner.labels, spelling(rim): unused_label}, inner.marks)


def _as_halves(sides: set[str]) -> Halves | None:
    for notation in _NOTATIONS:
        if halves := _in_notation(sides, notation):
            return halves
    return None


def _in_notation(sides: set[str], notation: str) -> Halves | None:
    """Read the sides in one notation, or give None.

    Every side must match the notation. There must be exactly two marks, and enough names must
    occur with both marks.
    """
    parts = {}  # each side's (name, mark)
    for side in sides:
        match = re.fullmatch(notation, side, re.IGNORECASE)
        if match is None:
            return None
        parts[side] = (match["name"], match["mark"] or "+")
    names = {name for name, _ in parts.values()}
    marks = {mark for _, mark in parts.values()}
    if len(marks) != 2:
        return None

    first_mark, second_mark = sorted(marks)
    present = set(parts.values())
    paired = [name for name in names if {(name, first_mark), (name, second_mark)} <= present]
    pairs_needed = 1 if marks in _CERTAIN_MARKS else 2  # with other marks, one pair may be chance
    if len(paired) < pairs_needed:
        return None

    numbers = _numbers_for(names)
    labels = {}
    for side, (name, mark) in parts.items():
        labels[side] = numbers[name] if mark == first_mark else -numbers[name]
    return Halves(labels, marks)


def _numbers_for(names: set[str]) -> dict[str, int]:
    """Number the names from 1 in alphabetical order, unless they are all numbers already."""
    if all(re.fullmatch(_COLOUR_NUMBER, name) for name in names):
        return {name: int(name) for name in names}
    return {name: number for number, name in enumerate(sorted(names), 1)}


def check_no_stray_half(text: Text, entries: Sequence[Entry]) -> None:
    """If at least 75% of the sides end in head or tail, refuse the first side that does not."""
    sides = [(entry.line, side) for entry in entries for side in entry.sides]
    strays = [(line, side) for line, side in sides if not side.lower().endswith(("head", "tail"))]
    if strays and len(strays) <= len(sides) / 4:
        line, side = strays[0]
        raise text.error(line, f"{excerpt(side)} ends in neither head nor tail, as the others do")
