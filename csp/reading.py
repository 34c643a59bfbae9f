"""Tell the kind of puzzle from a text, set its title aside, and hand it to the right reader."""

import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import TypeAlias

from csp.base.errors import InputError, excerpt
from csp.base.spreadsheet import cells, unquoted
from csp.base.text import FilePath, Text, from_file, from_string
from csp.fold.sheet import Sheet
from csp.jigsaw.puzzle.tiles import Jigsaw

Puzzle: TypeAlias = Jigsaw | Sheet
Reader = Callable[[Text, str | None], Puzzle]  # of a text, and any order of the sides

MOST_TITLE_LINES = 3
_SAMPLE_LINES = 20


_NUMBER, _TETRAVEX = r"[-+]?[0-9]++", r"(?:[0-9]{4}(?![0-9])\s*+@?[\s,;]*+)"
# A line has the first shape that it matches. Of formats with equally many lines, the first wins.
FORMATS = {
    "json": r'"?\{',
    "pieces": rf"{_NUMBER}(?:[\s,;]++{_NUMBER}){{3,4}}$|{_TETRAVEX}(?:{_TETRAVEX}{{2,}})?$",
    "tiles": r"tile\s*[0-9]+\s*:?$|[#.]{3,}$",
    "fold": r"fold\s+along\b|[-+]?[0-9]++[\s,;]++[-+]?[0-9]+$",
    "link": r"\S*board_(?:w|h|edges)=",
}
_SHAPES = re.compile("|".join(f"(?P<{k}>{shape})" for k, shape in FORMATS.items()), re.IGNORECASE)
_NEAR_MISS = (
    r"(?i)^tile\s*\S*[0-9]\S*\s*:?$"  # a header with a slip in its id
    r"|^[-+]?[0-9]++(\s*[,;]|\s+[0-9])|[0-9][,;][0-9]+$"  # a dot or piece with words in it
)


def from_file_or_link(name: FilePath) -> Text:
    is_link = isinstance(name, str) and "board_edges" in name and not os.path.exists(name)
    return from_string(str(name), "<link>") if is_link else from_file(name)


def read_puzzle(text: Text, sides: str | None = None) -> Puzzle:
    kind = _kind(text)
    if kind != "json":
        text = unquoted(text)
    reader, belongs = _reader(kind, text)
    text, warnings = _without_title(text, belongs)
    puzzle = reader(text, sides)
    if sides is not None and puzzle.kind != "pieces":
        warnings.append("--sides is for piece files, and has no effect here")
    return replace(puzzle, warnings=(*warnings, *puzzle.warnings)) if warnings else puzzle


def _reader(kind: str, text: Text) -> tuple[Reader, Callable[[str], bool] | None]:
    """Only it is imported. A piece list also has a test of which lines are its own."""
    if kind == "fold":
        from csp.fold.reader import read_sheet

        return (lambda text, _: read_sheet(text)), None
    if kind == "tiles":
        from csp.jigsaw.formats.tiles import read_tiles

        return read_tiles, None
    from csp.jigsaw.formats import links, pieces

    if kind == "pieces":
        return pieces.read_list, pieces.belongs_test(text)
    return links.read_link if kind == "link" else pieces.read_json_pieces, None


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
    others = (line[:1000] for _, line in text.numbered() if not _is_comment(line))
    sample = unquoted(Text(None, list(islice(others, _SAMPLE_LINES)))).lines
    shapes = [shape and shape.lastgroup for shape in map(_SHAPES.match, sample)]
    votes = Counter(filter(None, shapes))
    if "json" in votes:
        return "json"
    # Words are only a piece list where there are more lines of them than a title has.
    unknown = (line for line, shape in zip(sample, shapes, strict=True) if not shape)
    in_words = sum(4 <= len(cells(line)) <= 8 for line in unknown)
    if in_words > MOST_TITLE_LINES or (in_words > 1 and "tiles" not in votes and votes["fold"] < 2):
        votes["pieces"] += in_words
    if votes["fold"] and _is_tetravex_two_wide(text):
        return "pieces"
    kind = max(FORMATS, key=lambda kind: votes[kind])
    if votes[kind]:
        return kind
    number, line = text.first()
    if not line:
        raise InputError("is empty", text.name, 1)
    raise text.error(number, "not a puzzle: expected 'Tile 1951:', a dot like '6,10', or pieces")


def _is_tetravex_two_wide(text: Text) -> bool:
    """Its lines look like dots, but there is no fold."""
    return all(re.fullmatch(f"{_TETRAVEX}{{2}}", line) for _, line in text.numbered())


def _is_comment(line: str) -> bool:
    return line[:2].lower() in ("c", "c ", "c\t")


def _without_title(text: Text, belongs: Callable[[str], bool] | None) -> tuple[Text, list[str]]:
    """Blank the title. A piece list has `c` comments too, and a test of which lines are its own."""
    lines = text.lines
    if belongs:
        lines = ["" if _is_comment(x.strip()) and not belongs(x.strip()) else x for x in lines]
    warnings: list[str] = []
    for number, line in islice(Text(text.name, lines).numbered(), MOST_TITLE_LINES):
        if not _is_title(line[:1000]) or (belongs and belongs(line)):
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
