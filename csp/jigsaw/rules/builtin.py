"""Every built-in rule, and `not`, `or` and `prefer`. To add a rule, write one function here."""

from collections.abc import Callable, Sequence
from itertools import compress
from operator import methodcaller
from typing import Any

from csp.base.errors import InputError
from csp.base.grid import EAST, POSES, SIDES, SOUTH, TURNS, Cell, Pose, Rim, Size
from csp.jigsaw.puzzle.tiles import LARGEST, Jigsaw, Label, Look
from csp.jigsaw.rules.form import (
    MONSTERS,
    PREFERENCES,
    Form,
    Region,
    Rule,
    look_rule,
    place_rule,
    rule,
)
from csp.jigsaw.rules.view import Conditions, Context, Value, View

MOST_WEIGHT = 10**9
MEANINGS = {
    "not RULE": "The rule does not hold.",
    "RULE or RULE [or ...]": "One or more hold. `not` binds tighter, and there are no brackets.",
    "prefer RULE [weight N]": "Of the layouts, give one that keeps the most weight of preferences.",
}


def _alike_in(poses: tuple[Pose, ...]) -> dict[str, Any]:
    """A rule about tiles, which these poses keep true: of the whole board, or of a twin."""
    return {"symmetries": poses, "twin_poses": poses, "asks_about_cells": False}


# Where one tile lies.


@place_rule("pin TILE at ROW,COL [turns TURNS] [flipped|unflipped]")
def pin(_: Size, tile: int, row: int, col: int, turns: int | None, flipped: bool | None) -> Region:
    """The tile lies there, in that pose or in one that looks the same."""
    poses = tuple(p for p in POSES if turns in (None, p.turns) and flipped in (None, p.flipped))
    return Region(tile, {(row, col)}, poses=poses)


def pin_rule(tile: int, cell: Cell, pose: Pose | None = None) -> Rule:
    text = f"pin {tile} at {cell[0]},{cell[1]}"
    if pose:
        text += f" turns {pose.turns} {'flipped' if pose.flipped else 'unflipped'}"
    return Rule(text, pin, (tile, *cell, *(pose or (None, None))), (tile,))


@place_rule("ban TILE at ROW,COL")
def ban(_: Size, tile: int, row: int, col: int) -> Region:
    """The tile does not lie there."""
    return Region(tile, {(row, col)}, inside=False, may_be_spare=True)


def ban_rule(tile: int, cell: Cell) -> Rule:
    row, col = cell
    return Rule(f"ban {tile} at {row},{col}", ban, (tile, row, col), (tile,))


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


@rule("adjacent TILE OTHER", objection=_needs_two_tiles, **_alike_in(POSES))
def adjacent(board: View, tile: int, other: int) -> Conditions:
    """The two tiles share a seam."""
    return board.any_of(board.next_to(tile, side, other) for side in SIDES)


@rule("apart TILE OTHER", objection=_needs_two_tiles, **_alike_in(POSES))
def apart(board: View, tile: int, other: int) -> Conditions:
    """The two tiles share no seam."""
    return [~board.next_to(tile, side, other) for side in SIDES]


@rule("TILE left of OTHER", objection=_needs_two_tiles, twin_poses=POSES, asks_about_cells=False)
def left_of(board: View, tile: int, other: int) -> Conditions:
    """The two tiles share a seam, with the first on the left."""
    return board.next_to(tile, EAST, other)


@rule("TILE above OTHER", objection=_needs_two_tiles, twin_poses=POSES, asks_about_cells=False)
def above(board: View, tile: int, other: int) -> Conditions:
    """The two tiles share a seam, with the first on top."""
    return board.next_to(tile, SOUTH, other)


# Poses.


@look_rule("no flips", topics=("flips",), **_alike_in(TURNS))
def no_flips(context: Context, look: Look, rim: Rim) -> bool:
    """No tile is flipped."""
    return not look.flipped


@look_rule("no turns", **_alike_in(POSES[:1]))
def no_turns(context: Context, look: Look, rim: Rim) -> bool:
    """No tile is turned."""
    return look.turns == 0


@rule("flips at most COUNT", topics=("flips",), **_alike_in(TURNS))
def flips_at_most(board: View, count: int) -> Conditions:
    """At most so many tiles are flipped."""
    return board.how_many(lambda look, rim: look.flipped) <= min(count, board.rows * board.cols)


# The rim.


def _needs_colours(puzzle: Jigsaw, colour: Label) -> str | None:
    if puzzle.kind == "pieces":
        return None
    return "pixel tiles have no colours (did you mean 'rim unmatched'?)"


@look_rule("rim unmatched", topics=("rim",), **_alike_in(POSES))
def rim_unmatched(context: Context, look: Look, rim: Rim) -> bool:
    """No side on the rim exactly matches a side of another tile."""
    unmatched = [
        look.poses[0].moves(side) for side in context.fit.unmatched(context.puzzle)[look.tile]
    ]
    return all(side in unmatched for side in compress(SIDES, rim))


@rule("rim free", topics=("rim",), is_setting=True, relaxes=True, **_alike_in(POSES))
def rim_free(board: View) -> Conditions:
    """Any side may lie on the rim."""
    return True


@look_rule("rim COLOUR", topics=("rim",), objection=_needs_colours, **_alike_in(POSES))
def rim_colour(context: Context, look: Look, rim: Rim, colour: Label) -> bool:
    """That colour is on every side of the rim, and on no seam."""
    north, east, south, west = look.sides
    return (north == colour, east == colour, south == colour, west == colour) == rim


@look_rule("outline COLOUR", topics=("rim",), objection=_needs_colours, **_alike_in(POSES))
def outline(context: Context, look: Look, rim: Rim, colour: Label) -> bool:
    """That colour is on every side of the rim, and seams may have it too."""
    return all(label == colour for label in compress(look.sides, rim))


# Monsters.


def _needs_a_picture(puzzle: Jigsaw, *_: int) -> str | None:
    return None if puzzle.pixels else "coloured pieces have no picture, and so no monsters"


_ON_MONSTERS = {"symmetries": POSES, "twin_poses": POSES, "objection": _needs_a_picture}


@rule("monsters at least COUNT", **_ON_MONSTERS)
def monsters_at_least(board: View, count: int) -> Conditions:
    """The picture shows so many monsters, or more, in some orientation."""
    return board.monsters() >= min(count, LARGEST)


@rule("most monsters", goal=MONSTERS, score=methodcaller("monsters"), relaxes=True, **_ON_MONSTERS)
def most_monsters(board: View) -> Conditions:
    """Of the layouts, give one with the most monsters."""
    return True


# What a seam is.


def _needs_pixels(puzzle: Jigsaw, number: int) -> str | None:
    return "coloured pieces have no pixels" if number and puzzle.kind == "pieces" else None


def _needs_halves(puzzle: Jigsaw) -> str | None:
    if min(puzzle.colours.values(), default=0) < 0:
        return None
    return "these sides are no halves, such as 3 and -3, or ant/head and ant/tail"


@rule("halves", is_setting=True, objection=_needs_halves, **_alike_in(POSES))
def halves(board: View) -> Conditions:
    """A side meets only the other half of its own name."""
    return True


@rule("wrap", topics=("rim",), is_setting=True, **_alike_in(POSES))
def wrap(board: View) -> Conditions:
    """Opposite rims match too, as on a torus."""
    return True


@rule(
    "tolerance PIXELS", is_setting=True, relaxes=True, objection=_needs_pixels, **_alike_in(POSES)
)
def tolerance(board: View, pixels: int) -> Conditions:
    """A seam matches if at most so many pixels differ. Of several, the strictest counts."""
    return True


def truth(board: View, rule: Rule) -> Value:
    return board.all_of(rule.conditions(board))


def negation(text: str, rule: Rule) -> Rule:
    return _made_of(text, [rule], lambda board: ~truth(board, rule))


def alternatives(text: str, rules: Sequence[Rule]) -> Rule:
    return _made_of(text, rules, lambda board: board.any_of(truth(board, each) for each in rules))


def preference(text: str, rule: Rule, weight: int) -> Rule:
    if not 1 <= weight <= MOST_WEIGHT:
        raise InputError(f"a weight goes from 1 to {MOST_WEIGHT:,}")

    def score(board: View) -> Value:
        return weight * truth(board, rule)

    return _made_of(text, [rule], lambda board: True, relaxes=True, goal=PREFERENCES, score=score)


def check_is_condition(rule: Rule) -> None:
    if rule.form.is_setting or rule.form.goal:
        cause = "is no condition, so it cannot stand inside not, or, prefer or holds"
        raise InputError(f"'{rule.text}' {cause}")


def _made_of(
    text: str, parts: Sequence[Rule], function: Callable[[View], Conditions], **traits: Any
) -> Rule:
    """It may assume only what all its parts let it."""
    for part in parts:
        check_is_condition(part)
    forms = [part.form for part in parts]
    form = Form(
        text,
        function,
        meaning="",
        symmetries=tuple(p for p in POSES if all(p in each.symmetries for each in forms)),
        twin_poses=tuple(p for p in POSES if all(p in each.twin_poses for each in forms)),
        asks_about_cells=any(each.asks_about_cells for each in forms),
        is_own=any(each.is_own for each in forms),
        topics=tuple(topic for each in forms for topic in each.topics),
        **traits,
    )
    return Rule(text, form, tiles=tuple(tile for part in parts for tile in part.tiles))
