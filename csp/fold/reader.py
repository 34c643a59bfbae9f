"""Read `x,y` lines, then `fold along x=655` lines."""

import re

from csp import limits
from csp.errors import InputError
from csp.fold.sheet import AXES, Fold, Sheet
from csp.scenes import Dot
from csp.text import Text

_DOT = re.compile(r"([-+]?[0-9]++)(?:\s*+[,;]\s*+|\s++)([-+]?[0-9]++)")
_FOLD = re.compile(r"fold\s++along\s++([^\s=]++)\s*+=\s*+([-+]?[0-9]++)", re.IGNORECASE)


def read_sheet(text: Text) -> Sheet:
    dots: list[Dot] = []
    folds: list[Fold] = []
    most_dots, most_digits = limits.DOTS.most, limits.DIGITS.most
    number = 1
    for number, line in text.numbered():
        dot = _DOT.fullmatch(line)
        if dot is None:
            folds.append(_read_fold(text, number, line, after_folds=bool(folds)))
            limits.FOLDS.check(len(folds), text.name, number)
        elif folds:
            raise text.error(number, "a dot after the folds began")
        elif len(line) <= most_digits and len(dots) < most_dots:
            dots.append((int(dot[1]), int(dot[2])))
        else:
            limits.DOTS.check(len(dots) + 1, text.name, number)
            dots.append((text.integer(number, dot[1]), text.integer(number, dot[2])))
    if not dots:
        first, _ = next(text.numbered(), (1, ""))
        raise InputError("no dots: expected lines like '6,10' before the folds", text.name, first)
    if not folds:
        raise text.error(number, "no folds: expected lines like 'fold along y=7' after this one")
    return Sheet(tuple(dots), tuple(folds), text)


def _read_fold(text: Text, number: int, line: str, after_folds: bool) -> Fold:
    match = _FOLD.fullmatch(line)
    if match is None:
        is_fold = after_folds or line[:4].lower() == "fold"
        expected = "a fold like 'fold along x=655'" if is_fold else "a dot like '6,10'"
        raise text.error(number, f"expected {expected}")
    axis = match[1].lower()
    if axis not in tuple(AXES):
        raise text.error(number, "unknown axis; a fold runs along x or y")
    return Fold(axis, text.integer(number, match[2]))
