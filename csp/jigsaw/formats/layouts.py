"""Read a layout: any JSON object with a `layout` key."""

import json
from collections.abc import Sequence

from csp.base import limits
from csp.base.checks import is_whole
from csp.base.errors import InputError, excerpt
from csp.base.grid import Layout, Placement
from csp.base.text import Text

_EXAMPLE = '{"tile": 1951, "turns": 0, "flipped": false}'


def read_json(text: Text) -> object:
    number, _ = text.first()
    source = "\n".join(line.strip() for line in text.lines)
    limits.JSON_VALUES.check(sum(map(source.count, ",[{")), text.name)
    try:
        return json.loads(source, parse_int=lambda digits: text.integer(number, digits))
    except json.JSONDecodeError as error:
        raise text.error(error.lineno, f"not valid JSON ({error.msg})") from None
    except RecursionError:
        raise text.error(number, "the JSON is nested too deeply") from None


def read_layout(text: Text) -> Layout:
    number, _ = text.first()
    data = read_json(text)
    if not isinstance(data, dict) or data.get("layout") is None:
        raise text.error(number, 'expected a JSON object with a "layout", as solve --json prints')
    try:
        return as_layout(data["layout"])
    except InputError as error:
        raise InputError(error.cause, text.name, number) from None


def as_layout(rows: object) -> Layout:
    """Rows of placements, or of the JSON objects that stand for them."""
    if not isinstance(rows, Sequence) or not all(isinstance(row, list | tuple) for row in rows):
        raise InputError(f"a layout is a list of rows, each a list of {_EXAMPLE}")
    if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise InputError("a layout needs rows of one length, and at least one cell")
    limits.TILES.check(len(rows) * len(rows[0]))
    return [[_placement(item, r, c) for c, item in enumerate(row)] for r, row in enumerate(rows)]


def _placement(item: object, row: int, col: int) -> Placement:
    match item._asdict() if isinstance(item, Placement) else item:
        case {"tile": tile, "turns": turns, "flipped": bool(flipped)} if (
            is_whole(tile) and is_whole(turns) and 0 <= turns <= 3
        ):
            return Placement(int(tile), int(turns), flipped)
    cause = f"cell {row},{col} should be like {_EXAMPLE}, with turns from 0 to 3"
    raise InputError(f"{cause}: {excerpt(str(item))}")
