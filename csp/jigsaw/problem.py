"""A puzzle on a board under rules: the one thing that every solver is given."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from csp.grid import AS_GIVEN, POSES, Board, Cell, Pose, Seam
from csp.jigsaw.rule import CellRule, Rule, Spot
from csp.jigsaw.rules import Tolerance, Wrap
from csp.jigsaw.tiles import Jigsaw, Look


@dataclass(frozen=True, eq=False)
class Problem:
    puzzle: Jigsaw
    board: Board
    rules: tuple[Rule, ...] = ()  # the user's
    defaults: tuple[Rule, ...] = ()  # the format's
    match_seams: bool = True
    has_own_constraints: bool = False
    _allowed: dict[object, list[Look]] = field(default_factory=dict, init=False, repr=False)

    @property
    def all_rules(self) -> tuple[Rule, ...]:
        return self.defaults + self.rules

    @property
    def has_spares(self) -> bool:
        return len(self.puzzle.tiles) > self.board.area

    @cached_property
    def wrap(self) -> bool:
        return any(isinstance(rule, Wrap) for rule in self.rules)

    @cached_property
    def tolerance(self) -> int:
        """Of several, the strictest: they must all hold."""
        return min((rule.pixels for rule in self.rules if isinstance(rule, Tolerance)), default=0)

    @cached_property
    def seams(self) -> list[Seam]:
        return list(self.board.seams(self.wrap))

    @cached_property
    def symmetries(self) -> tuple[Pose, ...]:
        """The poses of the whole board that turn any valid layout into a valid layout."""
        if self.has_own_constraints:
            return (AS_GIVEN,)
        kept = {rule.symmetries for rule in self.all_rules}
        return tuple(p for p in self.board.symmetries if all(p in poses for poses in kept))

    @property
    def kept_poses(self) -> list[tuple[Pose, ...]]:
        kept = {rule.symmetries for rule in self.all_rules}
        return [tuple(p for p in POSES if all(p in poses for poses in kept))]

    @cached_property
    def cell_rules(self) -> list[CellRule]:
        return [rule for rule in self.all_rules if isinstance(rule, CellRule)]

    @cached_property
    def named_cells(self) -> set[Cell]:
        return {cell for rule in self.all_rules for cell in rule.cells}

    def kind(self, cell: Cell) -> object:
        """Cells of one kind allow the same looks. Even a large board has few kinds."""
        return cell if cell in self.named_cells else self.board.rim(cell)

    @cached_property
    def kinds(self) -> dict[object, Cell]:
        """One cell of each kind."""
        return {self.kind(cell): cell for cell in self.board.cells()}

    def allowed(self, cell: Cell) -> list[Look]:
        """All the looks that the rules allow in a cell. Cells of one kind share one list."""
        kind = self.kind(cell)
        if kind not in self._allowed:
            self._allowed[kind] = self.allowed_of(cell, self.puzzle.looks)
        return self._allowed[kind]

    def allowed_of(self, cell: Cell, looks: list[Look]) -> list[Look]:
        spot = Spot(cell, self.board.rim(cell))
        for rule in self.cell_rules:
            looks = [look for look in looks if rule.allows(self.puzzle, spot, look)]
        return looks

    def under(self, rules: Iterable[Rule]) -> "Problem":
        """The same problem, with these in place of the user's rules."""
        return replace(self, rules=tuple(rules))

    def unruled(self) -> "Problem":
        """The problem with only those of the user's rules that say what a seam is."""
        return self.under(rule for rule in self.rules if isinstance(rule, Wrap | Tolerance))
