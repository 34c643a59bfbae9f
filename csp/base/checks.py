"""Check the numbers, names and sizes that a caller gives."""

import re
from collections.abc import Collection, Iterable
from numbers import Integral

from csp.base import limits
from csp.base.errors import InputError, excerpt
from csp.base.grid import Size

SizeLike = str | int | tuple[int, int]


def parse_size(size: SizeLike) -> Size:
    sides = size if isinstance(size, Iterable) else (size, size)  # one number is a square's side
    text = size if isinstance(size, str) else "x".join(map(str, sides))
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX\u00d7]\s*([0-9]{1,9})\s*", text)
    board = Size(int(match[1]), int(match[2])) if match else Size(0, 0)
    if not board.area:
        raise InputError(f"a size is ROWSxCOLS, both from 1, such as 12x12; not {excerpt(text)}")
    limits.TILES.check(board.area)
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
