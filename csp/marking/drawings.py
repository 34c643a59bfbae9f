"""Find a drawing in what someone printed, in whatever style.

Each character is tried as the ink. On some lines in a row, its positions are then the dots, under
one scale and offset. That reads lists, emoji and doubled blocks, with no code for any of them.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import gcd

from csp.base.grid import Cell, Picture, filled
from csp.marking.output import ESCAPE_CODE
from csp.marking.renderings import renderings

Dots = frozenset[Cell]

_USUAL_PAPER = " .,0"  # such a character is taken for the ink only if that gives the right picture
_DOT_WIDTHS = (1, 2, 3)  # how many characters may make one dot, as "##" does
_MOST_ROWS = 30  # that are kept of a drawing that is too tall
_LABEL = re.compile(r".*[:=]")  # before a drawing's first row, as in "Part 2: #..#"


@dataclass(frozen=True)
class Drawing:
    """A picture in someone's output: the dots that we read, and its rows as they were printed.

    The dots are as tall as our picture. If the drawing is taller, it has more rows than that.
    """

    dots: Dots
    rows: tuple[str, ...]


def cropped(dots: Iterable[Cell]) -> Dots:
    """The dots, moved so that the top row and the left column are 0."""
    dots = list(dots)
    top = min((row for row, _ in dots), default=0)
    left = min((col for _, col in dots), default=0)
    return frozenset((row - top, col - left) for row, col in dots)


def find_drawing(text: str, picture: Picture) -> Drawing | None:
    """Of all that may be a drawing in a text, the most like a picture."""
    wanted = cropped(filled(picture))
    wrong = []
    for lines in renderings(text):
        for ink, top, dots in _readings(lines, picture):
            if dots == wanted:
                return Drawing(dots, tuple(picture))
            if ink not in _USUAL_PAPER and _is_all_drawing(lines[top : top + len(picture)], ink):
                wrong.append(Drawing(dots, _whole_block(lines, top, len(picture))))
    if not wrong:
        return None
    nearest = min(wrong, key=lambda drawing: len(drawing.dots ^ wanted))
    colourless = ESCAPE_CODE.sub("", text)
    if all(row in colourless for row in nearest.rows):
        return nearest
    # The rows are a rendering's own, such as stand-ins for colours, so draw what they show.
    return Drawing(nearest.dots, _drawn(nearest.dots, len(picture)))


def _readings(lines: list[str], picture: Picture) -> Iterator[tuple[str, int, Dots]]:
    """Each way to read some lines as a drawing: its ink, its first line's index and its dots."""
    height = len(picture)
    dot_count = len(filled(picture))
    uses = Counter("".join(lines))
    inks = [char for char in uses if 2 * uses[char] >= dot_count]
    for ink in inks:
        for dot_width in _DOT_WIDTHS:
            dots_by_line = [line.count(ink) // dot_width for line in lines]
            for top in range(len(lines) - height + 1):
                if _could_be_a_drawing(dots_by_line[top : top + height], dot_count):
                    rows = lines[top : top + height]
                    for dots in _dots_of(rows, ink * dot_width, picture):
                        yield ink, top, dots


def _could_be_a_drawing(dots_by_line: list[int], dot_count: int) -> bool:
    """Whether the lines have roughly as many dots as our picture, and most of them have some."""
    has_about_as_many = dot_count / 2 <= sum(dots_by_line) <= dot_count * 2.5
    return has_about_as_many and dots_by_line.count(0) < len(dots_by_line) / 2


def _is_all_drawing(rows: list[str], ink: str) -> bool:
    """Whether each row has ink, or else only the paper of the others, and is no line of text."""
    inked_rows = "".join(row for row in rows if ink in row)
    return set("".join(rows)) <= set(inked_rows)


def _dots_of(rows: list[str], dot: str, picture: Picture) -> Iterator[Dots]:
    """The dots of some rows. A label may have pushed the first row to the right of the others."""
    first, *others = rows
    without_label = _LABEL.sub(lambda label: " " * len(label[0]), first)
    for first_row in dict.fromkeys([first, without_label]):
        if _has_part_of_a_dot([first_row, *others], dot):
            continue
        places = [_places_of(dot, row) for row in [first_row, *others]]
        yield _scaled(places)
        if _may_have_a_label(first, others):
            yield _scaled(_with_first_row_moved_back(places, picture))


def _may_have_a_label(first: str, others: list[str]) -> bool:
    widths = [len(row) for row in [first, *others]]
    sticks_out = len(first) == max(widths) > min(widths)
    has_other_characters = not set(first) <= set("".join(others))
    return sticks_out or has_other_characters


def _has_part_of_a_dot(rows: list[str], dot: str) -> bool:
    """Such as "###" when a dot is "##". A reading that dropped the odd one would be untrue."""
    return any(dot[0] in row.replace(dot, "") for row in rows)


def _places_of(dot: str, row: str) -> list[int]:
    return [match.start() for match in re.finditer(re.escape(dot), row)]


def _left_and_step(places: list[list[int]]) -> tuple[int, int]:
    """Where the first column of dots is printed, and how far apart the columns are."""
    columns = {place for row in places for place in row}
    left = min(columns, default=0)
    distances = [column - left for column in columns]
    return left, gcd(*distances) or 1


def _scaled(places: list[list[int]]) -> Dots:
    left, step = _left_and_step(places)
    dots = []
    for row, row_places in enumerate(places):
        dots += [(row, (place - left) // step) for place in row_places]
    return cropped(dots)


def _with_first_row_moved_back(places: list[list[int]], picture: Picture) -> list[list[int]]:
    """Move it to the left, until its first dot is where the picture has it."""
    first, *others = places
    if not first:
        return places
    left, step = _left_and_step(others)
    rightful_place = left + picture[0].find("#") * step
    shift = max(0, first[0] - rightful_place)
    return [[place - shift for place in first], *others]


def _whole_block(lines: list[str], top: int, height: int) -> tuple[str, ...]:
    """Some lines, with those around them that are of the same width and characters."""
    bottom = top + height
    width = len(lines[bottom - 1])
    characters = set(lines[bottom - 1] + lines[bottom - 2])

    def belongs(k: int) -> bool:
        return 0 <= k < len(lines) and len(lines[k]) == width and set(lines[k]) <= characters

    while bottom - top < _MOST_ROWS and belongs(top - 1):
        top -= 1
    while bottom - top < _MOST_ROWS and belongs(bottom):
        bottom += 1
    return tuple(lines[top:bottom])


def _drawn(dots: Dots, height: int) -> tuple[str, ...]:
    width = 1 + max((col for _, col in dots), default=0)
    rows = []
    for row in range(height):
        rows.append("".join("#" if (row, col) in dots else "." for col in range(width)))
    return tuple(rows)
