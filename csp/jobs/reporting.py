"""Fill in a report: with its problem, and with a verified layout or with a layout's faults."""

from dataclasses import replace
from math import prod
from typing import cast

from csp.base.errors import plural
from csp.base.grid import Cell, Layout, Placement, corner_ids
from csp.base.scenes import Sea
from csp.extras.pieces.links import viewer_warning, write_link
from csp.jigsaw import reference
from csp.jigsaw.answer import Answer
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.builtin import most_monsters
from csp.jigsaw.verifier import (
    broken_seams,
    faults_but_for_seams,
    inspect,
    misused_tiles,
    rule_faults,
)
from csp.jobs.display import Hunted, mosaic_of, padded, scene_of, upright
from csp.options import ENCODINGS
from csp.result import AnyReport, Report, Result, warned

MOST_FAULTS_NAMED = 10


def with_problem(report: AnyReport, problem: Problem) -> AnyReport:
    return replace(
        report,
        size=problem.board,
        rules=[rule.text for rule in problem.rules],
        default_rules=[rule.text for rule in problem.defaults],
    )


def by_solver_of(answer: Answer, report: AnyReport) -> AnyReport:
    return replace(report, solver=answer.solver, encoding=answer.encoding)


# A solver's answer.


def with_answer(result: Result, problem: Problem, answer: Answer, motifs: str | None) -> Result:
    """Verify a solver's answer, and fill in the result with its layout and both parts.

    `motifs` is the `motifs_order` parameter for the link to a layout of pieces.
    """
    result = by_solver_of(answer, result)
    hunted = None
    has_picture = problem.puzzle.has_pixels
    # A layout with a wrong tile or a broken rule is left as it is, for `inspect` to fail below.
    if has_picture and not faults_but_for_seams(problem, answer.layout):
        answer, hunted = upright(problem, answer)
    layout = answer.layout

    inspection = inspect(problem, layout)
    if faults := inspection.against(problem):
        return replace(disputed(result, answer.solver, faults), check="disagrees")
    corners = corner_ids(layout)
    merit = problem.merit(layout)
    result = replace(
        result,
        status="solved",
        part1=prod(corners),
        layout=layout,
        corners=corners,
        mismatches=len(inspection.broken),
        broken=inspection.broken,
        unmet=_all_unmet(problem.unmet(layout), answer.unmet),
        merit=merit if answer.merit is None else answer.merit,
        objective=problem.objective_from(merit[-1]) if problem.objective else answer.objective,
        seeks_monsters=bool(problem.rules_of(most_monsters)),
        evaluate=answer.evaluate,
    )
    if hunted:
        result = _with_monsters(result, layout, hunted)
    else:
        result = _with_colours(result, layout, problem, motifs)
    if answer.solver == "greedy":  # greedy is the reference, so its parts are independent too
        part1, part2, monsters = reference.parts_of(problem.puzzle, layout, problem.monster)
        result = replace(result, part1=part1, part2=part2, monsters=monsters)
    return result


def _all_unmet(in_rules: list[str] | None, in_the_model: list[str] | None) -> list[str] | None:
    """Join the unmet preferences of the rules and of a user's model. None means none were set."""
    if in_rules is None and in_the_model is None:
        return None
    return (in_rules or []) + (in_the_model or [])


def _with_colours(result: Result, layout: Layout, problem: Problem, motifs: str | None) -> Result:
    mosaic = mosaic_of(problem, layout, result.broken or [])
    link = write_link(mosaic.colours, motifs)
    warning = viewer_warning(mosaic.colours) if link else None
    if warning:
        result = warned(result, warning)
    return replace(result, link=link, scene=mosaic)


def _with_monsters(result: Result, layout: Layout, hunted: Hunted) -> Result:
    """Fill in part 2. `best` is the hunt in the orientation that shows the most monsters."""
    picture, best, elsewhere = hunted
    if not best.sightings:
        result = warned(result, "no monster is seen in any orientation, so part 2 counts every #")
    elif elsewhere:
        shown = plural(len(best.sightings), "monster")
        result = warned(
            result,
            f"other orientations show {plural(elsewhere, 'monster')} too; "
            f"part 2 is for the one that shows most ({shown})",
        )
    return replace(
        result,
        part2=best.roughness,
        picture=picture,
        monsters=len(best.sightings),
        sightings=best.sightings,
        filled="".join(picture).count("#"),
        scene=Sea(layout, result.broken or [], picture, best.shape, best.sightings),
    )


# A layout that is not valid. A model admits one if the user has weakened it.


def blame(report: Report) -> str:
    """Say where the bug is when results contradict: in csp, or in the user's encoding."""
    culprit = "csp" if report.encoding in (None, *ENCODINGS) else f"the {report.encoding} encoding"
    return f"this is a bug in {culprit}"


def disputed(report: AnyReport, solver: str, faults: list[str]) -> AnyReport:
    """The report for a layout that the verifier has failed."""
    reason = f"the layout from {solver} fails the verifier; {blame(report)}"
    return replace(report, status="disagreement", reasons=[reason, *faults[:MOST_FAULTS_NAMED]])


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
    broken = broken_seams(problem, with_dummies, empty) if problem.match_seams else []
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
    model = f"the {problem.own_encoding} encoding" if problem.own_encoding else "the model"
    finding = f"{model} admits a solution that is no layout"
    if problem.left_out:
        return f"without {' and '.join(sorted(problem.left_out))}, {finding}"
    return finding
