"""Read a joined picture out of all that a player's program printed.

Its rows are `#` and `.`, with `O` for a monster's `#`. There may be gaps between its tiles, and
other lines around it, among them other pictures. We refuse it if a line next to it could be one of
its rows, since a verdict would then be about our reading.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from csp.base.errors import InputError, excerpt, plural
from csp.base.text import Text, as_text
from csp.jigsaw.tiles import Jigsaw
from csp.reading.layout_file import has_grid_with_poses

_PIXELS = frozenset("#.O")
# A terminal's escape code, a gap, or the punctuation of a printed list.
_GAP = re.compile(r"""\x1b\[[0-9;?]*[A-Za-z]|[\s|,'"\[\]()]""")
_LABEL = re.compile(r"^(?:[^#]*[:=]|\s*\d+\b)")  # or a number, in front of a row
_NEXT_ROW_OF_A_LIST = re.compile(r"""\], *\[|(?<=[#.O]{2})['"], *['"]""")
_ABRIDGED_ARRAY = re.compile(r"\[\[(?:'?[#.01]'?,? ){3}\.\.\.")  # as in [['#' '.' '#' ...
_TILE_HEADING = re.compile(r"\s*Tile \d")
_LEAST_WIDTH = 16  # of a row that is taken for a picture in other characters: two real tiles
_ADVICE = "print the picture on lines of its own, in #, . and O for a monster"


class Line(NamedTuple):
    """A line without its label and its gaps. In a picture, that leaves only pixels."""

    pixels: str
    number: int


Paragraph = list[Line]


class Printed(NamedTuple):
    """A picture as it was printed."""

    rows: list[str]
    warnings: tuple[str, ...] = ()
    doubt: InputError | None = None  # if its size is wrong, we may have misread it in this way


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
    whole_areas = [len(puzzle.tiles) * (puzzle.tile_width - cut) ** 2 for cut in (2, 0)]
    lines = list(_lines(text, whole_areas[0]))
    pictures = _pictures(lines, text, puzzle.tile_width)
    if not pictures:
        _refuse_other_characters(text, puzzle)
        return None
    least = min(max(map(_area, pictures)), whole_areas[0]) / 2
    large = [each for each in pictures if _area(each) > least]
    picture = large[-1]
    first = picture[0]
    _refuse_a_later_picture(text, picture[-1].number, least)
    if _TILE_HEADING.match(text.line(first.number - 1)) and len(first.pixels) <= puzzle.tile_width:
        raise InputError("holds the tiles one by one, and not their joined picture", text.name)

    whole = [each for each in large if _area(each) in (*whole_areas, _area(picture))]
    _check_widths(picture, text)
    _check_neighbours(picture, {line.number for each in whole for line in each}, lines, text)
    warning = f"{text.name}:{first.number}: there are {len(large)} pictures, and we took the last"
    doubts = (
        text.error(line.number, f"{doubt}; {_ADVICE}")
        for line, doubt in _doubts(picture, lines, whole_areas)
    )
    return Printed([x.pixels for x in picture], (warning,) * (len(large) > 1), next(doubts, None))


def _area(picture: Paragraph) -> int:
    return sum(len(line.pixels) for line in picture)


def _lines(text: Text, right_area: int) -> Iterator[Line]:
    for number, line in enumerate(text.lines, 1):
        holds_a_picture = sum(map(line.count, _PIXELS)) > right_area / 2
        for part in _NEXT_ROW_OF_A_LIST.split(line) if holds_a_picture else [line]:
            yield Line(_GAP.sub("", _LABEL.sub("", part)), number)


def _pictures(lines: list[Line], text: Text, tile_width: int) -> list[Paragraph]:
    """Each paragraph is a picture, but rows of tiles with gaps between them make one."""
    pictures: list[Paragraph] = []
    last: Paragraph = []
    for paragraph in _paragraphs(lines):
        is_a_band = len(last) == len(paragraph) <= tile_width and _area(last) == _area(paragraph)
        if is_a_band and all(_is_a_gap(text.line(k)) for k in _between(last, paragraph)):
            pictures[-1] = pictures[-1] + paragraph
        else:
            pictures.append(paragraph)
        last = paragraph
    pictures = [each for each in pictures if len(each) > 1 or tile_width == 3]
    return [each for each in pictures if any("#" in line.pixels for line in each)]


def _between(upper: Paragraph, lower: Paragraph) -> range:
    return range(upper[-1].number + 1, lower[0].number)


def _is_a_gap(line: str) -> bool:
    """Whether it is blank, or is a rule such as `---+---` or `#####`."""
    characters = set(_GAP.sub("", line))
    return not any(map(str.isalnum, characters)) and len(characters & _PIXELS) < 2


def _is_pixels(line: Line) -> bool:
    return bool(line.pixels) and _PIXELS.issuperset(line.pixels)


def _is_plain(line: Line) -> bool:
    return len(set(line.pixels)) == 1


def _paragraphs(lines: list[Line]) -> Iterator[Paragraph]:
    """Each run of lines that hold only pixels. A rule of another width ends a run."""
    for run in _runs(lines, _is_pixels):
        [(width, _)] = Counter(len(line.pixels) for line in run).most_common(1)
        has_water = any("." in line.pixels for line in run)
        rules = {
            line for line in run if has_water and _is_plain(line) and len(line.pixels) != width
        }
        yield from _runs(run, set(run).difference(rules).__contains__)


def _runs(lines: list[Line], belongs: Callable[[Line], bool]) -> list[Paragraph]:
    return [list(run) for is_wanted, run in groupby(lines, key=belongs) if is_wanted]


# A picture is refused if its rows cannot be told from other text, or are in another form.


def _check_widths(picture: Paragraph, text: Text) -> None:
    for above, line in pairwise(picture):
        if len(line.pixels) == len(above.pixels):
            continue
        if not any("." in each.pixels for each in picture):
            raise text.error(line.number, "a picture needs a . for water, since a space is a gap")
        widths = (
            f"has {plural(len(line.pixels), 'pixel')}, and the row above has {len(above.pixels)}"
        )
        raise text.error(line.number, f"{widths}; {_ADVICE}, with one line for each row")


def _check_neighbours(
    picture: Paragraph, in_pictures: set[int], lines: list[Line], text: Text
) -> None:
    """Look at the nearest line on each side. Beyond a gap, it must be like the picture to count."""
    top, bottom, width = picture[0].number, picture[-1].number, len(picture[0].pixels)
    has_gaps = bottom - top >= len(picture)
    above = [line for line in reversed(lines) if line.number < top]
    below = [line for line in lines if line.number > bottom]
    for side in (above, below):
        line = next((x for x in side if not _is_a_gap(text.line(x.number))), None)
        if line is None or line.number in in_pictures:
            continue
        printed = _GAP.sub("", text.line(line.number))
        pixels = "".join(filter(_PIXELS.__contains__, printed))
        is_like_a_row = 2 * len(pixels) >= width and {"#", "."} <= set(pixels)
        could_be_a_row = is_like_a_row or _is_pixels(line) or "." * width in printed
        if could_be_a_row and (line is side[0] or has_gaps or len(pixels) == width):
            strays = "".join(char for char in line.pixels if char not in _PIXELS)
            what = f"with the stray {excerpt(strays)}, " if strays else ""
            raise text.error(line.number, f"{what}this line may be a row of the picture; {_ADVICE}")


def _doubts(
    picture: Paragraph, lines: list[Line], whole_areas: list[int]
) -> Iterator[tuple[Line, str]]:
    """The ways in which a picture of the wrong size may be a right one, misread."""
    width = len(picture[0].pixels)
    is_square = len(picture) == width
    for line in filter(_is_plain, picture):
        if "#" in line.pixels or (line in (picture[0], picture[-1]) and not is_square):
            yield line, "this line may be a rule or a row of the picture"
    if not is_square and any(_area(picture) % area == 0 for area in whole_areas):
        yield picture[0], "these rows may be wrapped, be several pictures, or need another --size"
    for line in sorted(set(lines) - set(picture), key=lambda line: line.number):
        if _is_pixels(line) and len(line.pixels) == width and not _is_plain(line):
            yield line, "this line may be a row of the picture"


def _refuse_a_later_picture(text: Text, after: int, least_area: float) -> None:
    """The last picture is the one that counts, even if it is in characters that we cannot read."""

    def is_drawn(line: Line) -> bool:
        return len(line.pixels) >= _LEAST_WIDTH and len(set(line.pixels)) <= len(_PIXELS)

    later = [Line(_GAP.sub("", line), number) for number, line in text.numbered(after=after)]
    for run in _runs(later, is_drawn):
        foreign = [line for line in run if not _is_pixels(line) and not _is_plain(line)]
        if _area(foreign) > least_area:
            cause = f"the last picture is in other characters; {_ADVICE}"
            raise text.error(foreign[0].number, cause)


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
