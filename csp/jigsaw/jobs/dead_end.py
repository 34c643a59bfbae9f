"""Show where greedy went wrong. Its mistake is usually well before the cell where it got stuck.

If some layout starts as greedy did for so many cells, then one does for any fewer. So a binary
search finds the first mistake: pin the first cells, and ask an exact solver.
"""

from collections.abc import Generator
from dataclasses import replace
from typing import NamedTuple

from csp.base.errors import InputError, StuckError
from csp.base.grid import Cell, Layout, Placement, by_cell
from csp.base.scenes import Mark
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.jobs.dispatch import Dispatcher
from csp.jigsaw.jobs.pictures import padded, scene_of
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.builtin import pin_rule
from csp.jigsaw.solvers.greedy import DeadEndError
from csp.jigsaw.solvers.interface import first_answer
from csp.options import Options
from csp.result import DeadEnd, Result

SECONDS = 5.0  # for the whole search; a 12x12 with repeated edges takes about one

_PROVES_NOTHING = "this proves nothing, since greedy never takes a tile back; try --solver cpsat"


class _Start(NamedTuple):
    """How far greedy's start leads to a layout."""

    length: int  # in cells
    layout: Layout | None  # that starts so; None if there is no layout at all


def with_dead_end(
    blank: Result, problem: Problem, stuck: DeadEndError, watch: Watch
) -> Generator[Result]:
    """The result with the dead end; and then with its cause, if that is settled in time."""
    rows = problem.board.in_rows(stuck.laid.get(cell) for cell in problem.board.cells())
    dead_end = DeadEnd(laid=rows, cell=stuck.cell, mistake=None, instead=None)
    yield _reported(blank, problem, dead_end, [str(stuck), _PROVES_NOTHING])

    laid = list(stuck.laid.items())
    try:
        start = _longest_good_start(problem, laid, watch.for_side_job("mistake", SECONDS))
    except (OutOfTime, StuckError, InputError):
        return
    if start.layout is None:
        why = (
            f"it made no mistake, for the exact solvers find no layout on the {problem.board} board"
        )
        yield _reported(blank, problem, dead_end, [str(stuck), why])
    elif start.length < len(laid):
        cell, placement = laid[start.length]
        instead = by_cell(start.layout)[cell]
        dead_end = DeadEnd(laid=rows, cell=stuck.cell, mistake=cell, instead=instead)
        words = _in_words(cell, placement, instead, is_first=start.length == 0)
        yield _reported(blank, problem, dead_end, [str(stuck), *words, _PROVES_NOTHING])


def _longest_good_start(
    problem: Problem, laid: list[tuple[Cell, Placement]], watch: Watch
) -> _Start:
    exact = Dispatcher(Options())

    def layout_that_starts(length: int) -> Layout | None:
        pins = [pin_rule(placement.tile, cell, placement.pose) for cell, placement in laid[:length]]
        answer = first_answer(exact, problem.under([*problem.rules, *pins]), watch)
        return answer.layout if answer else None

    good, bad = 0, len(laid) + 1  # no start longer than all that was laid need be asked about
    layout = None
    while bad - good > 1:
        middle = (good + bad) // 2
        if found := layout_that_starts(middle):
            good, layout = middle, found
        else:
            bad = middle
    return _Start(good, layout or layout_that_starts(0))


def _in_words(cell: Cell, placement: Placement, instead: Placement, is_first: bool) -> list[str]:
    row, col = cell
    company = "" if is_first else " together with the tiles before it"
    return [
        f"its mistake was at cell {row},{col}, where it laid {placement} because that fitted",
        f"no layout has {placement} there{company}; {instead} belongs there",
    ]


def _reported(blank: Result, problem: Problem, dead_end: DeadEnd, reasons: list[str]) -> Result:
    laid = {cell: placement for cell, placement in by_cell(dead_end["laid"]).items() if placement}
    layout, empty = padded(problem, laid)
    marks = [Mark(dead_end["cell"], "dead end")]
    if dead_end["mistake"] is not None:
        marks.insert(0, Mark(dead_end["mistake"], "mistake"))
    scene = scene_of(problem, layout, [], empty)._replace(marks=tuple(marks))
    return replace(blank, dead_end=dead_end, reasons=reasons, scene=scene)
