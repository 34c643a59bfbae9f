"""A scene as lines for a terminal. What is too wide is cut into strips, never wrapped."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from csp.base.errors import printable
from csp.base.grid import SIDE_NAMES, SIDES, Cell, Layout, by_cell, size_of
from csp.base.scenes import Mosaic, Paper, Scene, Sea
from csp.draw import palette
from csp.draw.palette import Colour


class Console(NamedTuple):
    width: int
    colour: bool
    blocks: bool  # whether its encoding has the block characters


class Span(NamedTuple):
    text: str
    ink: Colour | None = None
    paper: Colour | None = None


# Equally wide spans, each of which stays whole when rows are cut into strips.
Rows = Sequence[Sequence[Span]]

BLOCKS = " \u2584\u2580\u2588"  # neither half, the lower, the upper, both
_WAVES = " .':"


def show(scene: Scene, console: Console) -> list[str]:
    match scene:
        case Sea():
            return [
                *_strips(_sea(scene, console), console),
                "",
                *layout_grid(scene.layout, console, scene.empty),
            ]
        case Mosaic():
            return colour_grid(scene, console)
        case Paper():
            return _strips(_letters(scene, console), console)


def layout_grid(layout: Layout, console: Console, empty: Collection[Cell] = ()) -> list[str]:
    """Each tile's id, then `r`, or `f` if it is flipped, then its turns."""
    words = {cell: "." if cell in empty else str(each) for cell, each in by_cell(layout).items()}
    width = max(map(len, words.values()))
    spans = (Span(f"{word:>{width}} ") for word in words.values())
    return _strips(size_of(layout).in_rows(spans), console)


def colour_grid(mosaic: Mosaic, console: Console) -> list[str]:
    """Each piece as its four colours around its id. A `*` marks a side that does not match."""
    broken = {end for seam in mosaic.broken for end in zip(seam.cells, seam.sides, strict=True)}
    names = {colour: printable(name) for colour, name in mosaic.names.items()}
    beside = max(map(len, names.values())) + (1 if broken else 0)
    width = max(beside, 2 + max(len(str(p.tile)) for row in mosaic.layout for p in row))

    def patch(cell: Cell, side: int, room: int) -> Span:
        if cell in mosaic.empty:
            return Span(" " * room)
        colour = mosaic.colours[cell[0]][cell[1]][side]
        text = f"{names[colour]}*" if (cell, SIDE_NAMES[side]) in broken else names[colour]
        paper = palette.piece_colour(colour)
        return Span(text.center(room), palette.ink_on(paper), paper)

    rows: list[list[Span]] = []
    for r, placements in enumerate(mosaic.layout):
        lines: list[list[Span]] = [[], [], []]
        for c, placement in enumerate(placements):
            north, east, south, west = (patch((r, c), k, (width, beside)[k % 2]) for k in SIDES)
            name = "." if (r, c) in mosaic.empty else f"[{placement.tile}]"
            blank = Span(" " * beside)
            lines[0] += blank, north, blank, Span(" ")
            lines[1] += west, Span(name.center(width)), east, Span(" ")
            lines[2] += blank, south, blank, Span(" ")
        rows += lines
    return _strips(rows, console, together=4)


def _sea(sea: Sea, console: Console) -> Rows:
    """Two pixel rows to a line. Without colour, monsters are solid and waves are dots."""
    monster, picture = sea.monster_pixels(), sea.picture

    def pair(row: int, col: int) -> Span:
        cells = (row, col), (row + 1, col)
        high, low = (cell in monster for cell in cells)
        upper, lower = (r < len(picture) and picture[r][c] == "#" for r, c in cells)
        if console.colour and console.blocks:
            return Span(BLOCKS[2], _shade(high, upper), _shade(low, lower))
        if high or low:
            return Span(BLOCKS[2 * high + low] if console.blocks else "O", palette.ORANGE)
        return Span(_WAVES[2 * upper + lower])

    return [[pair(r, c) for c in range(len(picture[0]))] for r in range(0, len(picture), 2)]


def _shade(is_monster: bool, is_wave: bool) -> Colour:
    return palette.MONSTER if is_monster else palette.WAVE if is_wave else palette.WATER


def _letters(paper: Paper, console: Console) -> Rows:
    picture = paper.picture or []
    stretch = 2 if picture and 2 * len(picture[0]) <= console.width else 1  # squarer pixels
    spans = {"#": Span((BLOCKS[3] if console.blocks else "#") * stretch), ".": Span(" " * stretch)}
    return [[spans[pixel] for pixel in row] for row in picture]


def _strips(rows: Rows, console: Console, together: int = 1) -> list[str]:
    if not rows:
        return []
    unit = sum(len(span.text) for span in rows[0][:together])
    step, lines = max(1, console.width // unit) * together, list[str]()
    for start in range(0, len(rows[0]), step):
        if start:
            lines.append("")
        lines += ("".join(_painted(row[start : start + step], console)).rstrip() for row in rows)
    return lines


def _painted(spans: Sequence[Span], console: Console) -> Iterator[str]:
    for (ink, paper), run in groupby(spans, key=lambda span: span[1:]):
        text = "".join(span.text for span in run)
        codes = [f"{layer};5;{_xterm(c)}" for layer, c in ((38, ink), (48, paper)) if c]
        yield f"\x1b[{';'.join(codes)}m{text}\x1b[0m" if codes and console.colour else text


def _xterm(colour: Colour) -> int:
    """The nearest of the 216 colours that every colour terminal has."""
    red, green, blue = (0 if part < 48 else max(1, (part - 35) // 40) for part in colour)
    return 16 + 36 * red + 6 * green + blue
