"""Every rule: how it is typed, what it asks of the model, and how a layout is held to it.

To add one, write a class here and put it in `RULES`.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING

from csp.grid import AS_GIVEN, SIDES, TURNS
from csp.jigsaw.rule import CellRule, Conditions, Laid, Rule, Spot
from csp.jigsaw.tiles import Jigsaw, Look

if TYPE_CHECKING:
    from csp.jigsaw.cpsat.variables import Variables


@dataclass(frozen=True)
class Pin(CellRule):
    form = "pin TILE at ROW,COL [turns TURNS] [flipped|unflipped]"
    symmetries = (AS_GIVEN,)

    tile: int
    row: int
    col: int
    turns: int | None = None
    flipped: bool | None = None

    def objection(self, puzzle: Jigsaw) -> str | None:
        if self.turns is None or self.turns <= 3:
            return None
        return f"turns go from 0 to 3 (did you mean 'turns {self.turns % 4}'?)"

    def allows(self, puzzle: Jigsaw, spot: Spot, look: Look) -> bool:
        if spot.cell != (self.row, self.col):
            return look.tile != self.tile
        return look.tile == self.tile and any(
            self.turns in (None, turns) and self.flipped in (None, flipped)
            for turns, flipped in look.poses
        )


@dataclass(frozen=True)
class Ban(CellRule):
    form = "ban TILE at ROW,COL"
    symmetries = (AS_GIVEN,)

    tile: int
    row: int
    col: int

    def allows(self, puzzle: Jigsaw, spot: Spot, look: Look) -> bool:
        return look.tile != self.tile or spot.cell != (self.row, self.col)


@dataclass(frozen=True)
class _Region(CellRule):
    """The tile is on the board, in a cell of some kind."""

    tile: int

    def contains(self, north: bool, east: bool, south: bool, west: bool) -> bool:
        raise NotImplementedError

    def allows(self, puzzle: Jigsaw, spot: Spot, look: Look) -> bool:
        return look.tile != self.tile or self.contains(*spot.rim)

    def conditions(self, model: Variables) -> Conditions:
        yield from super().conditions(model)
        yield model.used(self.tile) == 1

    def holds(self, laid: Laid) -> bool:
        return self.tile in laid.where and super().holds(laid)


class Corner(_Region):
    form = "corner TILE"

    def contains(self, north: bool, east: bool, south: bool, west: bool) -> bool:
        return (north or south) and (east or west)


class Border(_Region):
    form = "border TILE"

    def contains(self, north: bool, east: bool, south: bool, west: bool) -> bool:
        return north or east or south or west


class Inner(_Region):
    form = "inner TILE"

    def contains(self, north: bool, east: bool, south: bool, west: bool) -> bool:
        return not (north or east or south or west)


@dataclass(frozen=True)
class _Pair(Rule):
    tile: int
    other: int

    def objection(self, puzzle: Jigsaw) -> str | None:
        return "it needs two different tiles" if self.tile == self.other else None


class Adjacent(_Pair):
    form = "adjacent TILE OTHER"

    def conditions(self, model: Variables) -> Conditions:
        yield model.used(self.tile) == 1
        for cell in model.homes(self.tile):
            yield model.at(self.tile, *cell) <= model.beside(self.other, *cell)

    def holds(self, laid: Laid) -> bool:
        return laid.touching(self.tile, self.other)


class Apart(_Pair):
    form = "apart TILE OTHER"

    def conditions(self, model: Variables) -> Conditions:
        for cell in model.homes(self.tile):
            yield model.at(self.tile, *cell) + model.beside(self.other, *cell) <= 1

    def holds(self, laid: Laid) -> bool:
        return not laid.touching(self.tile, self.other)


class NoFlips(CellRule):
    form = "no flips"
    topic = "flips"
    symmetries = TURNS

    def allows(self, puzzle: Jigsaw, spot: Spot, look: Look) -> bool:
        return not look.flipped


class NoTurns(CellRule):
    form = "no turns"
    symmetries = (AS_GIVEN,)

    def allows(self, puzzle: Jigsaw, spot: Spot, look: Look) -> bool:
        return look.turns == 0


@dataclass(frozen=True)
class FlipsAtMost(Rule):
    form = "flips at most COUNT"
    topic = "flips"
    symmetries = TURNS

    count: int

    def conditions(self, model: Variables) -> Conditions:
        flips = (
            model.shows(cell, [look for look in looks if look.flipped])
            for cell, looks in model.candidates.items()
        )
        yield sum(flips) <= min(self.count, model.board.area)

    def holds(self, laid: Laid) -> bool:
        return sum(look.flipped for look in laid.looks.values()) <= self.count


class RimUnmatched(CellRule):
    form = "rim unmatched"
    topic = "rim"

    def allows(self, puzzle: Jigsaw, spot: Spot, look: Look) -> bool:
        unmatched = [look.poses[0].moves(side) for side in puzzle.unmatched[look.tile]]
        return all(side in unmatched for side in compress(SIDES, spot.rim))


@dataclass(frozen=True)
class RimColour(CellRule):
    form = "rim COLOUR"
    topic = "rim"

    colour: int

    def objection(self, puzzle: Jigsaw) -> str | None:
        if puzzle.kind == "pieces":
            return None
        return "pixel tiles have no colours (did you mean 'rim unmatched'?)"

    def allows(self, puzzle: Jigsaw, spot: Spot, look: Look) -> bool:
        north, east, south, west = look.sides
        rim = self.colour
        return (north == rim, east == rim, south == rim, west == rim) == spot.rim


class Setting(Rule):
    """A rule that adds no condition of its own: `Problem` reads it, and so do all the seams."""

    def conditions(self, model: Variables) -> Conditions:
        yield from ()

    def holds(self, laid: Laid) -> bool:
        return True


class RimFree(Setting):
    form = "rim free"
    topic = "rim"
    relaxes = True


class Wrap(Setting):
    form = "wrap"
    topic = "rim"


@dataclass(frozen=True)
class Tolerance(Setting):
    form = "tolerance PIXELS"
    relaxes = True

    pixels: int

    def objection(self, puzzle: Jigsaw) -> str | None:
        return "coloured pieces have no pixels" if self.pixels and puzzle.kind == "pieces" else None


RULES: tuple[type[Rule], ...] = (
    *(Pin, Ban, Corner, Border, Inner, Adjacent, Apart),
    *(NoFlips, NoTurns, FlipsAtMost),
    *(RimUnmatched, RimColour, RimFree, Wrap, Tolerance),
)
