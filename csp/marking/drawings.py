"""Find a drawing in what someone printed, in whatever style.

Each character is tried as the ink. On some lines in a row, its positions are then the dots, under
one scale and offset. That reads lists, emoji and doubled blocks, with no code for any of them.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product
from math import gcd
from unicodedata import east_asian_width

from csp.base.grid import Cell, Picture, filled

Drawing = frozenset[Cell]

ESCAPE = re.compile(r"(\x1b\[[0-9;?]*[A-Za-z])")
_WIDEST = 1000  # of a line that may hold a picture
_HALVES = (str.maketrans("\u2580\u2584", "\u2588 "), str.maketrans("\u2580\u2584", " \u2588"))


def cropped(dots: Iterable[Cell]) -> Drawing:
    dots = list(dots)
    top, left = (min((dot[axis] for dot in dots), default=0) for axis in (0, 1))
    return frozenset((row - top, col - left) for row, col in dots)


def nearest_drawing(text: str, picture: Picture) -> Drawing | None:
    """Of all that may be a drawing in a text, the most like a picture."""
    wanted, found = cropped(filled(picture)), None
    for lines in _renderings(text):
        for drawing in _drawings([x for x in lines if x.strip() and len(x) < _WIDEST], picture):
            if found is None or len(drawing ^ wanted) < len(found ^ wanted):
                found = drawing
        if found == wanted:
            break
    return found


def side_by_side(picture: Picture, theirs: Drawing) -> list[str]:
    ours, width = set(filled(picture)), len(picture[0])
    marks = {(True, True): "#", (False, False): ".", (False, True): "+", (True, False): "-"}
    columns = range(max(width, *(col + 1 for _, col in theirs)))
    rows = (
        line + "   " + "".join(marks[(r, c) in ours, (r, c) in theirs] for c in columns)
        for r, line in enumerate(picture)
    )
    return [f"{'ours':{width}}   yours: + is a dot too many, - a missing one", *rows]


def _renderings(text: str) -> Iterator[list[str]]:
    """The text's lines, in each way that a terminal or a reader may see them."""
    text = re.sub(r"\],? *\[(?![^\[]{0,3}\])", "]\n[", text.replace("\ufe0f", ""))  # nested lists
    text = re.sub(r"\b[Ff]alse\b", "0", re.sub(r" ?\b[Tt]rue\b", "1", text)).replace(", ", ",")
    plain = ESCAPE.sub("", text).splitlines()
    yield plain
    if not text.isascii():
        yield [line.translate(half) for line in plain for half in _HALVES]
        yield ["".join(x.ljust(1 + (east_asian_width(x) == "W")) for x in line) for line in plain]
    if ESCAPE.search(text):  # the ink may be a colour alone
        styled = zip(*[iter(["", *ESCAPE.split(text)])] * 2, strict=True)
        yield "".join(
            re.sub(".", chr(0x100 + sum(code.encode())), part) for code, part in styled
        ).split("\n")


def _drawings(lines: list[str], picture: Picture) -> Iterator[Drawing]:
    height, dots = len(picture), len(filled(picture))
    inks = [ink for ink, count in Counter("".join(lines)).items() if 2 * count >= dots]
    for ink, stride in product(inks, (1, 2, 3)):
        counts = [line.count(ink) // stride for line in lines]
        for top in range(len(lines) - height + 1):
            window = counts[top : top + height]
            if dots <= 2 * sum(window) <= 5 * dots and 2 * window.count(0) < height:
                label, first = re.findall(r"(.*[:=]|)(.*)", lines[top])[0]
                for start in {lines[top], " " * len(label) + first}:
                    rows = [start, *lines[top + 1 : top + height]]
                    inked = [[k for k, x in enumerate(row) if x == ink][::stride] for row in rows]
                    yield from _scaled(inked, picture[0].find("#"))


def _scaled(rows: list[list[int]], first_dot: int) -> Iterator[Drawing]:
    """As the rows stand; and with the first one moved back, as it must be after a label."""
    for moved in (False, True):
        places = [place for row in rows[moved:] for place in row] or [0]
        left = min(places)
        step = gcd(*(place - left for place in places)) or 1
        shift = max(0, rows[0][0] - left - first_dot * step) if moved and rows[0] else 0
        shifted = [[place - shift for place in rows[0]], *rows[1:]]
        yield cropped((r, (x - left) // step) for r, row in enumerate(shifted) for x in row)
