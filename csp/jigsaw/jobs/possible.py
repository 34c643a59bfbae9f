"""Which tiles can lie in each cell.

Each solve asks of one cell whether it can hold a tile not yet seen there. A layout that it finds
answers for every cell at once, and so do that layout's images and twins.
"""

from collections.abc import Generator
from dataclasses import replace
from functools import partial

from csp.base.errors import LimitError
from csp.base.grid import Cell, Layout, by_cell
from csp.base.watch import Watch
from csp.jigsaw.jobs.job import Job
from csp.jigsaw.jobs.prepare import Request
from csp.jigsaw.jobs.report import disputed, with_run
from csp.jigsaw.problem import Problem
from csp.jigsaw.prune.steps import Pruner
from csp.jigsaw.rules.builtin import pin_rule
from csp.jigsaw.rules.syntax import read_rule
from csp.jigsaw.solvers.interface import Run, first_answer
from csp.jigsaw.verifier import inspect
from csp.result import Possible

Tiles = dict[Cell, set[int]]


def possible(request: Request, watch: Watch) -> Possible:
    job = Job(request, watch, counting=True)
    return job.run(partial(_attempt, job), Possible)


def _attempt(job: Job, problem: Problem, report: Possible) -> Generator[Possible]:
    board = problem.board
    seen: Tiles = {cell: set() for cell in board.cells()}
    unsettled, solvers, layout = _candidates(job, problem), dict[str, str | None](), None
    while unsettled:
        cell = next(iter(unsettled))
        job.watch.news = f"{len(unsettled):,} cells to go"
        is_open = layout is None or unsettled[cell] - seen[cell]
        found = (
            first_answer(job.solver, _other_than(seen, cell, problem), job.watch)
            if is_open
            else None
        )
        if found:
            run, layout = found[0], found[1].layout
            solvers[run.solver] = run.encoding
            report = with_run(report, Run("+".join(solvers), solvers.get("cpsat")))
            if faults := inspect(problem, layout).against(problem):
                yield disputed(report, run.solver, faults)
                return
            _note(seen, layout, problem)
            report = replace(report, tiles=board.in_rows(map(sorted, seen.values())))
            yield report
        elif layout is None:
            nothing = board.in_rows(map(sorted, seen.values()))
            yield replace(report, status="infeasible", tiles=nothing, complete=True)
            return
        else:
            for pose in problem.symmetries:
                unsettled.pop(board.moved(cell, pose), None)
    yield replace(report, status="solved", complete=True, hint=_pin_hint(seen, layout, problem))


def _candidates(job: Job, problem: Problem) -> Tiles:
    """What pruning leaves; the rest needs no solve."""
    try:
        looks = Pruner(
            job.solver.strategy(problem, job.watch).pruning, job.solver.cache.graphs
        ).unanchored(problem, job.watch)
    except LimitError:
        return {cell: set(problem.puzzle.by_id) for cell in problem.board.cells()}
    return {cell: {look.tile for look in each} for cell, each in looks.items()}


def _other_than(seen: Tiles, cell: Cell, problem: Problem) -> Problem:
    bans = (f"ban {tile} at {cell[0]},{cell[1]}" for tile in sorted(seen[cell]))
    return problem.under([*problem.rules, *(read_rule(ban, problem.puzzle).rule for ban in bans)])


def _note(seen: Tiles, layout: Layout, problem: Problem) -> None:
    for cell, (tile, _, _) in by_cell(layout).items():
        for pose in problem.symmetries:
            seen[problem.board.moved(cell, pose)].update(problem.twins.kind_of.get(tile, [tile]))


def _pin_hint(seen: Tiles, layout: Layout | None, problem: Problem) -> str | None:
    if layout is None or all(len(tiles) == 1 for tiles in seen.values()):
        return None
    board, laid = problem.board, by_cell(layout)
    for cell, tiles in seen.items():
        if not tiles <= {laid[board.moved(cell, pose)].tile for pose in board.symmetries}:
            return None
    pin = pin_rule(layout[0][0].tile, (0, 0), layout[0][0].pose).text
    return f'only turning or flipping the board leaves cells open; try --rule "{pin}"'
