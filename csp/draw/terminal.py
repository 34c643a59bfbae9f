"""A scene as lines for a terminal."""

from collections.abc import Collection
from typing import NamedTuple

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
from csp.base.scenes import Mosaic, Paper, Scene, Sea
from csp.draw import palette
from csp.draw.palette import Colour
from csp.draw.strips import Rows, Span, in_strips

_UPPER_BLOCK = "\N{UPPER HALF BLOCK}"
_LOWER_BLOCK = "\N{LOWER HALF BLOCK}"
_FULL_BLOCK = "\N{FULL BLOCK}"
BLOCKS = _UPPER_BLOCK + _LOWER_BLOCK + _FULL_BLOCK

_SPANS_PER_PIECE = 4  # on each of its lines: west, middle, east and a gap


class Console(NamedTuple):
    """What a terminal or a pipe is able to show."""

    width: int
    colour: bool
    blocks: bool  # whether its encoding has the `BLOCKS`


def show(scene: Scene, console: Console) -> list[str]:
    """Give the lines that draw a scene. A sea has its layout below it."""
    match scene:
        case Sea():
            picture = in_strips(_sea(scene, console), console.width, console.colour)
            return [*picture, "", *layout_grid(scene.layout, console, scene.empty)]
        case Mosaic():
            return in_strips(_mosaic(scene), console.width, console.colour, _SPANS_PER_PIECE)
        case Paper():
            return in_strips(_paper(scene, console), console.width, console.colour)


def layout_grid(layout: Layout, console: Console, empty: Collection[Cell] = ()) -> list[str]:
    """Give a layout as aligned rows such as `1951r2 2311f0`, with a dot for an empty cell."""
    words = []
    for cell, placement in by_cell(layout).items():
        words.append("." if cell in empty else str(placement))
    width = max(len(word) for word in words)
    spans = [Span(word.rjust(width) + " ") for word in words]
    return in_strips(size_of(layout).in_rows(spans), console.width, console.colour)


def _mosaic(mosaic: Mosaic) -> Rows:
    """Draw each piece as its four colours around its id. A `*` marks a side that does not match.

    Two pieces with a broken seam between them look like this:

           0        0
        0 [13]1* 2*[16]0
           1        3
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

    corner = Span(" " * side_width)
    gap = Span(" ")
    lines = []
    for row, placements in enumerate(mosaic.layout):
        top: list[Span] = []
        middle: list[Span] = []
        bottom: list[Span] = []
        for col, placement in enumerate(placements):
            cell = (row, col)
            id_text = "." if cell in mosaic.empty else f"[{placement.tile}]"
            id = Span(id_text.center(middle_width))
            top += [corner, patch(cell, NORTH, middle_width), corner, gap]
            middle += [patch(cell, WEST, side_width), id, patch(cell, EAST, side_width), gap]
            bottom += [corner, patch(cell, SOUTH, middle_width), corner, gap]
        lines += [top, middle, bottom]
    return lines


def _sea(sea: Sea, console: Console) -> Rows:
    """Draw two rows of pixels to a line. Without colour, monsters are solid and waves are dots."""
    monsters = sea.monster_pixels()
    waves = set(filled(sea.picture))

    def shade(pixel: Cell) -> Colour:
        if pixel in monsters:
            return palette.MONSTER
        return palette.WAVE if pixel in waves else palette.WATER

    def character(upper: Cell, lower: Cell) -> Span:
        if console.colour and console.blocks:
            return Span(_UPPER_BLOCK, ink=shade(upper), background=shade(lower))
        if upper in monsters or lower in monsters:
            text = _block(upper in monsters, lower in monsters) if console.blocks else "O"
            return Span(text, ink=palette.ORANGE)
        return Span(_dots(upper in waves, lower in waves))

    height, width = size_of(sea.picture)
    lines = []
    for row in range(0, height, 2):
        lines.append([character((row, col), (row + 1, col)) for col in range(width)])
    return lines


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
    mark = _FULL_BLOCK if console.blocks else "#"
    span_for = {"#": Span(mark * pixel_width), ".": Span(" " * pixel_width)}
    return [[span_for[pixel] for pixel in row] for row in paper.picture]
