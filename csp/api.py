"""The library's functions. Each loads only the puzzle and the solver that it needs."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Unpack

from csp.base.checks import check_range
from csp.base.errors import InputError, excerpt, in_file
from csp.base.lazy import load
from csp.base.text import FilePath, from_bytes, from_string
from csp.base.watch import Watch
from csp.fold import solving as folding
from csp.options import Keywords, Options, checked
from csp.reading import Puzzle, as_jigsaw, as_puzzle, from_file_or_link, read_puzzle
from csp.result import Result

if TYPE_CHECKING:
    from csp.jigsaw.jobs.prepare import Request
    from csp.jigsaw.jobs.results import Count, Possible, Verdict
    from csp.jigsaw.puzzle.graph import Graph


def read(path: FilePath, *, sides: str | None = None) -> Puzzle:
    """Read any puzzle from a file or a link; `-` is standard input. Raises `InputError`."""
    if isinstance(path, str) and "\n" in path and not os.path.exists(path):
        raise InputError(f"{excerpt(path)} is no file's name; use csp.parse for a puzzle's text")
    return read_puzzle(from_file_or_link(path), sides)


def parse(text: str | bytes, *, sides: str | None = None) -> Puzzle:
    """Read a puzzle of any kind from its text. Raises `InputError`."""
    if isinstance(text, os.PathLike) or (isinstance(text, str) and os.path.isfile(text[:1000])):
        raise InputError(f"{excerpt(str(text))} names a file; use csp.read for that")
    lines = from_string(text, "<text>") if isinstance(text, str) else from_bytes(text, "<text>")
    return read_puzzle(lines, sides)


def solve(puzzle: Puzzle, **keywords: Unpack[Keywords]) -> Result:
    """Solve a puzzle, verify the answer and cross-check it.

    The keywords are the command line's options, such as `solver="greedy"`, `check=False`,
    `rules=["corner 1951"]`, `size=(3, 5)`, `best=True` and `time_limit=10`. A puzzle with no
    answer is a `status`, not an exception.
    """
    options = checked(keywords)
    return run_solve(as_puzzle(puzzle), options, Watch(options.seconds))


def count(
    puzzle: Puzzle, *, limit: int | None = None, layouts: bool = False, **keywords: Unpack[Keywords]
) -> Count:
    """Count the layouts that obey the rules, up to `limit`; with `layouts`, list them too."""
    options = checked(keywords)
    return run_count(puzzle, options, Watch(options.seconds), limit, layouts)


def possible(puzzle: Puzzle, **keywords: Unpack[Keywords]) -> Possible:
    """For each cell, the tiles that lie there in some layout under the rules."""
    options = checked(keywords)
    return run_possible(puzzle, options, Watch(options.seconds))


def verify(puzzle: Puzzle, layout: object = None, **keywords: Unpack[Keywords]) -> Verdict:
    """Check a layout, and name each broken seam or rule. The verdict is true if there is none.

    The layout may be a result's, rows of ids, the text of a grid, a link or JSON, or a `Path`.
    """
    options = checked(keywords)
    return run_verify(puzzle, options, Watch(options.time_limit), layout)


def graph(puzzle: Puzzle, *, tolerance: int = 0) -> Graph:
    """The networkx graph of which tiles can meet, by which sides and which way round."""
    rule = f"tolerance {check_range('tolerance', tolerance, 0) or 0}"
    return run_graph(puzzle, checked({"rules": rule}), Watch())


# The same for the command line, which has checked options and a running watch. The jigsaw's code
# is imported only now, so that a fold need not wait for it.


def run_solve(puzzle: Puzzle, options: Options, watch: Watch) -> Result:
    with in_file(puzzle.name):
        if puzzle.kind == "fold":
            return folding.solve(puzzle, options, watch)
        from csp.jigsaw.jobs import job, solve

        return solve.solve(job.Job(request_for(puzzle, options, "solve"), watch))


def run_count(
    puzzle: Puzzle, options: Options, watch: Watch, limit: int | None, layouts: bool
) -> Count:
    from csp.jigsaw.jobs import count, job

    request = request_for(puzzle, options, "count")
    with in_file(puzzle.name):
        return count.count(job.Job(request, watch, counting=True), limit, layouts)


def run_possible(puzzle: Puzzle, options: Options, watch: Watch) -> Possible:
    from csp.jigsaw.jobs import job

    request = request_for(puzzle, options, "place")
    with in_file(puzzle.name):
        task = job.Job(request, watch, counting=True)
        found: Possible = load("csp.jigsaw.jobs.possible:possible")(task)
    return found


def run_verify(puzzle: Puzzle, options: Options, watch: Watch, layout: object) -> Verdict:
    from csp.jigsaw.jobs import verify

    request = request_for(puzzle, options, "verify")
    with in_file(puzzle.name):
        return verify.verify(request, layout, watch)


def run_graph(puzzle: Puzzle, options: Options, watch: Watch) -> Graph:
    request = request_for(puzzle, options, "make a graph of")
    with in_file(puzzle.name):
        fit = request.fit
    graph: Graph = load("csp.jigsaw.puzzle.graph:adjacency_graph")(puzzle, fit, watch)
    return graph


def request_for(puzzle: Puzzle, options: Options, verb: str) -> Request:
    from csp.jigsaw.jobs.prepare import Request

    has_own = options.constraints is not None
    own = load("csp.model:own_constraints")(options) if has_own else None
    return Request(as_jigsaw(puzzle, verb), options, own)
