"""Find a drawing of a fold's letters in a program's output, whatever its style.

The "ink" is the character that draws a dot, and the "paper" is the background. Each character is
tried as the ink, on each run of consecutive lines. The ink's positions are then shifted and scaled
to give dots. This one method reads lists, emoji and doubled blocks alike.

Throughout, `picture` is our own, correct picture. `places` holds, for each row, the string indexes
at which dots are printed. A "label" is text such as "Part 2: " before the first row.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile
from math import gcd, inf
from string import digits
from unicodedata import east_asian_width

from csp.base.grid import Cell, Picture, filled
from csp.marking.output import ESCAPE_CODE

Dots = frozenset[Cell]

_USUAL_PAPER = " .,0"  # these count as ink only if that gives exactly the right picture
_DOT_WIDTHS = (1, 2, 3)  # how many characters may make one dot, as "##" does
_MOST_ROWS = 30  # a drawing that is too tall is quoted up to this many rows
_SHORTEST_RULE = 10  # evenly spaced dots; more than a row of two letters has
_LABEL = re.compile(r".*[:=]")  # before a drawing's first row, as in "Part 2: #..#"

_WIDEST = 1000  # lines of this length or more, such as an unfolded sheet's, are blanked
_UPPER, _LOWER, _FULL = "\N{UPPER HALF BLOCK}", "\N{LOWER HALF BLOCK}", "\N{FULL BLOCK}"
_UPPER_HALVES = str.maketrans({_UPPER: _FULL, _LOWER: " "})
_LOWER_HALVES = str.maketrans({_UPPER: " ", _LOWER: _FULL})
_EMOJI_STYLE = "\N{VARIATION SELECTOR-16}"  # it follows some emoji, and takes no room
_FIRST_STAND_IN = 0x100  # colours are replaced by characters from this code point upwards

# The "], [" between two rows of a nested list, but not between short cells such as "[#], [.]".
_BETWEEN_ROWS = re.compile(r"\],? *\[(?![^\[]{0,3}\])")
_TRUE = re.compile(r" ?\b[Tt]rue\b")  # NumPy pads it to the width of "False"
_FALSE = re.compile(r"\b[Ff]alse\b")


@dataclass(frozen=True)
class Drawing:
    """A picture in someone's output: the dots that we read, and its rows as they were printed.

    A drawing that is too tall has more `rows` than our picture, and `dots` may not cover them all.
    """

    dots: Dots
    rows: tuple[str, ...]
    is_as_printed: bool = True  # if not, we have drawn the rows again from the dots


def cropped(dots: Iterable[Cell]) -> Dots:
    """Shift the dots so that the top row and the left column are 0."""
    dots = list(dots)
    top = min((row for row, _ in dots), default=0)
    left = min((col for _, col in dots), default=0)
    return frozenset((row - top, col - left) for row, col in dots)


def find_drawing(text: str, picture: Picture) -> Drawing | None:
    """Find the drawing in a text that is closest to `picture`, by Hamming distance."""
    wanted = cropped(filled(picture))
    nearest, least = None, inf
    for rendering in renderings(text):
        lines = [line for line in rendering if line.strip()]
        line_numbers = [k for k, line in enumerate(rendering) if line.strip()]
        for dot, top, dots in _interpretations(lines, picture):
            ink, bottom, distance = dot[0], top + len(picture), len(dots ^ wanted)
            is_a_drawing = ink not in _USUAL_PAPER and _is_all_drawing(lines[top:bottom], ink)
            if distance and not (is_a_drawing and distance < least):
                continue
            rows = _with_stray_rows(rendering, line_numbers[top:bottom], ink)
            if not distance and len(rows) == len(picture):
                return Drawing(dots, tuple(picture))
            if not distance:  # it is too tall
                dots = _scaled([_places_of(dot, row) for row in rows])
            nearest, least = Drawing(dots, rows), distance
    colourless = ESCAPE_CODE.sub("", text)
    if nearest is None or all(row in colourless for row in nearest.rows):
        return nearest
    # The program never printed these rows (they may be stand-ins for colours), so redraw the dots.
    return Drawing(nearest.dots, _drawn(nearest.dots, len(picture)), is_as_printed=False)


def _with_stray_rows(lines: list[str], found: list[int], ink: str) -> tuple[str, ...]:
    """Give the rows at the indexes `found`, and any rows that spoil them from above or below."""
    rows = [lines[k] for k in found]
    step = min((b - a for a, b in pairwise(found)), default=1)  # rows may have blank lines between
    above = _rows_that_go_on(lines[found[0] :: -step][1:], rows, ink)
    below = _rows_that_go_on(lines[found[-1] :: step][1:], rows, ink)
    if len(above) >= len(rows):  # a whole picture, such as the sheet before the last fold
        above = []
    return (*above[::-1], *rows, *below)


def _rows_that_go_on(lines: list[str], rows: list[str], ink: str) -> list[str]:
    """Give the first lines that are drawn like `rows`, as far as the last of them with a dot."""
    rows = rows[1:] or rows  # the first may have a label
    characters = set("".join(rows))
    if any(map(str.isdigit, characters - {ink})):  # the rows may be numbered
        characters |= set(digits)
    # A short line of letters or digits is text. A line twice as wide is a sheet from a fold before.
    shortest = min(map(len, rows)) if ink.isalnum() else 1
    widths = range(shortest, 2 * max(map(len, rows)))

    def is_a_row(line: str) -> bool:
        return len(line) in widths and set(line) <= characters and not _is_a_rule(line, ink)

    more = list(takewhile(is_a_row, lines[:_MOST_ROWS]))
    while more and ink not in more[-1]:
        more.pop()
    return more


def _is_a_rule(line: str, ink: str) -> bool:
    """Whether a line is a decoration, such as "##########" or "# # # # # # # # # #"."""
    places = _places_of(ink, line)
    return len(places) >= _SHORTEST_RULE and len({b - a for a, b in pairwise(places)}) == 1


def _interpretations(lines: list[str], picture: Picture) -> Iterator[tuple[str, int, Dots]]:
    """Yield (one dot's text, index of the first line, dots) for each way to read a drawing."""
    height = len(picture)
    dot_count = len(filled(picture))
    uses = Counter("".join(lines))
    inks = [char for char in uses if uses[char] >= dot_count / 2]  # a rarer one draws too few dots
    for ink in inks:
        for dot_width in _DOT_WIDTHS:
            dots_by_line = [line.count(ink) // dot_width for line in lines]
            for top in range(len(lines) - height + 1):
                if _could_be_a_drawing(dots_by_line[top : top + height], dot_count):
                    rows = lines[top : top + height]
                    for dots in _dots_of(rows, ink * dot_width, picture):
                        yield ink * dot_width, top, dots


def _could_be_a_drawing(dots_by_line: list[int], dot_count: int) -> bool:
    """Whether the lines have roughly as many dots as our picture, and most lines have a dot."""
    has_about_as_many = dot_count / 2 <= sum(dots_by_line) <= dot_count * 2.5
    return has_about_as_many and dots_by_line.count(0) < len(dots_by_line) / 2


def _is_all_drawing(rows: list[str], ink: str) -> bool:
    """Whether each row without ink looks like paper: it uses only the inked rows' characters."""
    inked_rows = "".join(row for row in rows if ink in row)
    return set("".join(rows)) <= set(inked_rows)


def _dots_of(rows: list[str], dot: str, picture: Picture) -> Iterator[Dots]:
    """Yield each way to read the rows as dots. A label may have pushed the first row right."""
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
    """Whether some ink is left over, as in "###" when a dot is "##". Such rows are not read."""
    return any(dot[0] in row.replace(dot, "") for row in rows)


def _places_of(dot: str, row: str) -> list[int]:
    return [match.start() for match in re.finditer(re.escape(dot), row)]


def _left_and_step(places: list[list[int]]) -> tuple[int, int]:
    """Give the string index of the leftmost dot, and the spacing between columns of dots."""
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
    """Undo a label's shift: move the first row left until its first dot matches the picture's."""
    first, *others = places
    if not first:
        return places
    left, step = _left_and_step(others)
    rightful_place = left + picture[0].find("#") * step
    shift = max(0, first[0] - rightful_place)
    return [[place - shift for place in first], *others]


def _drawn(dots: Dots, height: int) -> tuple[str, ...]:
    width = 1 + max((col for _, col in dots), default=0)
    height = max([height, *(row + 1 for row, _ in dots)])
    rows = []
    for row in range(height):
        rows.append("".join("#" if (row, col) in dots else "." for col in range(width)))
    return tuple(rows)


# A *rendering* has one character for each position on the screen. Output may use half blocks, emoji
# or colours, so a text can have several.


def renderings(text: str) -> Iterator[list[str]]:
    """Yield each rendering of the text as a list of lines."""
    text = _with_lists_as_rows(text).replace(_EMOJI_STYLE, "")
    plain = _lines(ESCAPE_CODE.sub("", text))
    yield plain
    if _UPPER in text or _LOWER in text:
        yield _with_half_blocks_split(plain)
    if not text.isascii():
        yield [_with_wide_characters_padded(line) for line in plain]
    if ESCAPE_CODE.search(text):
        yield _lines(_with_colours_as_characters(text))


def _lines(text: str) -> list[str]:
    return [line if len(line) < _WIDEST else "" for line in text.splitlines()]


def _with_lists_as_rows(text: str) -> str:
    """For example, "[[True, False], [False, True]]" becomes "[[1,0]" above "[0,1]]"."""
    text = _BETWEEN_ROWS.sub("]\n[", text).replace("\\n", "\n")  # as in JSON, or a printed tuple
    text = _TRUE.sub("1", text)
    text = _FALSE.sub("0", text)
    return text.replace(", ", ",")


def _with_half_blocks_split(lines: list[str]) -> list[str]:
    """Split each line into two, since a line of half blocks shows two rows of a picture."""
    rows = []
    for line in lines:
        rows.append(line.translate(_UPPER_HALVES))
        rows.append(line.translate(_LOWER_HALVES))
    return rows


def _with_wide_characters_padded(line: str) -> str:
    """Add a space after each double-width character, such as an emoji, to keep columns aligned."""
    return "".join(f"{char} " if east_asian_width(char) == "W" else char for char in line)


def _with_colours_as_characters(text: str) -> str:
    """Replace each character with a stand-in for its colour, as a picture may use colour alone.

    For example, two white spaces and a black space become something like "AAB".
    """
    stand_ins: dict[str, str] = {}
    colour = ""  # the latest escape code
    replaced = []
    for part in ESCAPE_CODE.split(text):  # escape codes, and the runs of text between them
        if ESCAPE_CODE.fullmatch(part):
            colour = part
        else:
            stand_in = stand_ins.setdefault(colour, chr(_FIRST_STAND_IN + len(stand_ins)))
            replaced.append(re.sub(r"[^\r\n]", stand_in, part))
    return "".join(replaced)
