"""Fill in a report: what was asked, and a verified layout with its answers."""

from dataclasses import replace
from itertools import chain
from math import prod
from typing import NamedTuple

from csp.base.errors import plural
from csp.base.grid import AS_GIVEN, Cell, Layout, Mismatch, corner_ids, posed
from csp.base.scenes import Mosaic, Sea
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.monsters import Hunt, best_hunt, hunt, joined
from csp.jigsaw.puzzle.symmetry import image
from csp.jigsaw.solvers.interface import Answer, Run
from csp.jigsaw.verifier import faults_but_for_seams, inspect, rule_faults
from csp.options import ENCODINGS
from csp.result import AnyReport, Report, Result, warned


class _Survey(NamedTuple):
    picture: list[str]
    best: Hunt
    elsewhere: int  # monsters in other orientations


def with_problem(report: AnyReport, problem: Problem) -> AnyReport:
    rules, defaults = ([rule.text for rule in rs] for rs in (problem.rules, problem.defaults))
    return replace(report, size=problem.board, rules=rules, default_rules=defaults)


def with_run(report: AnyReport, run: Run) -> AnyReport:
    return replace(report, solver=run.solver, encoding=run.encoding)


def blame(report: Report) -> str:
    culprit = "csp" if report.encoding in (None, *ENCODINGS) else f"the {report.encoding} encoding"
    return f"this is a bug in {culprit}"


def disputed(report: AnyReport, solver: str, faults: list[str]) -> AnyReport:
    reason = f"the layout from {solver} fails the verifier; {blame(report)}"
    return replace(report, status="disagreement", reasons=[reason, *faults[:10]])


def with_answer(result: Result, problem: Problem, answer: Answer, motifs: str | None) -> Result:
    """The answer as it is shown, if the verifier passes it."""
    sea = None
    if problem.puzzle.kind == "jigsaw" and not faults_but_for_seams(problem, answer.layout):
        answer, sea = _upright(problem, answer)
    layout = answer.layout
    inspection = inspect(problem, layout)
    if faults := inspection.against(problem):
        return replace(disputed(result, str(result.solver), faults), check="disagrees")
    corners = corner_ids(layout)
    unmet = [each for each in (problem.unmet(layout), answer.unmet) if each is not None]
    result = replace(
        result,
        status="solved",
        part1=prod(corners),
        layout=layout,
        corners=corners,
        mismatches=len(inspection.broken),
        broken=inspection.broken,
        unmet=list(chain(*unmet)) if unmet else None,
        merit=problem.merit(layout),
        evaluate=answer.value,
    )
    if sea:
        return _with_monsters(result, layout, sea)
    from csp.jigsaw.formats.links import link_doubt, write_link

    scene = _mosaic(problem, layout, inspection.broken)
    link = write_link(scene.colours, motifs)
    if link and (doubt := link_doubt(scene.colours)):
        result = warned(result, doubt)
    return replace(result, link=link, scene=scene)


def scene_of(
    problem: Problem, layout: Layout, broken: list[Mismatch], empty: frozenset[Cell]
) -> Sea | Mosaic:
    """A layout to draw just as it lies."""
    if not problem.puzzle.pixels:
        return _mosaic(problem, layout, broken)._replace(empty=empty)
    inner = problem.puzzle.pixels - 2
    picture = joined(problem.puzzle, layout)
    for row, col in empty:
        for line in range(row * inner, (row + 1) * inner):
            picture[line] = (
                picture[line][: col * inner] + "." * inner + picture[line][(col + 1) * inner :]
            )
    best = best_hunt(picture, problem.monster)
    return Sea(layout, broken, picture, best.shape, best.sightings, empty)


def _mosaic(problem: Problem, layout: Layout, broken: list[Mismatch]) -> Mosaic:
    puzzle = problem.puzzle
    colours = [[puzzle.look(p.tile, p.pose).sides for p in row] for row in layout]
    names = {label: puzzle.name_of(label) for label in puzzle.colours.values()}
    return Mosaic(layout, broken, colours, names, len(problem.seams))


def _upright(problem: Problem, answer: Answer) -> tuple[Answer, _Survey]:
    """Run the board so that the monsters stand upright, if its shape and the rules let it."""
    picture, monster = joined(problem.puzzle, answer.layout), problem.monster
    hunts = sorted(hunt(picture, monster), key=lambda each: each.merit, reverse=True)
    best = hunts[0]
    # A symmetric pattern looks the same in several poses, which are one orientation.
    others = {tuple(each.shape): len(each.sightings) for each in hunts if each.shape != best.shape}
    survey = _Survey(picture, best, sum(others.values()))
    for pose in (each.pose.inverse() for each in hunts if each.merit == best.merit):
        if pose == AS_GIVEN:
            break
        if pose in problem.board.symmetries:
            turned = _as_good(problem, answer, image(problem.puzzle, answer.layout, pose))
            if turned:
                picture = list(posed(picture, pose))
                [best] = hunt(picture, monster, [AS_GIVEN])
                return turned, survey._replace(picture=picture, best=best)
    return answer, survey


def _as_good(problem: Problem, answer: Answer, turned: Layout) -> Answer | None:
    """The answer for an image of its layout, if that obeys the rules and is just as good."""
    if rule_faults(problem, turned) or problem.merit(turned) != problem.merit(answer.layout):
        return None
    if not problem.is_stated_by_rules:
        return answer.for_image(turned) if answer.for_image else None
    return answer._replace(layout=turned)


def _with_monsters(result: Result, layout: Layout, survey: _Survey) -> Result:
    picture, best, elsewhere = survey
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
