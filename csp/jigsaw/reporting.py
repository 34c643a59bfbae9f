"""Fill in a report: what was asked, and a verified layout with its answers."""

from collections.abc import Callable
from dataclasses import replace
from math import prod

from csp.errors import plural
from csp.grid import AS_GIVEN, Layout, Picture, posed
from csp.jigsaw.answer import Answer
from csp.jigsaw.formats.pieces import write_link
from csp.jigsaw.monsters import Hunt, hunt, joined
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import image
from csp.jigsaw.verifier import inspect, rule_faults
from csp.result import AnyReport, Result, warned
from csp.scenes import Mosaic, Sea


def with_problem(report: AnyReport, problem: Problem) -> AnyReport:
    rules, defaults = ([rule.text for rule in rs] for rs in (problem.rules, problem.defaults))
    return replace(report, size=problem.board, rules=rules, default_rules=defaults)


def disputed(report: AnyReport, solver: str, faults: list[str]) -> AnyReport:
    reason = f"the {solver} solver gave a layout that fails the verifier; this is a bug in csp"
    return replace(report, status="disagreement", reasons=[reason, *faults[:10]])


def with_answer(
    result: Result,
    problem: Problem,
    answer: Answer,
    monster: Picture,
) -> Result:
    """The answer as it is shown, if the verifier passes it both as given and as shown."""
    layout, inspection = answer.layout, inspect(problem, answer.layout)
    if not inspection.faults and problem.puzzle.kind == "jigsaw":
        layout, picture, hunts = _upright(problem, layout, monster, answer.permits)
        if layout is not answer.layout:
            inspection = inspect(problem, layout)
    if faults := inspection.all_faults if problem.match_seams else inspection.faults:
        return replace(disputed(result, answer.solver, faults), check="disagrees")
    corners = [layout[row][col].tile for row, col in problem.board.corners]
    result = replace(
        result,
        status="solved",
        part1=prod(corners),
        layout=layout,
        corners=corners,
        mismatches=len(inspection.broken),
        broken=inspection.broken,
    )
    if problem.puzzle.kind == "jigsaw":
        return _with_monsters(result, layout, picture, hunts)
    colours = [[problem.puzzle.look(p.tile, p.pose).sides for p in row] for row in layout]
    scene = Mosaic(layout, inspection.broken, colours)
    return replace(result, link=write_link(colours), _scene=scene)


def _upright(
    problem: Problem, layout: Layout, monster: Picture, permits: Callable[[Layout], bool]
) -> tuple[Layout, list[str], list[Hunt]]:
    """Turn the board so that the monsters stand upright, if its shape and the rules let it."""
    picture = joined(problem.puzzle, layout)
    hunts = hunt(picture, monster)
    best = max(each.merit for each in hunts)
    for pose in (each.pose.inverse() for each in hunts if each.merit == best):
        if pose == AS_GIVEN:
            break
        if pose in problem.board.symmetries:
            turned = image(problem.puzzle, layout, pose)
            if not rule_faults(problem, turned) and permits(turned):
                picture = list(posed(picture, pose))
                return turned, picture, hunt(picture, monster)
    return layout, picture, hunts


def _with_monsters(result: Result, layout: Layout, picture: list[str], hunts: list[Hunt]) -> Result:
    best = max(hunts, key=lambda each: each.merit)
    others = {tuple(h.shape): len(h.sightings) for h in hunts if h.shape != best.shape}
    if not best.sightings:
        result = warned(result, "no monster is seen in any orientation, so part 2 counts every #")
    elif elsewhere := sum(others.values()):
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
        _scene=Sea(layout, result.broken or [], picture, best.shape, best.sightings),
    )
