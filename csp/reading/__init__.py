"""Read a user's files. Here a puzzle's format is detected, and that format's reader is called.

Each `..._file.py` reads one sort of file, and `extras/pieces/` reads coloured pieces. A reader
takes a `Text`, and raises an `InputError` that names the line of any fault.
"""

import os
from dataclasses import replace
from typing import TypeAlias

from csp.base.errors import InputError, excerpt
from csp.base.spreadsheet import unquoted
from csp.base.text import FilePath, Text, from_file, from_string
from csp.extras.pieces.comments import Vocabulary, without_c_comments, without_hash_comments
from csp.extras.pieces.links import read_link
from csp.extras.pieces.lists import read_json_pieces, read_list
from csp.fold.sheet import Sheet
from csp.jigsaw.tiles import Jigsaw
from csp.reading.detection import Format, format_of
from csp.reading.fold_file import read_sheet
from csp.reading.tile_file import read_tiles
from csp.reading.titles import without_title

Puzzle: TypeAlias = Jigsaw | Sheet


def from_file_or_link(name: FilePath) -> Text:
    """Give the text of a file. If `name` is a link (a board viewer's URL), the URL is the text."""
    looks_like_link = isinstance(name, str) and "board_edges" in name
    if looks_like_link and not os.path.exists(name):
        return from_string(str(name), "<link>")
    return from_file(name)


def read_puzzle(text: Text, sides: str | None = None) -> Puzzle:
    """Read a puzzle in any format. `sides` is the order of each piece's sides, such as "NSWE"."""
    format = format_of(text)
    if format == "pieces":
        text = without_hash_comments(text)
    if format != "json":  # a spreadsheet may have added quotes, but JSON needs its own
        text = unquoted(text)
    if format == "pieces":
        # A colour may be any word, so it takes the file's vocabulary to tell a piece from prose.
        vocabulary = Vocabulary(text)
        text = without_c_comments(text, vocabulary)
        text, warnings = without_title(text, vocabulary)
    else:
        text, warnings = without_title(text)

    puzzle = _read_as(format, text, sides)
    if sides is not None and puzzle.kind != "pieces":
        warnings.append("--sides is for piece files, and has no effect here")
    return replace(puzzle, warnings=(*warnings, *puzzle.warnings))


def _read_as(format: Format, text: Text, sides: str | None) -> Puzzle:
    match format:
        case "fold":
            return read_sheet(text)
        case "tiles":
            return read_tiles(text)
        case "pieces":
            return read_list(text, sides)
        case "json":
            return read_json_pieces(text, sides)
        case "link":
            return read_link(text, sides)


def as_puzzle(given: Puzzle) -> Puzzle:
    """Give the argument back if it is a puzzle. Refuse anything else, such as a path or a text."""
    if not hasattr(given, "kind"):
        quoted = excerpt(str(given))
        raise InputError(f"{quoted} is no puzzle; get one from csp.read(path) or csp.parse(text)")
    return given


def as_jigsaw(given: Puzzle, verb: str) -> Jigsaw:
    """Refuse a fold for a job that needs tiles. `verb` names that job, such as "count"."""
    puzzle = as_puzzle(given)
    if puzzle.kind == "fold":
        raise InputError(f"a fold has no tiles, so there is nothing to {verb}", puzzle.name)
    return puzzle
