"""The `possible` job: find which tiles can lie in each cell.

If there are few layouts, they are enumerated. Otherwise each solve asks whether one cell can hold a
tile not yet seen there. Each layout that is found counts for all the cells, and so do its images
and its swaps of twins.
"""

from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from csp.base.errors import LimitError, StuckError
from csp.base.grid import Cell, Layout, by_cell
from csp.base.watch import Watch
from csp.jigsaw.answer import Answers, first_answer
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.builtin import ban_rule, pin_rule
from csp.jigsaw.tiles import Look
from csp.jigsaw.verifier import inspect
from csp.jobs.cross_check import with_second_listing
from csp.jobs.dispatch import at_most
from csp.jobs.job import Job
from csp.jobs.reporting import disputed
from csp.jobs.request import Request
from csp.result.tallies import Possible

Seen = dict[Cell, set[int]]  # for each cell, the tiles that some layout has there


def possible(request: Request, watch: Watch) -> Possible:
    job = Job(request, watch, counting=True)
    attempt = partial(with_second_listing, _findings, job)
    return job.run(attempt, Possible)


def _findings(job: Job, problem: Problem, report: Possible) -> Generator[Possible]:
    """A report for each layout that shows something new, and a last one that is complete."""
    seen: Seen = {cell: set() for cell in problem.board.cells()}
    encodings: dict[str, str | None] = {}  # by solver, for each that has added a tile
    layout = None
    with closing(_covering_layouts(job, problem, seen)) as answers:
        for answer in answers:
            layout = answer.layout
            if all(placement.tile in seen[cell] for cell, placement in by_cell(layout).items()):
                continue
            encodings[answer.solver] = answer.encoding
            report = replace(report, solver="+".join(encodings), encoding=encodings.get("cpsat"))
            if faults := inspect(problem, layout).against(problem):
                yield disputed(report, answer.solver, faults)
                return
            _add_to_seen(seen, layout, problem)
            report = _with_tiles(report, seen, problem)
            yield report

    report = replace(_with_tiles(report, seen, problem), complete=True)
    if layout is None:
        yield replace(job.with_last_solver(problem, report), status="infeasible")
    else:
        yield replace(report, status="solved", hint=_pin_hint(seen, layout, problem))


def _with_tiles(report: Possible, seen: Seen, problem: Problem) -> Possible:
    return replace(report, tiles=problem.board.in_rows(sorted(tiles) for tiles in seen.values()))


def _covering_layouts(job: Job, problem: Problem, seen: Seen) -> Answers:
    """Give layouts until no other could add to `seen`, which the caller keeps up to date."""
    strategy = job.solver.strategy(problem, job.watch)
    if strategy.layouts_to_list:
        with suppress(StuckError):  # raised if there are more layouts than that
            yield from at_most(strategy.layouts_to_list, job.solver.layouts(problem, job.watch))
            return

    unsettled = _candidates(job, problem, strategy.cpsat.pruning)
    while unsettled:
        job.watch.progress = f"{len(unsettled):,} cells to go"
        cell = next(iter(unsettled))
        answer = None
        if any(look.tile not in seen[cell] for look in unsettled[cell]):
            bans = [ban_rule(tile, cell) for tile in sorted(seen[cell])]
            answer = first_answer(job.solver, problem.under([*problem.rules, *bans]), job.watch)
        if answer:
            yield answer
        elif not seen[cell]:  # nothing can lie here, so there is no layout at all
            return
        else:  # no new tile can lie here, which also settles the cells symmetric to this one
            for pose in problem.symmetries:
                unsettled.pop(problem.board.moved(cell, pose), None)


def _candidates(job: Job, problem: Problem, steps: tuple[str, ...]) -> dict[Cell, list[Look]]:
    """Each cell's candidates after pruning. A pruned tile is impossible there, with no solve."""
    with job.watch.importing():  # loads networkx and NumPy
        from csp.cpsat.prune.steps import adjacency_of, pruned_candidates
    try:
        graph = adjacency_of(problem, job.solver.shared.graphs, job.watch)
        return pruned_candidates(problem, graph, steps, job.watch, {}, keeps_images=True)
    except LimitError:  # too large to prune, so every look stays a candidate
        return dict.fromkeys(problem.board.cells(), problem.puzzle.looks)


def _add_to_seen(seen: Seen, layout: Layout, problem: Problem) -> None:
    """Add a layout's tiles and their twins, in each image that is sure to obey the rules."""
    for cell, placement in by_cell(layout).items():
        tiles = problem.twins.kind_of.get(placement.tile, [placement.tile])
        for pose in problem.symmetries:
            seen[problem.board.moved(cell, pose)].update(tiles)


def _pin_hint(seen: Seen, layout: Layout, problem: Problem) -> str | None:
    """Suggest a pin that settles every cell, if all of `seen` comes from one layout's images."""
    if all(len(tiles) == 1 for tiles in seen.values()):
        return None
    board, laid = problem.board, by_cell(layout)
    for cell, tiles in seen.items():
        in_images = {laid[board.moved(cell, pose)].tile for pose in board.symmetries}
        if not tiles <= in_images:
            return None
    corner = layout[0][0]
    pin = pin_rule(corner.tile, (0, 0), corner.pose)
    return f'only turning or flipping the board leaves cells open; try --rule "{pin.text}"'
