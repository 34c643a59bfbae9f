"""A puzzle on a board under rules: the one thing that every solver is given."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from csp.base.grid import AS_GIVEN, Cell, Layout, Picture, Pose, Seam, Size
from csp.jigsaw.fit import Fit
from csp.jigsaw.monsters import SEA_MONSTER
from csp.jigsaw.rules import builtin
from csp.jigsaw.rules.form import GOALS, OBJECTIVE, PREFERENCES, Form, Region, Rule, poses_in_all
from csp.jigsaw.rules.syntax import holds
from csp.jigsaw.rules.view import (
    Context,
    ContradictedError,
    LayoutView,
    NotModelledError,
    ProbeView,
    RunMode,
    Value,
)
from csp.jigsaw.symmetry import Twins
from csp.jigsaw.tiles import Arrangement, Jigsaw, Look


class Aid(StrEnum):
    """A help to a solver that some models cannot have, and that a comparison may then withhold."""

    SYMMETRY = "symmetry breaking"
    RULES = "pruning by the rules"
    BRANCHING = "our order of branching"
    PRESOLVE = "CP-SAT's presolve"
    SHORT_CUTS = "our short cuts"
    TWINS = "shared variables for twins"


class OwnConstraints(NamedTuple):
    """What a user adds to the CP-SAT model itself. No other solver, and no verifier, can see it."""

    title: str  # a conflict's name for all the constraints that the user left unnamed
    names: list[str]  # the named constraints; filled in when the user's code has run
    lifted: Collection[str] = ()  # the names that are switched off while a conflict is minimised


@dataclass(frozen=True, eq=False)
class Problem:
    """What a layout must satisfy, and the facts that every solver derives from that."""

    puzzle: Jigsaw
    board: Size
    rules: tuple[Rule, ...] = ()  # the user's rules
    defaults: tuple[Rule, ...] = ()  # the rules that the file's format implies
    match_seams: bool = True  # False if seams may mismatch, as under `--best`
    own_constraints: OwnConstraints | None = None
    own_encoding: str | None = None  # the name of a user's encoding
    left_out: frozenset[str] = frozenset()  # the model's constraints that `--without` omits
    withheld: frozenset[Aid] = frozenset()
    is_misread: bool = False  # the file seems miscopied, so the board is only a guess
    is_contradicted: bool = False  # the model of a user's rule has proved wrong, so judge it
    monster: Picture = SEA_MONSTER
    start: Mapping[Cell, Look] = field(default_factory=dict)  # a hint, for some cells or all
    # A cache of how to run each of the user's functions, shared by copies of the problem; see
    # `Context`.
    run_modes: dict[Hashable, RunMode] = field(default_factory=dict)
    # Memoizes `allowed`, by zone.
    _allowed: dict[Hashable, list[Look]] = field(default_factory=dict, init=False, repr=False)

    # The rules.

    @property
    def all_rules(self) -> tuple[Rule, ...]:
        return self.defaults + self.rules

    def rules_of(self, form: Form) -> list[Rule]:
        return [rule for rule in self.all_rules if rule.form is form]

    def under(self, rules: Iterable[Rule]) -> "Problem":
        """The same problem, with `rules` in place of the user's rules."""
        return replace(self, rules=tuple(rules))

    def with_tolerance(self, pixels: int) -> "Problem":
        """The same problem with one more tolerance. The strictest of them counts."""
        return self.under([*self.rules, Rule("", builtin.tolerance, (pixels,))])

    def without_users_rules(self) -> "Problem":
        """The problem with the user's rules dropped, except for settings such as `wrap`."""
        return self.under(rule for rule in self.rules if rule.form.is_setting)

    def as_we_model_it(self) -> "Problem":
        """The same problem without the user's encoding or `--without`, for a cross-check."""
        return replace(self, own_encoding=None, left_out=frozenset())

    @property
    def is_stated_by_rules(self) -> bool:
        """Whether the rules are the whole problem, so that the verifier can check all of it."""
        return self.own_constraints is None and self.own_encoding is None

    @property
    def may_prune_by_rules(self) -> bool:
        """Whether pruning may apply the user's rules.

        It may not under own constraints. They run only once, so a conflict is minimised by
        switching rules off in that one model, and this would not bring pruned candidates back.
        """
        return self.own_constraints is None and Aid.RULES not in self.withheld

    @cached_property
    def why_judged(self) -> NotModelledError | None:
        """Why an own rule must be judged, as an error at its line; None if all can be modelled."""
        own_rules = [rule for rule in self.rules if rule.form.is_own]
        if not own_rules:
            return None
        if self.is_contradicted:
            return ContradictedError()
        any_layout = self.board.in_rows(tile.placed(AS_GIVEN) for tile in self.puzzle.tiles)
        view = ProbeView(self.context, any_layout)
        try:
            for rule in own_rules:  # run each rule only to see whether it raises
                rule.conditions(view)
                rule.form.score(view)
        except NotModelledError as error:
            return error
        return None

    # The goals, which are rules that prefer some layouts to others.

    @property
    def has_goals(self) -> bool:
        return any(rule.form.goal for rule in self.rules)

    def without_goals(self) -> "Problem":
        return self.under(rule for rule in self.rules if not rule.form.goal)

    def scores(self, score_of: Callable[[Rule], Value]) -> dict[str, Value]:
        """For each goal that is set, in order of rank, the sum of its rules' scores."""
        scores = {}
        for goal in GOALS:
            if rules := [rule for rule in self.rules if rule.form.goal == goal]:
                scores[goal] = sum(score_of(rule) for rule in rules)
        return scores

    def merit(self, layout: Layout) -> tuple[int, ...]:
        """A layout's scores, to be compared with another's. The greater is the better."""
        view = LayoutView(self.context, layout)
        return tuple(self.scores(lambda rule: rule.form.score(view)).values())

    @property
    def objective(self) -> Rule | None:
        """The rule that maximises or minimises a user's objective. Its score ranks last."""
        return next((rule for rule in self.rules if rule.form.goal == OBJECTIVE), None)

    @property
    def minimises(self) -> bool:
        return self.objective is not None and self.objective.form.minimises

    def objective_from(self, score: int) -> int:
        """Turn a score, which is always maximised, back into the value of the objective."""
        return -score if self.minimises else score

    def unmet(self, layout: Layout) -> list[str] | None:
        """The preferences that a layout breaks, or None if the problem has no preferences."""
        preferences = [rule for rule in self.rules if rule.form.goal == PREFERENCES]
        if not preferences:
            return None
        view = LayoutView(self.context, layout)
        return [rule.text for rule in preferences if not rule.form.score(view)]

    def is_perfect(self, layout: Layout) -> bool:
        """Whether a layout is trivially optimal: all goals are preferences, and it meets them."""
        only_prefers = all(rule.form.goal in (None, PREFERENCES) for rule in self.rules)
        return only_prefers and not self.unmet(layout)

    # The board and its seams.

    @property
    def has_spares(self) -> bool:
        return len(self.puzzle.tiles) > self.board.area

    @cached_property
    def wrap(self) -> bool:
        return bool(self.rules_of(builtin.wrap))

    @cached_property
    def fit(self) -> Fit:
        tolerances = [rule.arguments[0] for rule in self.rules_of(builtin.tolerance)]
        halves = bool(self.rules_of(builtin.halves))
        return Fit(self.puzzle.tile_width, min(tolerances, default=0), halves)

    @cached_property
    def context(self) -> Context:
        return Context(
            self.puzzle, self.board, self.fit, self.wrap, self.monster, holds, self.run_modes
        )

    @cached_property
    def seams(self) -> list[Seam]:
        return list(self.board.seams(self.wrap))

    def layout_of(self, looks: Arrangement) -> Layout:
        return self.board.in_rows(looks[cell].placement for cell in self.board.cells())

    def fits_itself(self, look: Look) -> bool:
        """Whether a look fits wherever it meets its own far side, on a torus one cell thick."""
        if not self.wrap:
            return True
        north, east, south, west = look.sides
        fits_above = self.board.rows > 1 or not self.fit.misfit(north, south)
        fits_beside = self.board.cols > 1 or not self.fit.misfit(west, east)
        return fits_above and fits_beside

    # Symmetries. A solver need find only one of each set of symmetric layouts.

    @property
    def may_break_symmetry(self) -> bool:
        """False if a user's code may be asymmetric, or if a start hint could be cut off."""
        return self.is_stated_by_rules and not self.start and Aid.SYMMETRY not in self.withheld

    @cached_property
    def rule_symmetries(self) -> tuple[Pose, ...]:
        """The poses of the board that keep every rule true. Some may turn a 3x5 into a 5x3."""
        if not self.may_break_symmetry:
            return (AS_GIVEN,)
        return poses_in_all(rule.form.symmetries for rule in self.all_rules)

    @cached_property
    def symmetries(self) -> tuple[Pose, ...]:
        """The poses of the whole board that turn any valid layout into a valid layout."""
        return tuple(pose for pose in self.board.symmetries if pose in self.rule_symmetries)

    @cached_property
    def twins(self) -> Twins:
        """The identical tiles that the rules cannot tell apart."""
        if not self.may_break_symmetry:
            return Twins(self.puzzle, ())
        poses = poses_in_all(rule.form.twin_poses for rule in self.all_rules)
        named = {tile for rule in self.all_rules for tile in rule.tiles}
        return Twins(self.puzzle, poses, named)

    # What the local rules allow in each cell.

    @cached_property
    def regions(self) -> dict[int, list[Region]]:
        """For each tile that rules place, its regions: cells that it must keep to, or keep off."""
        regions = defaultdict(list)
        for rule in self.all_rules:
            if rule.form.region:
                region = rule.form.region(self.board, *rule.arguments)
                regions[region.tile].append(region)
        return dict(regions)

    @cached_property
    def pinned(self) -> dict[Cell, int]:
        """For each cell that some tile is pinned to, that tile's id."""
        pins = [region for region in self._all_regions if region.is_pin]
        return {cell: pin.tile for pin in pins for cell in pin.cells}

    def zone(self, cell: Cell) -> Hashable:
        """A key that is the same for cells that allow the same looks. A board has few zones."""
        return self.board.rim(cell), self._regions_at.get(cell)

    @cached_property
    def zones(self) -> dict[Hashable, Cell]:
        """One cell of each zone."""
        return {self.zone(cell): cell for cell in self.board.cells()}

    def allowed(self, cell: Cell) -> list[Look]:
        """All the looks that the rules allow in a cell. Cells of one zone share one list."""
        zone = self.zone(cell)
        if zone not in self._allowed:
            looks = self.puzzle.looks
            if cell in self.pinned:
                looks = self.puzzle.looks_of[self.pinned[cell]]
            self._allowed[zone] = self.allowed_of(cell, looks)
        return self._allowed[zone]

    def allowed_of(self, cell: Cell, looks: list[Look]) -> list[Look]:
        """Filter `looks` down to the ones that the rules allow in a cell."""
        if cell in self.pinned:
            looks = [look for look in looks if look.tile == self.pinned[cell]]
        for rule in self._look_rules:
            rim = self.board.rim(cell)
            looks = [look for look in looks if rule.allows(self.context, look, rim)]
        regions = self.regions
        if regions:
            looks = [
                look
                for look in looks
                if look.tile not in regions or self._keeps_to_its_regions(look, cell)
            ]
        return looks

    def _keeps_to_its_regions(self, look: Look, cell: Cell) -> bool:
        return all(region.allows(cell, look) for region in self.regions[look.tile])

    @cached_property
    def _look_rules(self) -> list[Rule]:
        return [rule for rule in self.all_rules if rule.form.look_test]

    @property
    def _all_regions(self) -> list[Region]:
        return [region for regions in self.regions.values() for region in regions]

    @cached_property
    def _regions_at(self) -> dict[Cell, tuple[int, ...]]:
        """For each cell, the indices in `_all_regions` of the regions that list the cell."""
        indices = defaultdict(list)
        for index, region in enumerate(self._all_regions):
            for cell in region.cells:
                indices[cell].append(index)
        return {cell: tuple(at_cell) for cell, at_cell in indices.items()}
