"""Draw a scene (see `csp.base.scenes`) as lines of text, for `--show`.

A "mark" points out a cell where the greedy solver made its mistake or met its dead end. A mark is
drawn as a one-character "sign", which is `!` or `X`.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

import click

from csp.base.errors import printable
from csp.base.grid import (
    EAST,
    NORTH,
    SIDE_NAMES,
    SOUTH,
    WEST,
    Cell,
    Layout,
    by_cell,
    filled,
    size_of,
)
from csp.base.scenes import Mark, Mosaic, Paper, Scene, Sea
from csp.draw import palette
from csp.draw.palette import Colour

_UPPER_BLOCK = "\N{UPPER HALF BLOCK}"
_LOWER_BLOCK = "\N{LOWER HALF BLOCK}"
_FULL_BLOCK = "\N{FULL BLOCK}"
BLOCKS = _UPPER_BLOCK + _LOWER_BLOCK + _FULL_BLOCK

_SPANS_PER_PIECE = 4  # each line of a piece has a west, a middle, an east and a gap span

_SIGNS = {"mistake": "!", "dead end": "X"}
_SIGN_BACKGROUNDS = {"!": palette.MISTAKE, "X": palette.WHITE}
_HATCHING = "/"  # fills an empty cell

# The xterm 256-colour palette has a 6 x 6 x 6 colour cube, starting at index 16. The cube's levels
# of red, green and blue are 0, 95, 135, 175, 215 and 255.
_FIRST_IN_CUBE = 16
_HALFWAY_BETWEEN_LEVELS = (48, 115, 155, 195, 235)


class Span(NamedTuple):
    """A run of text in one style. `ink` is the foreground, and None means the default colour."""

    text: str
    ink: Colour | None = None
    background: Colour | None = None


Rows = Sequence[Sequence[Span]]


class Console(NamedTuple):
    """What a terminal or a pipe is able to show."""

    width: int  # in characters
    colour: bool
    blocks: bool  # whether its text encoding can represent the `BLOCKS` characters


def show(scene: Scene, console: Console) -> list[str]:
    """Give the lines that draw a scene. A sea has its layout below it."""
    match scene:
        case Sea():
            picture = in_strips(_sea(scene, console), console.width, console.colour)
            grid = layout_grid(scene.layout, console, scene.empty, scene.marks)
            return [*picture, *_legend(scene, console), "", *grid]
        case Mosaic():
            picture = in_strips(_mosaic(scene), console.width, console.colour, _SPANS_PER_PIECE)
            return [*picture, *_legend(scene, console)]
        case Paper():
            return in_strips(_paper(scene, console), console.width, console.colour)


def layout_grid(
    layout: Layout, console: Console, empty: Collection[Cell] = (), marks: Sequence[Mark] = ()
) -> list[str]:
    """Give a layout as aligned rows such as `1951r2 2311f0`, with a dot for an empty cell.

    A marked cell has its sign in front, as in `!2311f0`.
    """
    words = []
    for cell, placement in by_cell(layout).items():
        word = "." if cell in empty else str(placement)
        words.append(_signs_at(cell, marks) + word)
    width = max(len(word) for word in words)
    spans = [Span(word.rjust(width) + " ") for word in words]
    return in_strips(size_of(layout).in_rows(spans), console.width, console.colour)


def _signs_at(cell: Cell, marks: Sequence[Mark]) -> str:
    """Give the signs of a cell's marks: usually "", and two signs if the cell has both marks."""
    return "".join(_SIGNS[mark.what] for mark in marks if mark.cell == cell)


def _sign_span(sign: str, width: int = 1) -> Span:
    background = _SIGN_BACKGROUNDS[sign]
    return Span(sign * width, ink=palette.ink_on(background), background=background)


def _legend(scene: Sea | Mosaic, console: Console) -> list[str]:
    """Say what the signs mean, on one line if there is room. Without marks there is no legend."""
    if not scene.marks:
        return []
    entries = [f"{_SIGNS[mark.what]} {mark.label}" for mark in scene.marks]
    if scene.empty:
        entries.append(f"{_HATCHING if isinstance(scene, Sea) else '.'} empty")
    line = "   ".join(entries)
    return ["", line] if len(line) <= console.width else ["", *entries]


def _mosaic(mosaic: Mosaic) -> Rows:
    """Draw each piece as its four colours around its id. A `*` marks a side that does not match.

    Two pieces with a broken seam between them look like this:

           0        0
        0 [13]1* 2*[16]0
           1        3

    A marked cell has its sign in its corners.
    """
    names = {label: printable(name) for label, name in mosaic.names.items()}
    broken_sides: set[tuple[Cell, str]] = set()
    for seam in mosaic.broken:
        broken_sides.update(zip(seam.cells, seam.sides, strict=True))

    side_width = max(len(name) for name in names.values())
    if broken_sides:
        side_width += len("*")
    id_width = max(len(f"[{placement.tile}]") for placement in by_cell(mosaic.layout).values())
    middle_width = max(side_width, id_width)

    def patch(cell: Cell, side: int, width: int) -> Span:
        """Give the name of one side's colour, written on that colour."""
        if cell in mosaic.empty:
            return Span(" " * width)
        row, col = cell
        label = mosaic.colours[row][col][side]
        name = names[label]
        if (cell, SIDE_NAMES[side]) in broken_sides:
            name += "*"
        paint = palette.piece_colour(label)
        return Span(name.center(width), ink=palette.ink_on(paint), background=paint)

    def corners(cell: Cell) -> tuple[Span, Span]:
        """Give the spans for a piece's upper and lower corners. Two marks get two corners each."""
        signs = _signs_at(cell, mosaic.marks)
        if not signs:
            return Span(" " * side_width), Span(" " * side_width)
        return _sign_span(signs[0], side_width), _sign_span(signs[-1], side_width)

    gap = Span(" ")
    lines = []
    for row, placements in enumerate(mosaic.layout):
        top: list[Span] = []
        middle: list[Span] = []
        bottom: list[Span] = []
        for col, placement in enumerate(placements):
            cell = (row, col)
            id_text = "." if cell in mosaic.empty else f"[{placement.tile}]"
            centre = Span(id_text.center(middle_width))
            upper, lower = corners(cell)
            top += [upper, patch(cell, NORTH, middle_width), upper, gap]
            middle += [patch(cell, WEST, side_width), centre, patch(cell, EAST, side_width), gap]
            bottom += [lower, patch(cell, SOUTH, middle_width), lower, gap]
        lines += [top, middle, bottom]
    return lines


def _sea(sea: Sea, console: Console) -> Rows:
    """Draw the joined picture, with two rows of pixels to a line. A "wave" is a `#` pixel.

    Unless the console has both colour and blocks, waves are dots and monsters are blocks or `O`.
    """
    monsters = sea.monster_pixels()
    waves = set(filled(sea.picture))
    height, width = size_of(sea.picture)
    tile_width = width // size_of(sea.layout).cols

    def is_empty(pixel: Cell) -> bool:
        row, col = pixel
        return (row // tile_width, col // tile_width) in sea.empty

    def shade(pixel: Cell) -> Colour:
        if pixel in monsters:
            return palette.MONSTER
        return palette.WAVE if pixel in waves else palette.WATER

    def character(upper: Cell, lower: Cell) -> Span:
        if is_empty(upper):
            return Span(_HATCHING, ink=palette.GREY)
        if console.colour and console.blocks:
            return Span(_UPPER_BLOCK, ink=shade(upper), background=shade(lower))
        if upper in monsters or lower in monsters:
            text = _block(upper in monsters, lower in monsters) if console.blocks else "O"
            return Span(text, ink=palette.ORANGE)
        return Span(_dots(upper in waves, lower in waves))

    lines = []
    for row in range(0, height, 2):
        lines.append([character((row, col), (row + 1, col)) for col in range(width)])
    for mark in sea.marks:
        signs = _signs_at(mark.cell, sea.marks)
        for (line, column), sign in _outline(mark.cell, signs, tile_width):
            lines[line][column] = _sign_span(sign)
    return lines


def _outline(cell: Cell, signs: str, tile_width: int) -> Iterator[tuple[Cell, str]]:
    """Yield ((line, column), sign) for each character on the outline of a marked cell.

    If the cell has two marks, the first fills the left half and the second fills the right half.
    """
    row, col = cell
    top = row * tile_width // 2  # a line of text holds two rows of pixels
    bottom = ((row + 1) * tile_width - 1) // 2
    left = col * tile_width
    right = left + tile_width - 1
    for line in range(top, bottom + 1):
        for column in range(left, right + 1):
            if line in (top, bottom) or column in (left, right):
                is_left_half = column - left < tile_width // 2
                yield (line, column), signs[0] if is_left_half else signs[-1]


def _block(has_upper: bool, has_lower: bool) -> str:
    """Give the block that fills the upper half of a character, the lower half, or both."""
    if has_upper and has_lower:
        return _FULL_BLOCK
    return _UPPER_BLOCK if has_upper else _LOWER_BLOCK


def _dots(has_upper: bool, has_lower: bool) -> str:
    """Give the character that has a dot in its upper half, its lower half, both or neither."""
    if has_upper:
        return ":" if has_lower else "'"
    return "." if has_lower else " "


def _paper(paper: Paper, console: Console) -> Rows:
    """Draw the folded sheet. Where there is room a pixel takes two characters, to look square."""
    if not paper.picture:
        return []
    has_room = 2 * len(paper.picture[0]) <= console.width
    pixel_width = 2 if has_room else 1
    dot = _FULL_BLOCK if console.blocks else "#"
    span_for = {"#": Span(dot * pixel_width), ".": Span(" " * pixel_width)}
    return [[span_for[pixel] for pixel in row] for row in paper.picture]


# Wrapping would garble a picture, so one that is too wide is cut into strips, one below another.


def in_strips(rows: Rows, width: int, coloured: bool, spans_per_column: int = 1) -> list[str]:
    """Give the lines of each strip from left to right, with a blank line between strips.

    `width` is the terminal's, in characters. A strip is cut only between columns, where a column is
    `spans_per_column` spans of each row. All columns must be equally wide.
    """
    if not rows:
        return []
    column_width = sum(len(span.text) for span in rows[0][:spans_per_column])
    columns_per_strip = max(1, width // column_width)
    spans_per_strip = columns_per_strip * spans_per_column
    lines = []
    for start in range(0, len(rows[0]), spans_per_strip):
        if start > 0:
            lines.append("")
        for row in rows:
            spans = row[start : start + spans_per_strip]
            line = _styled(spans) if coloured else _plain(spans)
            lines.append(line.rstrip())
    return lines


def _plain(spans: Sequence[Span]) -> str:
    return "".join(span.text for span in spans)


def _styled(spans: Sequence[Span]) -> str:
    """Join spans with their colours. Adjacent spans of the same style share one escape code."""
    parts = []
    for (ink, background), alike in groupby(spans, key=lambda span: (span.ink, span.background)):
        text = _plain(list(alike))
        if ink or background:
            text = click.style(text, fg=_xterm_number(ink), bg=_xterm_number(background))
        parts.append(text)
    return "".join(parts)


@cache
def _xterm_number(colour: Colour | None) -> int | None:
    """Give the number of the nearest colour in the terminal's cube."""
    if colour is None:
        return None
    red, green, blue = (bisect_right(_HALFWAY_BETWEEN_LEVELS, part) for part in colour)
    return _FIRST_IN_CUBE + 36 * red + 6 * green + blue  # the levels are digits in base 6
