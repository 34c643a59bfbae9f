"""The library's public functions, which `csp/__init__.py` exports.

Each checks its keywords, starts a `Watch` (the job's clock) and runs a job of `jobs/` or `fold/`.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Unpack

from csp.base.errors import InputError, excerpt, in_file
from csp.base.limits import check_range
from csp.base.signals import uninterrupted
from csp.base.text import FilePath, from_bytes, from_string
from csp.base.watch import Watch
from csp.fold.solve import solve as solve_sheet
from csp.jobs.count import count as count_layouts
from csp.jobs.possible import possible as possible_tiles
from csp.jobs.request import Request
from csp.jobs.solve import solve as solve_jigsaw
from csp.jobs.verify import verify as verify_layout
from csp.options import Keywords, Options, checked, keywords_but, with_help_on
from csp.reading import Puzzle, as_jigsaw, as_puzzle, from_file_or_link, read_puzzle
from csp.result import Result
from csp.result.tallies import Count, Possible
from csp.result.verdicts import Verdict

if TYPE_CHECKING:
    from csp.jigsaw.graph import Graph

LONGEST_PATH = 1000  # characters; `parse` tests only this much of a text as a file name

# The keywords that apply to each job.
_FOR_SOLVE = keywords_but()  # all of them
_FOR_COUNT_AND_POSSIBLE = keywords_but("best", "start", "folds")
_FOR_VERIFY = ("size", "rules", "default_rules", "pattern", "pins", "time_limit")


def read(path: FilePath, *, sides: str | None = None) -> Puzzle:
    """Give the `Jigsaw` or `Sheet` at a `path`, which may also be a board's URL, or `-` for stdin.

    `sides` is the order in which a file lists each piece's sides, such as "NSWE".
    Raises `InputError`.
    """
    has_lines = isinstance(path, str) and "\n" in path
    if has_lines and not os.path.exists(path):
        cause = "is no file's name; use csp.parse for a puzzle's text"
        raise InputError(f"{excerpt(str(path))} {cause}")
    return read_puzzle(from_file_or_link(path), sides)


def parse(text: str | bytes, *, sides: str | None = None) -> Puzzle:
    """Give the `Jigsaw` or `Sheet` in a `text`. `sides` is as for `read`. Raises `InputError`."""
    is_file_name = isinstance(text, str) and os.path.isfile(text[:LONGEST_PATH])
    if is_file_name or isinstance(text, os.PathLike):
        raise InputError(f"{excerpt(str(text))} names a file; use csp.read for that")
    lines = from_string(text, "<text>") if isinstance(text, str) else from_bytes(text, "<text>")
    return read_puzzle(lines, sides)


@with_help_on(*_FOR_SOLVE)
def solve(puzzle: Puzzle, **keywords: Unpack[Keywords]) -> Result:
    """Give a verified and cross-checked `Result` for a `puzzle`.

    A puzzle with no answer raises no exception: the result's `status` says what happened.
    """
    options = checked(keywords)
    return run_solve(as_puzzle(puzzle), options, Watch(options.seconds))


@with_help_on(*_FOR_COUNT_AND_POSSIBLE)
def count(
    puzzle: Puzzle, *, limit: int | None = None, layouts: bool = False, **keywords: Unpack[Keywords]
) -> Count:
    """Give a `Count` of up to `limit` layouts of a `puzzle`; with `layouts`, it lists them too."""
    options = checked(keywords)
    return run_count(puzzle, options, Watch(options.seconds), limit, layouts)


@with_help_on(*_FOR_COUNT_AND_POSSIBLE)
def possible(puzzle: Puzzle, **keywords: Unpack[Keywords]) -> Possible:
    """Give a `Possible`: for each cell, the tiles that lie there in some layout of a `puzzle`."""
    options = checked(keywords)
    return run_possible(puzzle, options, Watch(options.seconds))


@with_help_on(*_FOR_VERIFY)
def verify(puzzle: Puzzle, layout: object = None, **keywords: Unpack[Keywords]) -> Verdict:
    """Give a `Verdict` on a `layout` of a `puzzle`. It is true if no seam or rule is broken.

    The layout may be a result's layout, rows of ids, text (a grid, a board's URL or JSON), or the
    `Path` of a file with such text. In its place you may give a joined picture, as text or as rows
    of `#` and `.`; the verdict is then true if that is the picture of a layout.
    """
    options = checked(keywords)
    watch = Watch(options.time_limit)
    for name in keywords_but(*_FOR_VERIFY):
        is_default = getattr(options, name) == getattr(Options(), name)
        if not is_default:
            watch.warn(f"{name} has no effect on verify")
    return run_verify(puzzle, options, watch, layout)


def graph(puzzle: Puzzle, *, tolerance: int = 0) -> Graph:
    """Give a networkx `MultiGraph` of the tiles of a `puzzle`, with an edge where two sides fit.

    Two sides fit if at most `tolerance` pixels differ.
    """
    tolerance = check_range("tolerance", tolerance, least=0) or 0  # None means the default
    return run_graph(puzzle, checked({"rules": f"tolerance {tolerance}"}), Watch())


# The same jobs, for callers such as the command line, which already have `Options` and a `Watch`.


def run_solve(puzzle: Puzzle, options: Options, watch: Watch) -> Result:
    if puzzle.kind == "fold":
        return solve_sheet(puzzle, options, watch)
    with requesting(puzzle, options, "solve") as request:
        return solve_jigsaw(request, watch)


def run_count(
    puzzle: Puzzle, options: Options, watch: Watch, limit: int | None, layouts: bool
) -> Count:
    with requesting(puzzle, options, "count") as request:
        return count_layouts(request, watch, limit, layouts)


def run_possible(puzzle: Puzzle, options: Options, watch: Watch) -> Possible:
    with requesting(puzzle, options, "place") as request:
        return possible_tiles(request, watch)


def run_verify(puzzle: Puzzle, options: Options, watch: Watch, layout: object) -> Verdict:
    with requesting(puzzle, options, "verify") as request:
        return verify_layout(request, layout, watch)


def run_graph(puzzle: Puzzle, options: Options, watch: Watch) -> Graph:
    with watch.importing():  # networkx is slow to import
        from csp.jigsaw.graph import adjacency_graph
    with requesting(puzzle, options, "make a graph of") as request:
        return adjacency_graph(request.puzzle, request.fit, watch)


@contextmanager
def requesting(puzzle: Puzzle, options: Options, verb: str) -> Iterator[Request]:
    """Give the `Request` for a jigsaw job, and add the puzzle's file name to errors that lack one.

    `verb` names the job in the error for a fold puzzle: "there is nothing to count".
    """
    jigsaw = as_jigsaw(puzzle, verb)
    has_own_encoding = not isinstance(options.encoding, str | None)
    with in_file(jigsaw.name):
        if options.constraints or has_own_encoding:
            with uninterrupted():
                from csp.open_model import request_for  # imported late, since it imports OR-Tools
            yield request_for(jigsaw, options)
        else:
            yield Request(jigsaw, options)
