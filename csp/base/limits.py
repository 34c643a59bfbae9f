"""Limits on the size of inputs and models, and the validation of sizes, numbers and choices.

Callers check a limit before they allocate the memory that it guards.
"""

import re
from collections.abc import Collection, Iterable
from math import inf
from numbers import Integral
from typing import NamedTuple

from csp.base.errors import InputError, LimitError, excerpt
from csp.base.grid import Size

SizeLike = str | int | tuple[int, int]

# `12x12`, or the same with a capital X or a multiplication sign.
_SIZE = re.compile(r"\s*(?P<rows>[0-9]{1,9})\s*[xX\u00d7]\s*(?P<cols>[0-9]{1,9})\s*")
_ALIKE = "too many sides are alike"


class Limit(NamedTuple):
    """An upper limit on some quantity. `name` is what the manual and the error message call it."""

    name: str
    most: int
    advice: str = ""  # appended to the error message

    def check(self, amount: int, file: str | None = None, line: int | None = None) -> None:
        """Raise a `LimitError` if the amount is past the limit."""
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

# A 50x50 board is within the next three limits, and its picture is under 4,000 pixels wide.
_AS_GRAPHML = "a name that ends in .graphml gives the graph for another program to draw"
DRAWN_TILES = Limit("tiles in a picture of the graph", 2_500, _AS_GRAPHML)
DRAWN_EDGES = Limit("edges in a picture of the graph", 5_000, _AS_GRAPHML)
DRAWN_LENGTH = Limit("rows or columns in a picture of the graph", 100, _AS_GRAPHML)

GRAPH_EDGES = Limit("model size, in edges of the adjacency graph", 400_000, _ALIKE)
NEAR_SIDES = Limit("model size, in pairs of nearly equal sides", 10_000_000, "lower the tolerance")
CANDIDATES = Limit("model size, in candidates (cell, tile, pose)", 400_000)
MONSTER_TERMS = Limit("model size, in looks that could show part of a monster", 10_000_000)
SEARCH_CHOICES = Limit("search size, in open choices", 20_000_000, _ALIKE)
LAYOUTS = Limit("layouts counted", 5_000_000)
LISTED_CELLS = Limit("cells in listed layouts", 2_000_000)
WORKERS = Limit("workers", 256)


def parse_size(size: SizeLike) -> Size:
    """Read a board's size, which may be given as `"3x4"`, as `(3, 4)`, or as `3` for a square."""
    if isinstance(size, str):
        written = size
    elif isinstance(size, Iterable):
        written = "x".join(str(length) for length in size)
    else:
        written = f"{size!s}x{size!s}"
    if match := _SIZE.fullmatch(written):
        board = Size(int(match["rows"]), int(match["cols"]))
        TILES.check(board.area)
        if board.area > 0:
            return board
    raise InputError(f"a size is ROWSxCOLS, both from 1, such as 12x12; not {excerpt(written)}")


def is_whole(value: object) -> bool:
    """Tell whether a value is a whole number. NumPy's integers count, and `True` does not."""
    return isinstance(value, Integral) and not isinstance(value, bool)


def check_range(name: str, value: int | None, least: int, most: int | None = None) -> int | None:
    """Give an option's value as a plain `int`, or refuse it. None, for no value, passes."""
    if value is None:
        return None
    highest = inf if most is None else most
    if isinstance(value, Integral) and least <= value <= highest:
        return int(value)
    span = f"at least {least:,}" if most is None else f"from {least:,} to {most:,}"
    raise InputError(f"{name} must be a whole number, {span}; not {excerpt(str(value))}")


def check_choice(name: str, value: object, choices: Collection[str]) -> str:
    """Give an option's value if it is one of the choices, or refuse it and list them."""
    if value not in list(choices):  # a list, since the value may be unhashable
        raise InputError(f"unknown {name} {excerpt(str(value))}; choose from {', '.join(choices)}")
    return str(value)
