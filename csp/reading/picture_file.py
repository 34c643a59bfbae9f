"""Read a joined picture out of all that a player's program printed.

Its rows are `#` and `.`, with `O` for a monster's `#`. There may be gaps between its tiles, and
other lines around it, among them other pictures.
"""

import re
from collections import Counter
from typing import Any, NamedTuple

from csp.base.errors import plural
from csp.base.text import Text, as_text
from csp.jigsaw.tiles import Jigsaw
from csp.reading.layout_file import has_grid_with_poses

_PIXELS = frozenset("#.O")
_NOT_PIXELS = re.compile(
    r"""
    \x1b \[ [0-9;]* m               # a terminal's colour
    | ^ (?: [^#]* [:=] | \s* \d+\b )  # a label or a number in front of a row
    | [\s|,'"\[\]()]                # a gap, or the punctuation of a printed list
    """,
    re.VERBOSE,
)


class Printed(NamedTuple):
    """A picture as it was printed, less its gaps. Its rows may differ in length."""

    rows: list[str]
    lines: list[int]  # the number of each row's line
    warnings: tuple[str, ...] = ()

    @property
    def area(self) -> int:
        return sum(len(row) for row in self.rows)


def as_picture(source: Any, puzzle: Jigsaw) -> Printed | None:
    """Give the picture in a text or in some rows, or None if that is not what they hold."""
    if not puzzle.has_pixels:
        return None
    if isinstance(source, Text):
        _, first_line = source.first()
        is_a_layout = first_line.startswith(('{"', "[[{")) or has_grid_with_poses(source)
        return None if is_a_layout else read_picture(source, puzzle)
    if _is_rows_of_text(source):
        return read_picture(as_text("\n".join(map("".join, source)), "<picture>"), puzzle)
    return None


def _is_rows_of_text(source: Any) -> bool:
    try:
        return all(isinstance(pixel, str) for row in source for pixel in row)
    except TypeError:
        return False


def read_picture(text: Text, puzzle: Jigsaw) -> Printed | None:
    """Give the last picture that is more than a scrap, since that is the one which is hunted in."""
    bare = {number: _NOT_PIXELS.sub("", line) for number, line in enumerate(text.lines, 1)}
    pictures = [each for each in _pictures(bare, puzzle) if "#" in "".join(each.rows)]
    if not pictures:
        return None
    largest = max(each.area for each in pictures)
    least = min(largest, len(puzzle.tiles) * (puzzle.tile_width - 2) ** 2) / 2
    large = [each for each in pictures if each.area > least]
    picture = large[-1]
    _check_characters(picture, bare, text)
    if len(large) > 1:
        warning = f"there are {plural(len(large), 'picture')}, and we took the last"
        return picture._replace(warnings=(f"{text.name}:{picture.lines[0]}: {warning}",))
    return picture


def _pictures(bare: dict[int, str], puzzle: Jigsaw) -> list[Printed]:
    """Join the paragraphs that are rows of tiles with gaps between them. Any other stands alone."""
    whole_areas = [len(puzzle.tiles) * (puzzle.tile_width - cut) ** 2 for cut in (0, 2)]
    pictures: list[Printed] = []
    is_open = False  # whether the last picture may go on after a gap
    for paragraph in _paragraphs(bare):
        is_a_band = len(paragraph.rows) <= puzzle.tile_width
        if is_open and is_a_band and len(paragraph.rows[0]) == len(pictures[-1].rows[0]):
            pictures[-1].rows.extend(paragraph.rows)
            pictures[-1].lines.extend(paragraph.lines)
        else:
            pictures.append(paragraph)
        height, width = len(pictures[-1].rows), len(pictures[-1].rows[0])
        is_open = is_a_band and not (height == width and height * width in whole_areas)
    return [each for each in pictures if len(each.rows) > 1 or puzzle.tile_width == 3]


def _paragraphs(bare: dict[int, str]) -> list[Printed]:
    """Each run of lines that hold only pixels, less any rule such as `#####` around it."""
    runs: list[list[int]] = []
    for number, row in bare.items():
        if row and _PIXELS.issuperset(row):
            if not runs or runs[-1][-1] != number - 1:
                runs.append([])
            runs[-1].append(number)

    paragraphs = []
    for run in runs:
        [(usual_width, _)] = Counter(len(bare[number]) for number in run).most_common(1)
        rules = {n for n in run if len(set(bare[n])) == 1 and len(bare[n]) != usual_width}
        has_water = any("." in bare[number] for number in run)
        lines = [number for number in run if number not in rules or not has_water]
        paragraphs.append(Printed([bare[number] for number in lines], lines))
    return paragraphs


def _check_characters(picture: Printed, bare: dict[int, str], text: Text) -> None:
    """Refuse a picture in other characters, since its rows would seem lost or cut short."""
    width = len(picture.rows[0])
    for number, row in bare.items():
        strays = [char for char in row if char not in _PIXELS]
        is_mostly_pixels = "#" in row and 2 * len(strays) < len(row)
        if len(row) == width and strays and is_mostly_pixels:
            cause = f"stray character '{strays[0]}'; a picture has only #, . and O for a monster"
            raise text.error(number, cause)
    is_ragged = len({len(row) for row in picture.rows}) > 1
    if is_ragged and not any("." in row for row in picture.rows):
        raise text.error(picture.lines[0], "a picture needs a . for water, since a space is a gap")
