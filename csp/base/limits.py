"""What we accept: sizes, numbers and names, and limits that are checked before memory is spent."""

import re
from collections.abc import Collection, Iterable
from numbers import Integral
from typing import NamedTuple

from csp.base.errors import InputError, LimitError, excerpt
from csp.base.grid import Size

_ALIKE = "too many sides are alike"
SizeLike = str | int | tuple[int, int]


class Limit(NamedTuple):
    name: str
    most: int
    advice: str = ""

    def check(self, amount: int, file: str | None = None, line: int | None = None) -> None:
        if amount > self.most:
            advice = f"; {self.advice}" if self.advice else ""
            raise LimitError(f"past the limit on {self.name} ({self.most:,}){advice}", file, line)


FILE_BYTES = Limit("file size in bytes", 64 * 2**20)
LINES = Limit("lines in a file", 6_000_000)
JSON_VALUES = Limit("values in a JSON file", 2_000_000)
DIGITS = Limit("digits in a number", 100)

DOTS = Limit("dots", 2_500_000)
FOLDS = Limit("folds", 500)
PICTURE_PIXELS = Limit("pixels in a picture", 4_000_000)

TILES = Limit("tiles", 40_000)
TILE_SIZE = Limit("tile size", 500)
COLOUR = Limit("a colour's number", 9_999)
PATTERN_SIZE = Limit("pattern size", 100)
RULES = Limit("rules", 20_000)

GRAPH_EDGES = Limit("model size, in edges of the adjacency graph", 400_000, _ALIKE)
NEAR_SIDES = Limit("model size, in pairs of nearly equal sides", 10_000_000, "lower the tolerance")
CANDIDATES = Limit("model size, in candidates (cell, tile, pose)", 400_000)
MONSTER_TERMS = Limit("model size, in looks that could show part of a monster", 10_000_000)
SEARCH_CHOICES = Limit("search size, in open choices", 20_000_000, _ALIKE)
LAYOUTS = Limit("layouts counted", 5_000_000)
LISTED_CELLS = Limit("cells in listed layouts", 2_000_000)
WORKERS = Limit("workers", 256)


def parse_size(size: SizeLike) -> Size:
    sides = size if isinstance(size, Iterable) else (size, size)  # one number is a square's side
    text = size if isinstance(size, str) else "x".join(map(str, sides))
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX\u00d7]\s*([0-9]{1,9})\s*", text)
    board = Size(int(match[1]), int(match[2])) if match else Size(0, 0)
    if not board.area:
        raise InputError(f"a size is ROWSxCOLS, both from 1, such as 12x12; not {excerpt(text)}")
    TILES.check(board.area)
    return board


def is_whole(value: object) -> bool:
    """NumPy's integers count, and `True` does not."""
    return isinstance(value, Integral) and not isinstance(value, bool)


def check_range(name: str, value: int | None, least: int, most: int | None = None) -> int | None:
    """The value as a plain `int`."""
    if value is None:
        return None
    if not isinstance(value, Integral) or value < least or (most is not None and value > most):
        span = f"at least {least:,}" if most is None else f"from {least:,} to {most:,}"
        raise InputError(f"{name} must be a whole number, {span}; not {excerpt(str(value))}")
    return int(value)


def check_choice(name: str, value: object, choices: Collection[str]) -> str:
    if value not in list(choices):
        raise InputError(f"unknown {name} {excerpt(str(value))}; choose from {', '.join(choices)}")
    return str(value)
