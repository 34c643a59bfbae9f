"""Read a joined picture out of all that a player's program printed.

Its rows are `#` and `.`, with `O` for a monster's `#`. There may be gaps between its tiles, and
other lines around it, among them other pictures.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from csp.base.errors import InputError, plural
from csp.base.text import Text, as_text
from csp.jigsaw.tiles import Jigsaw
from csp.reading.layout_file import has_grid_with_poses

_PIXELS = frozenset("#.O")
# A terminal's colour, a gap, or the punctuation of a printed list.
_GAP = re.compile(r"""\x1b\[[0-9;]*m|[\s|,'"\[\]()]""")
_LABEL = re.compile(r"^(?:[^#]*[:=]|\s*\d+\b)")  # or a number, in front of a row
_NEXT_ROW_OF_A_LIST = re.compile(r"""\], *\[|(?<=[#.O]{2})['"], *['"]""")
_ABRIDGED_ARRAY = re.compile(r"\[\[(?:'?[#.01]'?,? ){3}\.\.\.")  # as in [['#' '.' '#' ...
_TILE_HEADING = re.compile(r"\s*Tile \d")
_LEAST_WIDTH = 16  # of a row that is taken for a picture in other characters: two real tiles


class Row(NamedTuple):
    """A line without its label and its gaps. In a picture, that leaves only pixels."""

    pixels: str
    line: int


class Printed(NamedTuple):
    """A picture as it was printed. Its rows may differ in length."""

    rows: list[str]
    warnings: tuple[str, ...] = ()


def as_picture(source: Any, puzzle: Jigsaw) -> Printed | None:
    """Give the picture in a text or in some rows, or None if that is not what they hold."""
    if not puzzle.has_pixels:
        return None
    if isinstance(source, Text):
        _, first_line = source.first()
        is_a_layout = first_line.startswith(('{"', "[[{")) or has_grid_with_poses(source)
        return None if is_a_layout else _read_picture(source, puzzle)
    try:
        lines = ["".join(map(_as_character, row)) for row in source]
    except TypeError:  # these are no rows of pixels
        return None
    return _read_picture(as_text("\n".join(lines), "<picture>"), puzzle)


def _as_character(pixel: Any) -> str:
    """Raises `TypeError` for what a layout may hold. A 0 or a 1 passes, to be refused by name."""
    if isinstance(pixel, str):
        return pixel
    if getattr(pixel, "ndim", 0) == 0 and pixel in (0, 1):
        return str(int(pixel))
    raise TypeError


def _read_picture(text: Text, puzzle: Jigsaw) -> Printed | None:
    """Give the last picture that is more than a scrap, since that is the one which is hunted in."""
    _refuse_what_numpy_abridged(text)
    rows = [
        Row(_GAP.sub("", _LABEL.sub("", part)), number)
        for number, line in enumerate(text.lines, 1)
        for part in _NEXT_ROW_OF_A_LIST.split(line)
    ]
    pictures = [each for each in _pictures(rows, puzzle) if any("#" in row.pixels for row in each)]
    if not pictures:
        _refuse_other_characters(text, puzzle)
        return None
    right_area = len(puzzle.tiles) * (puzzle.tile_width - 2) ** 2
    least = min(max(map(_area, pictures)), right_area) / 2
    large = [each for each in pictures if _area(each) > least]
    picture = large[-1]
    _check_characters(picture, rows, text)
    follows_a_heading = _TILE_HEADING.match(text.line(picture[0].line - 1))
    if follows_a_heading and len(picture[0].pixels) <= puzzle.tile_width:
        raise InputError("holds the tiles one by one, and not their joined picture", text.name)

    warnings = []
    if len(large) > 1:
        warning = f"there are {plural(len(large), 'picture')}, and we took the last"
        warnings.append(f"{text.name}:{picture[0].line}: {warning}")
    return Printed([row.pixels for row in picture], tuple(warnings))


def _area(rows: list[Row]) -> int:
    return sum(len(row.pixels) for row in rows)


def _pictures(rows: list[Row], puzzle: Jigsaw) -> list[list[Row]]:
    """Join the paragraphs that are rows of tiles with gaps between them, and split whole ones."""
    whole_areas = [len(puzzle.tiles) * (puzzle.tile_width - cut) ** 2 for cut in (0, 2)]
    pictures: list[list[Row]] = []
    may_go_on = False  # whether the last picture may go on after a gap
    for paragraph in _paragraphs(rows):
        width = len(paragraph[0].pixels)
        is_a_band = len(paragraph) <= puzzle.tile_width
        if may_go_on and is_a_band and width == len(pictures[-1][0].pixels):
            pictures[-1] += paragraph
        elif width**2 in whole_areas and len(paragraph) % width == 0:
            pictures += [paragraph[top : top + width] for top in range(0, len(paragraph), width)]
        else:
            pictures.append(paragraph)
        may_go_on = is_a_band and not (len(pictures[-1]) == width and width**2 in whole_areas)
    return [each for each in pictures if len(each) > 1 or puzzle.tile_width == 3]


def _is_pixels(row: Row) -> bool:
    return bool(row.pixels) and _PIXELS.issuperset(row.pixels)


def _paragraphs(rows: list[Row]) -> Iterator[list[Row]]:
    """Each run of rows that hold only pixels, less any rule such as `#####` around it."""
    for are_pixels, group in groupby(rows, key=_is_pixels):
        if not are_pixels:
            continue
        run = list(group)
        [(usual_width, _)] = Counter(len(row.pixels) for row in run).most_common(1)
        has_water = any("." in row.pixels for row in run)
        rules = {x for x in run if len(set(x.pixels)) == 1 and len(x.pixels) != usual_width}
        yield [row for row in run if row not in rules] if has_water else run


# A picture in another form is refused, since its rows would seem lost or cut short.


def _check_characters(picture: list[Row], rows: list[Row], text: Text) -> None:
    for pixels, line in rows:
        strays = [char for char in pixels if char not in _PIXELS]
        is_mostly_pixels = "#" in pixels and 2 * len(strays) < len(pixels)
        if strays and is_mostly_pixels and len(pixels) == len(picture[0].pixels):
            cause = f"stray character '{strays[0]}'; a picture has only #, . and O for a monster"
            raise text.error(line, cause)
    is_ragged = len({len(row.pixels) for row in picture}) > 1
    if is_ragged and not any("." in row.pixels for row in picture):
        raise text.error(picture[0].line, "a picture needs a . for water, since a space is a gap")


def _refuse_other_characters(text: Text, puzzle: Jigsaw) -> None:
    for number, line in text.numbered():
        pixels = _GAP.sub("", line)
        characters = sorted(set(pixels))
        words = set(re.findall(r"\d{1,100}", line))
        is_ids = len(words) > 2 and all(int(word) in puzzle.by_id for word in words)
        is_two_tone = len(characters) == 2 and "." not in characters  # dots may be empty cells
        if len(pixels) >= _LEAST_WIDTH and is_two_tone and not is_ids:
            one, other = characters
            raise text.error(number, f"print a picture in # and ., not in {one} and {other}")


def _refuse_what_numpy_abridged(text: Text) -> None:
    for number, line in text.numbered():
        if _ABRIDGED_ARRAY.search(line):
            cause = "NumPy has left most of this array out; print each row as a string of # and ."
            raise text.error(number, cause)
