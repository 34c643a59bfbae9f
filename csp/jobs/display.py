"""Prepare a layout for display: turn it so that its monsters are upright, and make its scene."""

from collections.abc import Mapping
from typing import NamedTuple

from csp.base.grid import AS_GIVEN, Cell, Layout, Mismatch, Placement, posed
from csp.base.scenes import Mosaic, Sea
from csp.jigsaw.answer import Answer
from csp.jigsaw.monsters import Hunt, best_hunt, hunt, joined
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import image
from csp.jigsaw.verifier import rule_faults


class Hunted(NamedTuple):
    """A joined picture, and what hunting it in every orientation found."""

    picture: list[str]
    best: Hunt  # the hunt in the orientation that shows the most monsters
    elsewhere: int  # how many monsters the other orientations show


def upright(problem: Problem, answer: Answer) -> tuple[Answer, Hunted]:
    """Turn the board so that the monsters stand upright, if its shape and the rules let it."""
    picture = joined(problem.puzzle, answer.layout)
    hunts = hunt(picture, problem.monster)
    best = max(hunts, key=lambda found: found.rank)
    # A symmetric pattern has the same shape in several poses, which are one orientation.
    sightings_by_shape = {tuple(found.shape): len(found.sightings) for found in hunts}
    elsewhere = sum(sightings_by_shape.values()) - len(best.sightings)

    for found in hunts:
        if found.rank != best.rank:
            continue
        pose = found.pose.inverse()  # this pose of the board makes those monsters upright
        if pose == AS_GIVEN:  # they are upright already
            break
        if pose not in problem.board.symmetries:
            continue
        turned_answer = _if_as_good(problem, answer, image(problem.puzzle, answer.layout, pose))
        if turned_answer:
            picture = list(posed(picture, pose))
            [best] = hunt(picture, problem.monster, [AS_GIVEN])
            return turned_answer, Hunted(picture, best, elsewhere)
    return answer, Hunted(picture, best, elsewhere)


def _if_as_good(problem: Problem, answer: Answer, turned: Layout) -> Answer | None:
    """The answer with the layout `turned`, or None if that breaks a rule or changes the merit."""
    if rule_faults(problem, turned) or problem.merit(turned) != problem.merit(answer.layout):
        return None
    if problem.is_stated_by_rules:
        return answer._replace(layout=turned)
    # Only the solver's model can check own constraints or an own encoding. An answer offers that
    # check as the callback `for_image`, or else must stay as it is.
    if answer.for_image is None:
        return None
    return answer.for_image(turned)


def padded(problem: Problem, laid: Mapping[Cell, Placement]) -> tuple[Layout, frozenset[Cell]]:
    """Fill a partial layout with a dummy tile. Return the layout and the cells that were empty."""
    cells = list(problem.board.cells())
    filler = problem.puzzle.tiles[0].placed(AS_GIVEN)
    layout = problem.board.in_rows(laid.get(cell, filler) for cell in cells)
    return layout, frozenset(cell for cell in cells if cell not in laid)


def scene_of(
    problem: Problem, layout: Layout, broken: list[Mismatch], empty: frozenset[Cell]
) -> Sea | Mosaic:
    """The scene of a layout, without turning it. The tiles in the `empty` cells are hidden."""
    if not problem.puzzle.has_pixels:
        return mosaic_of(problem, layout, broken)._replace(empty=empty)
    inner_width = (
        problem.puzzle.tile_width - 2
    )  # joining drops a tile's border, a pixel on each side
    picture = _blanked(joined(problem.puzzle, layout), empty, inner_width)
    best = best_hunt(picture, problem.monster)
    return Sea(layout, broken, picture, best.shape, best.sightings, empty)


def _blanked(picture: list[str], cells: frozenset[Cell], width: int) -> list[str]:
    """The picture with `.` all over the given cells, each of which is `width` pixels square."""
    pixels = [list(line) for line in picture]
    for row, col in cells:
        for line in pixels[row * width : (row + 1) * width]:
            line[col * width : (col + 1) * width] = "." * width
    return ["".join(line) for line in pixels]


def mosaic_of(problem: Problem, layout: Layout, broken: list[Mismatch]) -> Mosaic:
    puzzle = problem.puzzle
    colours = [[puzzle.look(laid.tile, laid.pose).sides for laid in row] for row in layout]
    names = {label: puzzle.name_of(label) for label in puzzle.colours.values()}
    return Mosaic(layout, broken, colours, names, len(problem.seams))
