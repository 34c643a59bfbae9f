"""Read a sheet: lines like `6,10`, and then lines like `fold along x=655`."""

import re

from csp.base import limits
from csp.base.errors import InputError
from csp.base.scenes import Dot
from csp.base.text import Text
from csp.fold.sheet import AXES, Fold, Sheet

_COORDINATE = rf"[-+]?[0-9]{{1,{limits.DIGITS.most}}}+"  # `-10`, within the limit on digits
# There may be millions of dots, so one match takes all their lines, such as `6,10\n0 14\n\n`.
_LINES_OF_DOTS = re.compile(
    rf"""
    (?:
        [ \t]*+
        (?:
            {_COORDINATE}
            (?: [ \t]*+ [,;] [ \t]*+ | [ \t]++ )  # a comma, a semicolon or just a space
            {_COORDINATE}
            [ \t]*+
        )?                                        # a blank line has no dot
        \n
    )*+
    """,
    re.VERBOSE,
)
# `6,10` with numbers of any length. This pattern is used only to choose an error message.
_DOT = re.compile(r"(?P<x>[-+]?[0-9]++)(?:\s*+[,;]\s*+|\s++)(?P<y>[-+]?[0-9]++)")
# `fold along x=655`, with any word for the axis.
_FOLD = re.compile(
    r"fold \s++ along \s++ (?P<axis>[^\s=]++) \s*+ = \s*+ (?P<at>[-+]?[0-9]++)",
    re.IGNORECASE | re.VERBOSE,
)


def read_sheet(text: Text) -> Sheet:
    """Read the dots and then the folds. There must be at least one of each."""
    dot_section = _dot_section(text)
    dot_lines = dot_section.count("\n")
    if dot_lines > limits.DOTS.most:  # some of those lines may be blank, so count the dots
        dot_count = sum(1 for line in text.lines[:dot_lines] if line.strip())
        limits.DOTS.check(dot_count, text.name)
    dots = _read_dots(dot_section)

    folds: list[Fold] = []
    for number, line in text.numbered(after=dot_lines):
        folds.append(_read_fold(text, number, line, folds_began=bool(folds)))
        limits.FOLDS.check(len(folds), text.name, number)

    if not dots:
        first, _ = text.first()
        raise InputError("no dots: expected lines like '6,10' before the folds", text.name, first)
    if not folds:
        last = dot_section.rstrip().count("\n") + 1
        raise text.error(last, "no folds: expected lines like 'fold along y=7' after this one")
    return Sheet(dots, tuple(folds), text, name=text.name)


def _dot_section(text: Text) -> str:
    """Give the start of the text, up to the first line that is neither a dot nor blank."""
    whole = "\n".join(text.lines) + "\n"
    match = _LINES_OF_DOTS.match(whole)
    return match.group() if match else ""


def _read_dots(dot_section: str) -> tuple[Dot, ...]:
    words = dot_section.replace(",", " ").replace(";", " ").split()
    xs = map(int, words[0::2])
    ys = map(int, words[1::2])
    return tuple(zip(xs, ys, strict=True))


def _read_fold(text: Text, number: int, line: str, folds_began: bool) -> Fold:
    match = _FOLD.fullmatch(line)
    if match is None:
        raise _not_a_fold(text, number, line, folds_began)
    axis = match["axis"].lower()
    if axis not in AXES:
        raise text.error(number, "unknown axis; a fold runs along x or y")
    return Fold(axis, text.integer(number, match["at"]))


def _not_a_fold(text: Text, number: int, line: str, folds_began: bool) -> InputError:
    """Make the error for a line that comes after the dots but is not a valid fold."""
    if dot := _DOT.fullmatch(line):
        # A dot with too many digits ends the dots' section, and so is refused here.
        for coordinate in (dot["x"], dot["y"]):
            limits.DIGITS.check(len(coordinate.lstrip("+-")), text.name, number)
        if folds_began:
            return text.error(number, "a dot after the folds began")
    if folds_began or line.lower().startswith("fold"):
        return text.error(number, "expected a fold like 'fold along x=655'")
    return text.error(number, "expected a dot like '6,10'")
