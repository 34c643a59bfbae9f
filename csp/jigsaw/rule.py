"""What a rule is. The rules themselves are in `rules.py`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeAlias

from csp.grid import POSES, Board, Cell, Layout, Pose, board_of, by_cell
from csp.jigsaw.tiles import Jigsaw, Look

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import BoundedLinearExpression

    from csp.jigsaw.cpsat.variables import Variables

Conditions: TypeAlias = "Iterator[BoundedLinearExpression | bool]"


class Spot(NamedTuple):
    """A cell, and for each of its sides whether that is on the rim."""

    cell: Cell
    rim: tuple[bool, bool, bool, bool]


@dataclass(frozen=True)
class Laid:
    """A finished layout, as a rule asks about it."""

    puzzle: Jigsaw
    layout: Layout
    wrap: bool

    @property
    def board(self) -> Board:
        return board_of(self.layout)

    @cached_property
    def looks(self) -> dict[Cell, Look]:
        return self.puzzle.arranged(self.layout)

    @cached_property
    def where(self) -> dict[int, Cell]:
        """Each tile's cell; spare tiles are absent."""
        return {placement.tile: cell for cell, placement in by_cell(self.layout).items()}

    def touching(self, tile: int, other: int) -> bool:
        if tile not in self.where or other not in self.where:
            return False
        around = self.board.neighbours(self.where[tile], self.wrap)
        return any(cell == self.where[other] for _, cell in around)


@dataclass(frozen=True)
class Rule:
    """A rule as typed. A subclass's fields are the placeholders of its `form`, in lower case."""

    form: ClassVar[str]
    # A user's rule replaces a format's default on the same topic.
    topic: ClassVar[str | None] = None
    # A rule that only ever admits more layouts is never part of a conflict.
    relaxes: ClassVar[bool] = False
    # The poses of the whole board that keep the rule true. Symmetry breaking trusts this.
    symmetries: ClassVar[tuple[Pose, ...]] = POSES

    text: str

    def objection(self, puzzle: Jigsaw) -> str | None:
        """Why the rule makes no sense for this puzzle, if it does not."""
        return None

    def conditions(self, model: Variables) -> Conditions:
        """What the CP-SAT model must satisfy."""
        raise NotImplementedError

    def holds(self, laid: Laid) -> bool:
        raise NotImplementedError

    @property
    def tiles(self) -> tuple[int, ...]:
        """The tiles that the rule names."""
        return tuple(value for name, value in vars(self).items() if name in ("tile", "other"))

    @property
    def cells(self) -> tuple[Cell, ...]:
        """The cells that the rule names."""
        fields = vars(self)
        return ((fields["row"], fields["col"]),) if "row" in fields else ()


@dataclass(frozen=True)
class CellRule(Rule):
    """A rule that judges each cell alone, so pruning and search can apply it early.

    `allows` may tell cells apart by their rim, and by being one of `self.cells`; nothing else.
    """

    def allows(self, puzzle: Jigsaw, spot: Spot, look: Look) -> bool:
        raise NotImplementedError

    def conditions(self, model: Variables) -> Conditions:
        for cell, looks in model.candidates.items():
            spot = Spot(cell, model.board.rim(cell))
            if barred := [look for look in looks if not self.allows(model.puzzle, spot, look)]:
                yield model.shows(cell, barred) == 0

    def holds(self, laid: Laid) -> bool:
        return not any(True for _ in self.offences(laid))

    def offences(self, laid: Laid) -> Iterator[Cell]:
        rim = laid.board.rim
        for cell, look in laid.looks.items():
            if not self.allows(laid.puzzle, Spot(cell, rim(cell)), look):
                yield cell
