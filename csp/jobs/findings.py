"""Report a CP-SAT solution that is not a valid layout.

A model admits such a solution if the user weakened it, by `--without` or by their own encoding.
"""

from dataclasses import replace
from typing import cast

from csp.base.errors import plural
from csp.base.grid import Cell, Layout, Placement
from csp.jigsaw.problem import Problem
from csp.jigsaw.verifier import broken_seams, misused_tiles, rule_faults
from csp.jobs.display import padded, scene_of
from csp.jobs.reporting import MOST_FAULTS_NAMED
from csp.result import AnyReport, Result


def with_false_solution(
    report: AnyReport, problem: Problem, contents: dict[Cell, list[Placement]]
) -> AnyReport:
    """The report, with the solution's faults. `contents` may put no tile or several in a cell."""
    board = problem.board
    shown = {cell: placements[0] for cell, placements in contents.items() if placements}
    with_dummies, empty = padded(problem, shown)

    faults = _cell_faults(contents)
    faults += misused_tiles(problem.puzzle, [placement.tile for placement in shown.values()])
    if not faults:  # the rules assume a tile in each cell, and no tile twice
        faults += rule_faults(problem, with_dummies)
    broken = []
    if problem.match_seams:
        mismatched = broken_seams(problem, with_dummies)
        broken = [seam for seam in mismatched if empty.isdisjoint(seam.cells)]
    faults += [f"broken seam: {seam}" for seam in broken]
    if len(faults) > MOST_FAULTS_NAMED:
        more = plural(len(faults) - MOST_FAULTS_NAMED, "more fault")
        faults[MOST_FAULTS_NAMED:] = [f"and {more}"]

    cause = _cause(problem)
    report = replace(
        report,
        status="disagreement",
        cause=cause,
        reasons=[cause, *faults],
        layout=cast(Layout, board.in_rows(shown.get(cell) for cell in board.cells())),
        scene=scene_of(problem, with_dummies, broken, empty),
    )
    if isinstance(report, Result):
        return replace(report, check="disagrees", broken=broken, mismatches=len(broken))
    return report


def _cell_faults(contents: dict[Cell, list[Placement]]) -> list[str]:
    faults = []
    for (row, col), placements in contents.items():
        if not placements:
            faults.append(f"cell {row},{col} is empty")
        elif len(placements) > 1:
            tiles = ", ".join(str(placement.tile) for placement in placements)
            faults.append(f"cell {row},{col} has {len(placements)} tiles: {tiles}")
    return faults


def _cause(problem: Problem) -> str:
    model = f"the {problem.own_encoding.name} encoding" if problem.own_encoding else "the model"
    finding = f"{model} admits a solution that is no layout"
    if problem.left_out:
        return f"without {' and '.join(sorted(problem.left_out))}, {finding}"
    return finding
