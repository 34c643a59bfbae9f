"""Show where greedy went wrong. Its mistake is usually well before the cell where it got stuck.

Call a prefix of greedy's placements *good* if some layout extends it. Every prefix of a good prefix
is good, so a binary search finds the first mistake. Each probe pins a prefix and asks an exact
solver for a layout.
"""

from collections.abc import Generator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from csp.base.grid import Cell, Layout, Placement, by_cell
from csp.base.scenes import Mark
from csp.base.watch import Watch
from csp.jigsaw.answer import first_answer
from csp.jigsaw.greedy import DeadEndError
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.builtin import pin_rule
from csp.jigsaw.side_questions import Undecided, ask
from csp.jobs import budgets
from csp.jobs.dispatch import side_solver
from csp.jobs.display import padded, scene_of
from csp.result import DeadEnd, Result

_PROVES_NOTHING = "this proves nothing, since greedy never takes a tile back; leave --solver out"


class _Prefix(NamedTuple):
    """The longest prefix of greedy's placements that some layout extends."""

    length: int  # in cells
    layout: Layout | None  # a layout that extends the prefix; None if there is no layout at all


def with_dead_end(
    template: Result, problem: Problem, stuck: DeadEndError, watch: Watch, check: bool
) -> Generator[Result]:
    """Yield a result with the dead end, and with `check` one with its cause if that is found."""
    rows = problem.board.in_rows(stuck.laid.get(cell) for cell in problem.board.cells())
    dead_end = DeadEnd(laid=rows, cell=stuck.cell, mistake=None, instead=None)
    yield _reported(template, problem, dead_end, [str(stuck), _PROVES_NOTHING])

    if not check:
        return

    in_order = list(stuck.laid.items())
    prefix = ask(partial(_longest_good_prefix, problem, in_order), budgets.MISTAKE, watch)
    if isinstance(prefix, Undecided):
        return  # the dead end stands, without a cause
    if prefix.layout is None:
        why = (
            f"it made no mistake, for the exact solvers find no layout on the {problem.board} board"
        )
        yield _reported(template, problem, dead_end, [str(stuck), why])
    elif prefix.length < len(in_order):
        cell, placement = in_order[prefix.length]  # the first mistake
        instead = by_cell(prefix.layout)[cell]
        dead_end = DeadEnd(laid=rows, cell=stuck.cell, mistake=cell, instead=instead)
        words = _in_words(cell, placement, instead, is_first=prefix.length == 0)
        yield _reported(template, problem, dead_end, [str(stuck), *words, _PROVES_NOTHING])


def _longest_good_prefix(
    problem: Problem, laid: list[tuple[Cell, Placement]], watch: Watch
) -> _Prefix:
    exact = side_solver()
    problem = problem.as_we_model_it()

    def layout_extending(length: int) -> Layout | None:
        pins = [pin_rule(placement.tile, cell, placement.pose) for cell, placement in laid[:length]]
        answer = first_answer(exact, problem.under([*problem.rules, *pins]), watch)
        return answer.layout if answer else None

    good, bad = 0, len(laid) + 1  # prefix lengths; `bad` starts just past the longest
    layout = None
    while bad - good > 1:
        middle = (good + bad) // 2
        if found := layout_extending(middle):
            good, layout = middle, found
        else:
            bad = middle
    # The loop never probes the empty prefix, which tells whether there is any layout at all.
    return _Prefix(good, layout or layout_extending(0))


def _in_words(cell: Cell, placement: Placement, instead: Placement, is_first: bool) -> list[str]:
    row, col = cell
    proviso = "" if is_first else " together with the tiles before it"
    return [
        f"its mistake was at cell {row},{col}, where it laid {placement} because that fitted",
        f"no layout has {placement} there{proviso}; {instead} belongs there",
    ]


def _reported(template: Result, problem: Problem, dead_end: DeadEnd, reasons: list[str]) -> Result:
    laid = {cell: placement for cell, placement in by_cell(dead_end["laid"]).items() if placement}
    layout, empty = padded(problem, laid)
    marks = [Mark(dead_end["cell"], "dead end")]
    if dead_end["mistake"] is not None:
        marks.insert(0, Mark(dead_end["mistake"], "mistake"))
    scene = scene_of(problem, layout, broken=[], empty=empty)._replace(marks=tuple(marks))
    return replace(template, dead_end=dead_end, reasons=reasons, scene=scene)
