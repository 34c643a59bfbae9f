"""A puzzle on a board under rules: the one thing that every solver is given."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from csp.base.grid import AS_GIVEN, POSES, Cell, Layout, Picture, Pose, Seam, Size
from csp.jigsaw.puzzle.fit import Fit
from csp.jigsaw.puzzle.monsters import SEA_MONSTER
from csp.jigsaw.puzzle.symmetry import Twins
from csp.jigsaw.puzzle.tiles import Arrangement, Jigsaw, Look
from csp.jigsaw.rules import builtin
from csp.jigsaw.rules.form import GOALS, PREFERENCES, Form, Region, Rule
from csp.jigsaw.rules.syntax import holds
from csp.jigsaw.rules.view import Context, LayoutView, NotModelledError, Value, View


class OwnConstraints(NamedTuple):
    """What a user adds to the CP-SAT model itself. No other solver, and no verifier, can see it."""

    title: str
    names: list[str]  # that a conflict may list; known once the constraints have run
    constrain: Callable[[Any], None] | None = None  # adds them to a new model
    model: Any = None  # or a model that has them already
    lifted: Collection[str] = ()  # those of the names that an explanation has switched off


class Encoder(NamedTuple):
    """How the cell model says "each tile once" and "seams match". Both functions take the model."""

    name: str
    assign: Callable[[Any], None]
    match: Callable[[Any], None]


@dataclass(frozen=True, eq=False)
class Problem:
    puzzle: Jigsaw
    board: Size
    rules: tuple[Rule, ...] = ()  # the user's
    defaults: tuple[Rule, ...] = ()  # the format's
    match_seams: bool = True
    own: OwnConstraints | None = None
    own_encoding: Encoder | None = None
    is_misread: bool = False  # whether the board is a guess that a slip in the file has forced
    monster: Picture = SEA_MONSTER
    start: Mapping[Cell, Look] = field(default_factory=dict)  # a hint, for some cells or all
    _allowed: dict[Hashable, list[Look]] = field(default_factory=dict, init=False, repr=False)

    @property
    def all_rules(self) -> tuple[Rule, ...]:
        return self.defaults + self.rules

    def rules_of(self, form: Form) -> list[Rule]:
        return [rule for rule in self.all_rules if rule.form is form]

    def under(self, rules: Iterable[Rule]) -> "Problem":
        """The same problem, with these in place of the user's rules."""
        return replace(self, rules=tuple(rules))

    def relaxed(self) -> "Problem":
        """The problem with only those of the user's rules that say what a seam is."""
        return self.under(rule for rule in self.rules if rule.form.is_setting)

    @property
    def is_stated_by_rules(self) -> bool:
        """Whether the verifier can tell all that is asked. If not, only the CP-SAT model can."""
        return not (self.own or self.own_encoding)

    @property
    def may_break_symmetry(self) -> bool:
        """Of the board, or between twins. It could lose a start."""
        return self.is_stated_by_rules and not self.start

    @property
    def may_prune_by_rules(self) -> bool:
        """Own constraints keep one model, in which an explanation must be able to lift a rule."""
        return not self.own

    @cached_property
    def judged(self) -> NotModelledError | None:
        """The first line of a user's rule that needs a value. Any layout will do to find it."""
        if not (rules := [rule for rule in self.rules if rule.form.is_own]):
            return None
        layout = self.board.in_rows(tile.placed(AS_GIVEN) for tile in self.puzzle.tiles)
        view = LayoutView(self.context, layout, has_values=False)
        try:
            for rule in rules:
                rule.conditions(view)
                rule.form.score(view)
        except NotModelledError as error:
            return error
        return None

    def without_goals(self) -> "Problem":
        return self.under(rule for rule in self.rules if not rule.form.goal)

    @property
    def has_goals(self) -> bool:
        return any(rule.form.goal for rule in self.rules)

    def scores(self, board: View) -> dict[str, Value]:
        """For each goal that a rule sets, in order, how well a board meets it."""
        by_goal = {goal: [r.form for r in self.rules if r.form.goal == goal] for goal in GOALS}
        return {
            g: sum(form.score(board) for form in forms) for g, forms in by_goal.items() if forms
        }

    def merit(self, layout: Layout) -> tuple[int, ...]:
        """A greater one is better."""
        return tuple(self.scores(LayoutView(self.context, layout)).values())

    def unmet(self, layout: Layout) -> list[str] | None:
        """The preferences that a layout does not keep; None if there are none to keep."""
        wishes = [rule for rule in self.rules if rule.form.goal == PREFERENCES]
        laid = LayoutView(self.context, layout)
        return [rule.text for rule in wishes if not rule.form.score(laid)] if wishes else None

    @property
    def has_spares(self) -> bool:
        return len(self.puzzle.tiles) > self.board.area

    @cached_property
    def wrap(self) -> bool:
        return bool(self.rules_of(builtin.wrap))

    @cached_property
    def fit(self) -> Fit:
        tolerances = [rule.arguments[0] for rule in self.rules_of(builtin.tolerance)]
        return Fit(
            self.puzzle.pixels, min(tolerances, default=0), bool(self.rules_of(builtin.halves))
        )

    @cached_property
    def context(self) -> Context:
        return Context(self.puzzle, self.board, self.fit, self.wrap, self.monster, holds)

    @cached_property
    def seams(self) -> list[Seam]:
        return list(self.board.seams(self.wrap))

    @cached_property
    def rule_symmetries(self) -> tuple[Pose, ...]:
        """The poses of the whole board that keep every rule true, whatever they do to its shape."""
        kept = {rule.form.symmetries for rule in self.all_rules}
        if not self.may_break_symmetry:
            return (AS_GIVEN,)
        return tuple(p for p in POSES if all(p in k for k in kept))

    @cached_property
    def symmetries(self) -> tuple[Pose, ...]:
        """The poses of the whole board that turn any valid layout into a valid layout."""
        return tuple(pose for pose in self.board.symmetries if pose in self.rule_symmetries)

    @cached_property
    def twins(self) -> Twins:
        """The identical tiles that the rules cannot tell apart."""
        kept = {rule.form.twin_poses for rule in self.all_rules}
        poses = [pose for pose in POSES if all(pose in each for each in kept)]
        if not self.may_break_symmetry:
            poses = []
        return Twins(self.puzzle, poses, {tile for rule in self.all_rules for tile in rule.tiles})

    def layout_of(self, looks: Arrangement) -> Layout:
        return self.board.in_rows(looks[cell].placement for cell in self.board.cells())

    def fits_itself(self, look: Look) -> bool:
        """On a torus one cell thick, a tile meets its own far side."""
        if not self.wrap:
            return True
        north, east, south, west = look.sides
        ends = ((self.board.rows, north, south), (self.board.cols, west, east))
        return not any(size == 1 and self.fit.misfit(one, other) for size, one, other in ends)

    # What the local rules allow in each cell.

    @cached_property
    def regions(self) -> dict[int, list[Region]]:
        """By tile."""
        regions = defaultdict(list)
        for rule in self.all_rules:
            if rule.form.region:
                region = rule.form.region(self.board, *rule.arguments)
                regions[region.tile].append(region)
        return dict(regions)

    @cached_property
    def look_rules(self) -> list[Rule]:
        return [rule for rule in self.all_rules if rule.form.look_test]

    def zone(self, cell: Cell) -> Hashable:
        """Cells of one zone allow the same looks. Even a large board has few zones."""
        return self.board.rim(cell), self._regions_at.get(cell)

    @cached_property
    def zones(self) -> dict[Hashable, Cell]:
        """One cell of each zone."""
        return {self.zone(cell): cell for cell in self.board.cells()}

    def allowed(self, cell: Cell) -> list[Look]:
        """All the looks that the rules allow in a cell. Cells of one zone share one list."""
        zone, puzzle = self.zone(cell), self.puzzle
        if zone not in self._allowed:
            looks = puzzle.looks_of[self.pinned[cell]] if cell in self.pinned else puzzle.looks
            self._allowed[zone] = self.allowed_of(cell, looks)
        return self._allowed[zone]

    def allowed_of(self, cell: Cell, looks: list[Look]) -> list[Look]:
        if cell in self.pinned:
            looks = [look for look in looks if look.tile == self.pinned[cell]]
        for rule in self.look_rules:
            rim = self.board.rim(cell)
            looks = [look for look in looks if rule.allows(self.context, look, rim)]
        if not (regions := self.regions):
            return looks
        return [
            look
            for look in looks
            if look.tile not in regions or all(r.allows(cell, look) for r in regions[look.tile])
        ]

    @cached_property
    def _regions_at(self) -> dict[Cell, tuple[int, ...]]:
        """For each cell, the numbers of the regions that name it."""
        numbers = defaultdict(list)
        for number, region in enumerate(r for each in self.regions.values() for r in each):
            for cell in region.cells:
                numbers[cell].append(number)
        return {cell: tuple(each) for cell, each in numbers.items()}

    @cached_property
    def pinned(self) -> dict[Cell, int]:
        """The cells that a tile must have, since its region has no other."""
        return {
            min(region.cells): region.tile
            for each in self.regions.values()
            for region in each
            if region.inside and len(region.cells) == 1 and not region.may_be_spare
        }
