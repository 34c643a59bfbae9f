"""Every built-in rule. To add a rule, write one function here.

The decorators come from `form.py`, and their keywords are fields of `Form`. The docstring of each
rule is shown to users as its meaning.
"""

from typing import Any

from csp.base.grid import AS_GIVEN, EAST, POSES, SIDES, SOUTH, TURNS, Cell, Pose, Rim, Size
from csp.jigsaw.rules.form import (
    MONSTERS,
    Region,
    Rule,
    look_rule,
    place_rule,
    rule,
)
from csp.jigsaw.rules.view import Conditions, Context, View
from csp.jigsaw.tiles import LARGEST, Jigsaw, Label, Look


def _invariant_under(poses: tuple[Pose, ...]) -> dict[str, Any]:
    """Give the `Form` fields of a rule that is invariant under these poses.

    The rule stays true if the whole board takes one of the poses. It also stays true if two tiles
    are swapped that one of the poses makes identical, unless it names either. It does not ask what
    a particular cell holds.
    """
    return {"symmetries": poses, "twin_poses": poses, "asks_about_cells": False}


# Where one tile lies.


@place_rule("pin TILE at ROW,COL [turns TURNS] [flipped|unflipped]")
def pin(_: Size, tile: int, row: int, col: int, turns: int | None, flipped: bool | None) -> Region:
    """The tile lies there, in that pose or in one that looks the same."""
    poses = list(POSES)
    if turns is not None:
        poses = [pose for pose in poses if pose.turns == turns]
    if flipped is not None:
        poses = [pose for pose in poses if pose.flipped == flipped]
    return Region(tile, {(row, col)}, poses=tuple(poses))


def pin_rule(tile: int, cell: Cell, pose: Pose | None = None) -> Rule:
    row, col = cell
    text = f"pin {tile} at {row},{col}"
    if pose is None:
        any_turns = any_flip = None
        return Rule(text, pin, (tile, row, col, any_turns, any_flip), tiles=(tile,))
    text += f" turns {pose.turns} {'flipped' if pose.flipped else 'unflipped'}"
    return Rule(text, pin, (tile, row, col, pose.turns, pose.flipped), tiles=(tile,))


@place_rule("ban TILE at ROW,COL")
def ban(_: Size, tile: int, row: int, col: int) -> Region:
    """The tile does not lie there."""
    return Region(tile, {(row, col)}, inside=False, may_be_spare=True)


def ban_rule(tile: int, cell: Cell) -> Rule:
    row, col = cell
    return Rule(f"ban {tile} at {row},{col}", ban, (tile, row, col), tiles=(tile,))


@place_rule("corner TILE", symmetries=POSES)
def corner(board: Size, tile: int) -> Region:
    """The tile lies in a corner."""
    return Region(tile, set(board.corners))


@place_rule("border TILE", symmetries=POSES)
def border(board: Size, tile: int) -> Region:
    """The tile lies in an outer cell, which may be a corner."""
    return Region(tile, set(board.border))


@place_rule("inner TILE", symmetries=POSES)
def inner(board: Size, tile: int) -> Region:
    """The tile lies on the board, but in no outer cell."""
    return Region(tile, set(board.border), inside=False)


@place_rule("TILE in row ROW")
def in_row(board: Size, tile: int, row: int) -> Region:
    """The tile lies in that row."""
    return Region(tile, {(row, col) for col in range(board.cols)})


@place_rule("TILE in column COL")
def in_column(board: Size, tile: int, col: int) -> Region:
    """The tile lies in that column."""
    return Region(tile, {(row, col) for row in range(board.rows)})


# How two tiles lie.


def _needs_two_tiles(puzzle: Jigsaw, tile: int, other: int) -> str | None:
    return "it needs two different tiles" if tile == other else None


@rule("adjacent TILE OTHER", objection=_needs_two_tiles, **_invariant_under(POSES))
def adjacent(view: View, tile: int, other: int) -> Conditions:
    """The two tiles share a seam."""
    return view.any_of(view.next_to(tile, side, other) for side in SIDES)


@rule("apart TILE OTHER", objection=_needs_two_tiles, **_invariant_under(POSES))
def apart(view: View, tile: int, other: int) -> Conditions:
    """The two tiles share no seam."""
    return [~view.next_to(tile, side, other) for side in SIDES]


@rule("TILE left of OTHER", objection=_needs_two_tiles, twin_poses=POSES, asks_about_cells=False)
def left_of(view: View, tile: int, other: int) -> Conditions:
    """The two tiles share a seam, with the first on the left."""
    return view.next_to(tile, EAST, other)


@rule("TILE above OTHER", objection=_needs_two_tiles, twin_poses=POSES, asks_about_cells=False)
def above(view: View, tile: int, other: int) -> Conditions:
    """The two tiles share a seam, with the first on top."""
    return view.next_to(tile, SOUTH, other)


# Poses.


@look_rule("no flips", topics=("flips",), **_invariant_under(TURNS))
def no_flips(context: Context, look: Look, rim: Rim) -> bool:
    """No tile is flipped."""
    return not look.flipped


@look_rule("no turns", **_invariant_under((AS_GIVEN,)))
def no_turns(context: Context, look: Look, rim: Rim) -> bool:
    """No tile is turned."""
    return look.turns == 0


@rule("flips at most COUNT", topics=("flips",), **_invariant_under(TURNS))
def flips_at_most(view: View, count: int) -> Conditions:
    """At most so many tiles are flipped."""
    most = min(count, view.board.area)  # a typed count may be too large for CP-SAT
    return view.how_many(lambda look, rim: look.flipped) <= most


# The rim.


def _needs_colours(puzzle: Jigsaw, colour: Label) -> str | None:
    if not puzzle.has_pixels:
        return None
    return "pixel tiles have no colours (did you mean 'rim unmatched'?)"


@look_rule("rim unmatched", topics=("rim",), **_invariant_under(POSES))
def rim_unmatched(context: Context, look: Look, rim: Rim) -> bool:
    """No side on the rim exactly matches a side of another tile."""
    unmatched_as_given = context.fit.unmatched(context.puzzle)[look.tile]
    pose = look.poses[0]  # all of a look's poses show the same sides
    unmatched_as_posed = [pose.moves(side) for side in unmatched_as_given]
    return all(side in unmatched_as_posed for side in SIDES if rim[side])


@rule(
    "rim free", topics=("rim",), is_setting=True, excludes_nothing=True, **_invariant_under(POSES)
)
def rim_free(view: View) -> Conditions:
    """Any side may lie on the rim."""
    return True


@look_rule("rim COLOUR", topics=("rim",), objection=_needs_colours, **_invariant_under(POSES))
def rim_colour(context: Context, look: Look, rim: Rim, colour: Label) -> bool:
    """That colour is on every side of the rim, and on no seam."""
    north, east, south, west = look.sides
    return (north == colour, east == colour, south == colour, west == colour) == rim


@look_rule("outline COLOUR", topics=("rim",), objection=_needs_colours, **_invariant_under(POSES))
def outline(context: Context, look: Look, rim: Rim, colour: Label) -> bool:
    """That colour is on every side of the rim, and seams may have it too."""
    return all(look.sides[side] == colour for side in SIDES if rim[side])


# Monsters.


def _needs_a_picture(puzzle: Jigsaw, *_: int) -> str | None:
    return None if puzzle.has_pixels else "coloured pieces have no picture, and so no monsters"


_ON_MONSTERS = {"symmetries": POSES, "twin_poses": POSES, "objection": _needs_a_picture}


@rule("monsters at least COUNT", **_ON_MONSTERS)
def monsters_at_least(view: View, count: int) -> Conditions:
    """The picture shows so many monsters, or more, in some orientation."""
    return view.monsters() >= min(count, LARGEST)  # a typed count may be too large for CP-SAT


@rule(
    "most monsters",
    goal=MONSTERS,
    score=lambda view: view.monsters(),
    excludes_nothing=True,
    **_ON_MONSTERS,
)
def most_monsters(view: View) -> Conditions:
    """Of the layouts, give one with the most monsters."""
    return True


# Settings that change which sides fit or touch. `Problem` reads them, so they post no condition.


def _needs_pixels(puzzle: Jigsaw, tolerance: int) -> str | None:
    return "coloured pieces have no pixels" if tolerance > 0 and not puzzle.has_pixels else None


def _needs_halves(puzzle: Jigsaw) -> str | None:
    if any(label < 0 for label in puzzle.colours.values()):
        return None
    return "these sides are no halves, such as 3 and -3, or ant/head and ant/tail"


@rule("halves", is_setting=True, objection=_needs_halves, **_invariant_under(POSES))
def halves(view: View) -> Conditions:
    """A side meets only the other half of its own name."""
    return True


@rule("wrap", topics=("rim",), is_setting=True, **_invariant_under(POSES))
def wrap(view: View) -> Conditions:
    """Opposite rims match too, as on a torus."""
    return True


@rule(
    "tolerance PIXELS",
    is_setting=True,
    excludes_nothing=True,
    objection=_needs_pixels,
    **_invariant_under(POSES),
)
def tolerance(view: View, pixels: int) -> Conditions:
    """A seam matches if at most so many pixels differ. Of several, the strictest counts."""
    return True
