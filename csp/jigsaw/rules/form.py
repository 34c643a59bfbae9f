"""What a rule is: a form to type, and one function of a view. The rules are in `builtin.py`.

By default nothing is assumed of that function, so it cannot lose a layout. A form may opt in to
symmetry, and `look_rule` and `place_rule` make forms that pruning and the search apply early.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from csp.base.grid import AS_GIVEN, POSES, Cell, Pose, Rim
from csp.jigsaw.puzzle.tiles import Look
from csp.jigsaw.rules.view import Conditions, Context, Value, View

# The goals that a rule can set. Each one's score is maximised, in this order.
PREFERENCES = "preferences"
MONSTERS = "monsters"
OBJECTIVE = "objective"
GOALS = (PREFERENCES, MONSTERS, OBJECTIVE)


class Region(NamedTuple):
    """Where and how a tile may lie: in one of some cells, or outside them all."""

    tile: int
    cells: Collection[Cell]
    inside: bool = True
    poses: tuple[Pose, ...] = POSES
    may_be_spare: bool = False

    @property
    def is_pin(self) -> bool:
        """Whether the tile must lie in one particular cell."""
        return self.inside and len(self.cells) == 1 and not self.may_be_spare

    def allows(self, cell: Cell, look: Look) -> bool:
        if (cell in self.cells) != self.inside:
            return False
        return any(pose in self.poses for pose in look.poses)

    def conditions(self, view: View) -> Conditions:
        there = view.any_of(view.at(self.tile, *cell) for cell in self.cells)
        yield there if self.inside else ~there
        if not self.may_be_spare:
            yield view.posed(self.tile, self.poses)


@dataclass(frozen=True, eq=False)
class Form:
    """A kind of rule, such as "corner TILE", with all that a solver may assume of it."""

    syntax: str  # each word in capitals is an argument; a part in [brackets] is optional
    function: Callable[..., Conditions]  # of a view and the arguments
    meaning: str
    # Why the arguments make no sense for a puzzle, if they do not.
    objection: Callable[..., str | None] = lambda puzzle, *arguments: None
    topics: tuple[str, ...] = ()  # a user's rule replaces a format's default on the same topic
    is_own: bool = False  # a user's, or made of one
    is_objective: bool = False  # its function gives a number, to be maximised or minimised

    # The poses of the whole board that keep the rule true. Symmetry breaking trusts this.
    symmetries: tuple[Pose, ...] = (AS_GIVEN,)
    # The poses in which a tile that it does not name may stand in for an identical one.
    twin_poses: tuple[Pose, ...] = ()
    asks_about_cells: bool = True  # what lies in them, and not only where tiles lie
    is_setting: bool = False  # it has no condition: the `Problem` reads it
    relaxes: bool = False  # it only ever admits more layouts, so it is never part of a conflict

    # A goal has these.
    goal: str | None = None  # one of `GOALS`, to which it adds its score
    score: Callable[[View], Value] = lambda view: 0
    minimises: bool = False  # if so, its score is the negative of its objective

    # A local rule has one of these.
    look_test: Callable[..., bool] | None = None
    region: Callable[..., Region] | None = None


@dataclass(frozen=True)
class Rule:
    """A form with its arguments, such as "corner 1951"."""

    text: str  # as typed
    form: Form
    arguments: tuple[Any, ...] = ()
    tiles: tuple[int, ...] = ()  # that it names

    def conditions(self, view: View) -> Conditions:
        return self.form.function(view, *self.arguments)

    def allows(self, context: Context, look: Look, rim: Rim) -> bool:
        """For a look rule: whether the look may lie in a cell with these sides on the rim."""
        if self.form.look_test is None:
            return True
        return self.form.look_test(context, look, rim, *self.arguments)

    @property
    def is_local(self) -> bool:
        """Whether it can be applied cell by cell, before a layout is finished."""
        return bool(self.form.look_test or self.form.region or self.form.is_setting)


def poses_in_all(groups: Iterable[tuple[Pose, ...]]) -> tuple[Pose, ...]:
    """The poses that every one of the groups has."""
    shared = set(POSES).intersection(*set(groups))
    return tuple(pose for pose in POSES if pose in shared)


FORMS: list[Form] = []  # every form that can be typed, a user's too

Define = Callable[[Callable[..., Any]], Form]


def rule(syntax: str, **traits: Any) -> Define:
    """A rule from a function of a view and its arguments. The docstring says what it means."""

    def define(function: Callable[..., Conditions]) -> Form:
        form = Form(syntax, function, str(function.__doc__), **traits)
        FORMS.append(form)
        return form

    return define


def look_rule(syntax: str, **traits: Any) -> Define:
    """A rule from a test that each cell must pass, of its look and of its sides on the rim."""

    def define(test: Callable[..., bool]) -> Form:
        def no_cell_fails(view: View, *arguments: Any) -> Conditions:
            context = view.context
            return view.how_many(lambda look, rim: not test(context, look, rim, *arguments)) == 0

        no_cell_fails.__doc__ = test.__doc__
        return rule(syntax, look_test=test, **traits)(no_cell_fails)

    return define


def place_rule(syntax: str, **traits: Any) -> Define:
    """A rule from a function of the board's size and the arguments, which gives a `Region`."""

    def define(region: Callable[..., Region]) -> Form:
        def lies_there(view: View, *arguments: Any) -> Conditions:
            return region(view.board, *arguments).conditions(view)

        lies_there.__doc__ = region.__doc__
        as_rule = rule(syntax, region=region, twin_poses=POSES, asks_about_cells=False, **traits)
        return as_rule(lies_there)

    return define
