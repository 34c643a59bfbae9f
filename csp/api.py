"""The library's functions. Each imports only the puzzle and the solver that it needs."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from csp.errors import InputError, excerpt
from csp.options import Keywords, Options, check_range
from csp.reading import Puzzle, read_puzzle
from csp.result import Result
from csp.text import FilePath, from_bytes, from_file, from_string
from csp.watch import Watch, uninterrupted

if TYPE_CHECKING:
    from csp.jigsaw.counting import Count
    from csp.jigsaw.graph import Graph
    from csp.jigsaw.judging import Verdict
    from csp.jigsaw.tiles import Jigsaw


def read(path: FilePath, *, sides: str | None = None) -> Puzzle:
    """Read a puzzle of any kind from a file; `-` is standard input. Raises `InputError`."""
    return read_puzzle(from_file(path), sides)


def parse(text: str | bytes, *, sides: str | None = None) -> Puzzle:
    """Read a puzzle of any kind from its text. Raises `InputError`."""
    if isinstance(text, os.PathLike) or (len(text) < 1000 and os.path.isfile(text)):
        raise InputError(f"{excerpt(str(text))} names a file; use csp.read for that")
    reader = from_string(text, "<text>") if isinstance(text, str) else from_bytes(text, "<text>")
    return read_puzzle(reader, sides)


def solve(puzzle: Puzzle, **keywords: Unpack[Keywords]) -> Result:
    """Solve a puzzle, verify the answer and cross-check it.

    The keywords are the command line's options, such as `solver="greedy"`, `check=False`,
    `rules=["corner 1951"]`, `size=(3, 5)`, `best=True` and `time_limit=10`. A puzzle with no
    answer is a `status`, not an exception.
    """
    options = Options(**keywords)
    return run_solve(puzzle, options, Watch(options.seconds))


def count(
    puzzle: Puzzle, *, limit: int | None = None, layouts: bool = False, **keywords: Unpack[Keywords]
) -> Count:
    """Count the layouts that obey the rules, up to `limit`; with `layouts`, list them too."""
    options = Options(**keywords)
    return run_count(puzzle, options, Watch(options.seconds), limit, layouts)


def verify(
    puzzle: Puzzle, layout: Sequence[Sequence[object]], **keywords: Unpack[Keywords]
) -> Verdict:
    """Check a layout, a result's own or as loaded from JSON, and name each broken seam or rule."""
    from csp.jigsaw.formats.layouts import as_layout
    from csp.jigsaw.judging import judge

    options = Options(**keywords)
    if options.constraints is not None:
        raise InputError("the verifier cannot check own constraints, only seams and rules")
    return judge(as_jigsaw(puzzle, "verify"), as_layout(layout), options)


def graph(puzzle: Puzzle, *, tolerance: int = 0) -> Graph:
    """The networkx graph of which tiles can meet, by which sides and which way round."""
    tolerance = check_range("tolerance", tolerance, 0) or 0
    if tolerance and checked(puzzle).kind == "pieces":
        raise InputError("coloured pieces have no pixels, so they take no tolerance", puzzle.name)
    with uninterrupted():
        from csp.jigsaw.graph import adjacency_graph
    return adjacency_graph(as_jigsaw(puzzle, "make a graph of"), tolerance, Watch())


def run_solve(puzzle: Puzzle, options: Options, watch: Watch) -> Result:
    puzzle = checked(puzzle)
    if puzzle.kind == "fold":
        from csp.fold import solving as folding

        return folding.solve(puzzle, options, watch)
    from csp.jigsaw import job, solving

    return solving.solve(job.Job(puzzle, options, watch))


def run_count(
    puzzle: Puzzle, options: Options, watch: Watch, limit: int | None, layouts: bool
) -> Count:
    from csp.jigsaw import counting, job

    task = job.Job(as_jigsaw(puzzle, "count"), options, watch, counting=True)
    return counting.count(task, limit, layouts)


def checked(puzzle: Puzzle) -> Puzzle:
    if not hasattr(puzzle, "kind"):
        given = excerpt(str(puzzle))
        raise InputError(f"{given} is no puzzle; get one from csp.read(path) or csp.parse(text)")
    return puzzle


def as_jigsaw(puzzle: Puzzle, verb: str) -> Jigsaw:
    checked(puzzle)
    if puzzle.kind == "fold":
        raise InputError(f"a fold has no tiles, so there is nothing to {verb}", puzzle.name)
    return puzzle
