"""Tell the kind of puzzle from a text, set its title aside, and hand it to the right reader."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from csp.base.errors import InputError, excerpt
from csp.base.lazy import load
from csp.base.text import Text

if TYPE_CHECKING:
    from csp.fold.sheet import Sheet
    from csp.jigsaw.puzzle.tiles import Jigsaw

Puzzle: TypeAlias = "Jigsaw | Sheet"

MOST_TITLE_LINES = 3
_SAMPLE_LINES = 20


class Format(NamedTuple):
    shape: str  # a regular expression for one of its lines
    reader: str  # a function of the text and of any `--sides`


_TILES = "csp.jigsaw.formats"
# Of formats with equally many lines in a file, the first is taken.
FORMATS = {
    "json": Format(r"\{", f"{_TILES}.pieces:read_xcsp"),
    "pieces": Format(
        r"[0-9]++(?:[\s,;]++[0-9]++){3}$|[0-9]{4}\s*@?$", f"{_TILES}.pieces:read_list"
    ),
    "tiles": Format(r"tile\s*[0-9]+\s*:?$|[#.]{3,}$", f"{_TILES}.tiles:read_tiles"),
    "fold": Format(
        r"fold\s+along\b|[-+]?[0-9]++[\s,;]++[-+]?[0-9]+$", "csp.fold.reader:read_sheet"
    ),
    "link": Format(r"\S*board_(?:w|h|edges)=", f"{_TILES}.pieces:read_link"),
}
_SHAPES = re.compile("|".join(f"(?P<{k}>{f.shape})" for k, f in FORMATS.items()), re.IGNORECASE)
_NEAR_MISS = (
    r"(?i)^tile\s*\S*[0-9]\S*\s*:?$"  # a header with a slip in its id
    r"|^[-+]?[0-9]++(\s*[,;]|\s+[0-9])|[0-9][,;][0-9]+$"  # a dot or piece with words in it
)


def read_puzzle(text: Text, sides: str | None = None) -> Puzzle:
    kind = _kind(text)
    text, warnings = without_title(text, comments=kind == "pieces")
    puzzle: Puzzle = load(FORMATS[kind].reader)(text, sides)
    if sides is not None and puzzle.kind != "pieces":
        warnings.append("--sides is for piece files, and has no effect here")
    return replace(puzzle, warnings=tuple(warnings)) if warnings else puzzle


def as_puzzle(puzzle: Puzzle) -> Puzzle:
    if not hasattr(puzzle, "kind"):
        given = excerpt(str(puzzle))
        raise InputError(f"{given} is no puzzle; get one from csp.read(path) or csp.parse(text)")
    return puzzle


def as_jigsaw(given: Puzzle, verb: str) -> Jigsaw:
    puzzle = as_puzzle(given)
    if puzzle.kind == "fold":
        raise InputError(f"a fold has no tiles, so there is nothing to {verb}", puzzle.name)
    return puzzle


def _kind(text: Text) -> str:
    """The shape that most of the first lines have, so that one mistyped line cannot mislead."""
    lines = (line for _, line in text.numbered() if not is_comment(line))
    shapes = [_SHAPES.match(line[:1000]) for line in islice(lines, _SAMPLE_LINES)]
    votes = Counter(shape.lastgroup for shape in shapes if shape)
    votes["pieces"] += sum(
        bool(re.fullmatch(r"\w+(?:[\s,;]+\w+){3}", line[:1000]))
        for _, line in islice(text.numbered(), MOST_TITLE_LINES, _SAMPLE_LINES)
    )
    if "json" in votes:
        return "json"
    kind = max(FORMATS, key=lambda kind: votes[kind])
    if votes[kind]:
        return kind
    number, line = text.first()
    if not line:
        raise InputError("is empty", text.name, 1)
    raise text.error(number, "not a puzzle: expected 'Tile 1951:', a dot like '6,10', or pieces")


def is_comment(line: str) -> bool:
    return line[:2].lower() in ("c", "c ", "c\t")


def without_title(text: Text, comments: bool = False) -> tuple[Text, list[str]]:
    """Blank the title, and any `c` comments of a format that has them."""
    lines = text.lines
    if comments:
        lines = ["" if is_comment(line.strip()) else line for line in lines]
    warnings: list[str] = []
    for number, line in islice(Text(text.name, lines).numbered(), MOST_TITLE_LINES):
        if not _is_title(line[:1000]):
            break
        warnings.append(text.warning(number, "skipped as a title"))
        lines = [*lines[: number - 1], "", *lines[number:]]
    return Text(text.name, lines), warnings


def _is_title(line: str) -> bool:
    """Words, or an underline; never what may be a mistyped dot, piece, header or row."""
    if _SHAPES.match(line) or re.search(_NEAR_MISS, line):
        return False
    if 2 * sum(map(line.count, "#.")) > len(line) and " " not in line:
        return False
    digits = sum(char.isdigit() for char in line)
    if not digits:
        return any(char.isalpha() for char in line) or not line.strip("=-_*")
    words = re.split(r"[\s,;]+", line)
    is_pair = len(words) == 2 and (line[0].isdigit() or "," in line or ";" in line)
    is_piece = len(words) == 4 and sum(word.isdigit() for word in words) == 3
    return not (is_pair or is_piece) and re.search(r"[^\W\d_]{3}", line) is not None
