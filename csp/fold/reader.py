"""Read `x,y` lines, then `fold along x=655` lines."""

import re

from csp.base import limits
from csp.base.errors import InputError
from csp.base.text import Text
from csp.fold.sheet import AXES, Fold, Sheet

_NUMBER = rf"[-+]?[0-9]{{1,{limits.DIGITS.most}}}+"
_GAP = r"[ \t]*+"
# All the dots at once, since there may be millions; it stops at the first line that is not one.
_DOTS = re.compile(rf"(?:{_GAP}(?:{_NUMBER}(?:{_GAP}[,;]{_GAP}|[ \t]++){_NUMBER}{_GAP})?\n)*+")
_ANY_DOT = re.compile(r"([-+]?[0-9]++)(?:\s*+[,;]\s*+|\s++)([-+]?[0-9]++)")
_FOLD = re.compile(r"fold\s++along\s++([^\s=]++)\s*+=\s*+([-+]?[0-9]++)", re.IGNORECASE)


def read_sheet(text: Text, sides: str | None = None) -> Sheet:
    match = _DOTS.match("\n".join([*text.lines, ""]))
    listed = match[0] if match else ""
    dot_lines = listed.count("\n")
    if dot_lines > limits.DOTS.most:
        limits.DOTS.check(sum(1 for line in text.lines[:dot_lines] if line.strip()), text.name)
    numbers = map(int, listed.replace(",", " ").replace(";", " ").split())
    dots = tuple(zip(numbers, numbers, strict=True))

    folds: list[Fold] = []
    for number, line in text.numbered(after=dot_lines):
        folds.append(_read_fold(text, number, line, after_folds=bool(folds)))
        limits.FOLDS.check(len(folds), text.name, number)
    if not dots:
        first, _ = text.first()
        raise InputError("no dots: expected lines like '6,10' before the folds", text.name, first)
    if not folds:
        last = listed.rstrip().count("\n") + 1
        raise text.error(last, "no folds: expected lines like 'fold along y=7' after this one")
    return Sheet(dots, tuple(folds), text)


def _read_fold(text: Text, number: int, line: str, after_folds: bool) -> Fold:
    match = _FOLD.fullmatch(line)
    if dot := _ANY_DOT.fullmatch(line):
        for digits in dot.groups():
            text.integer(number, digits)
        if after_folds:
            raise text.error(number, "a dot after the folds began")
    if match is None:
        is_fold = after_folds or line[:4].lower() == "fold"
        expected = "a fold like 'fold along x=655'" if is_fold else "a dot like '6,10'"
        raise text.error(number, f"expected {expected}")
    axis = match[1].lower()
    if axis not in tuple(AXES):
        raise text.error(number, "unknown axis; a fold runs along x or y")
    return Fold(axis, text.integer(number, match[2]))
