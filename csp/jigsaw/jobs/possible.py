"""Which tiles can lie in each cell.

Where layouts are few, they are listed. Otherwise each solve asks of one cell whether it can hold a
tile not yet seen there. A layout answers for every cell at once, and so do its images and twins.
"""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice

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
from csp.result import Possible, Status

Tiles = dict[Cell, set[int]]


def possible(request: Request, watch: Watch) -> Possible:
    job = Job(request, watch, counting=True)
    return job.run(partial(_attempt, job), Possible)


def _attempt(job: Job, problem: Problem, report: Possible) -> Generator[Possible]:
    board, solvers, layout = problem.board, dict[str, str | None](), None
    seen: Tiles = {cell: set() for cell in board.cells()}
    with closing(_telling_layouts(job, problem, seen)) as found:
        for run, layout in found:
            if all(each.tile in seen[cell] for cell, each in by_cell(layout).items()):
                continue
            solvers[run.solver] = run.encoding
            report = with_run(report, Run("+".join(solvers), solvers.get("cpsat")))
            if faults := inspect(problem, layout).against(problem):
                yield disputed(report, run.solver, faults)
                return
            _note(seen, layout, problem)
            report = replace(report, tiles=board.in_rows(map(sorted, seen.values())))
            yield report
    report = replace(report, tiles=board.in_rows(map(sorted, seen.values())), complete=True)
    status: Status = "solved" if layout else "infeasible"
    yield replace(report, status=status, hint=_pin_hint(seen, layout, problem))


def _telling_layouts(job: Job, problem: Problem, seen: Tiles) -> Generator[tuple[Run, Layout]]:
    """Layouts, until no other could add to what the caller has `seen` of them."""
    watch, strategy = job.watch, job.solver.strategy(problem, job.watch)
    if strategy.most_listed:
        with closing(job.solver.layouts(problem, watch)) as events:
            for event in islice(events, strategy.most_listed):
                if isinstance(event, Run):
                    run = event
                else:
                    yield run, event.layout
            if next(events, None) is None:
                return
    try:  # what pruning drops needs no solve
        looks = Pruner(strategy.pruning, job.solver.cache.graphs).with_all_images(problem, watch)
    except LimitError:
        looks = dict.fromkeys(seen, problem.puzzle.looks)
    while looks:
        cell = next(iter(looks))
        watch.news = f"{len(looks):,} cells to go"
        is_open = any(look.tile not in seen[cell] for look in looks[cell])
        if is_open and (found := first_answer(job.solver, _other_than(seen, cell, problem), watch)):
            yield found[0], found[1].layout
        elif not seen[cell]:
            return
        else:
            for pose in problem.symmetries:
                looks.pop(problem.board.moved(cell, pose), None)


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
