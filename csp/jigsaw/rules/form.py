"""`Form` and `Rule`, and the decorators with which `builtin.py` defines its forms.

A form pairs a syntax, such as "corner TILE", with a function that gives conditions on a view. By
default solvers assume nothing about that function, so they cannot lose a layout. A form may declare
its symmetries, which allows symmetry breaking. The forms from `look_rule` and `place_rule` are
*local*: they can be tested cell by cell, so pruning and the search apply them early.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from csp.base.grid import AS_GIVEN, POSES, Cell, Pose, Rim
from csp.jigsaw.rules.view import Conditions, Context, Value, View
from csp.jigsaw.tiles import Look

# The goals that a rule can set. Each one's score is maximised, in this order.
PREFERENCES = "preferences"
MONSTERS = "monsters"
OBJECTIVE = "objective"
GOALS = (PREFERENCES, MONSTERS, OBJECTIVE)

PLACEHOLDER = r"\b[A-Z][A-Z0-9_]*\b"  # a word in capitals, which stands for a number
NUMBER = r"-?\d+"

_OPTIONAL = r" \[(.*?)\]"  # such as " [turns TURNS]"
_YES_OR_NO = r"\[(\w+)\|(\w+)\]"  # such as "[flipped|unflipped]"
_PUNCTUATION = r"[^\w \[\]|]"  # literal characters of a form, which need escaping


class Region(NamedTuple):
    """Where and how a tile may lie: in one of `cells`, or if not `inside`, in none of them."""

    tile: int
    cells: Collection[Cell]
    inside: bool = True
    poses: tuple[Pose, ...] = POSES
    may_be_spare: bool = False  # whether the tile may also be left off the board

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
            yield view.posed(self.tile, self.poses)  # this also puts the tile on the board


@dataclass(frozen=True, eq=False)
class Form:
    """A rule without its arguments, such as "corner TILE", and what a solver may assume of it."""

    syntax: str  # each word in capitals is an argument; a part in [brackets] is optional
    function: Callable[..., Conditions]  # called with a view and the arguments
    meaning: str  # shown to users
    # Gives an error message if the arguments make no sense for the puzzle, or else None.
    objection: Callable[..., str | None] = lambda puzzle, *arguments: None
    topics: tuple[str, ...] = ()  # such as "rim"; a user's rule replaces a default on its topic
    is_own: bool = False  # whether a user defined this form, or any part of it
    is_objective: bool = False  # whether the function gives a number to maximise or minimise

    # The poses of the whole board that keep the rule true. Symmetry breaking trusts this.
    symmetries: tuple[Pose, ...] = (AS_GIVEN,)
    # The rule cannot tell two tiles apart if it names neither, and one of these poses makes them
    # identical. Symmetry breaking may then treat them as twins.
    twin_poses: tuple[Pose, ...] = ()
    asks_about_cells: bool = True  # whether it may ask what a cell holds, not just where a tile is
    is_setting: bool = False  # a setting, such as "wrap", posts no condition; `Problem` reads it
    excludes_nothing: bool = False  # if so, the rule is never in a conflict

    # These fields are for goals only.
    goal: str | None = None  # the member of `GOALS` that the score counts towards
    score: Callable[[View], Value] = lambda view: 0
    minimises: bool = False  # if so, the score is the negated objective

    # `look_rule` sets the first of these fields, and `place_rule` sets the second.
    look_test: Callable[..., bool] | None = None  # called with (context, look, rim, *arguments)
    region: Callable[..., Region] | None = None  # called with (board, *arguments)


@dataclass(frozen=True)
class Rule:
    """A form with its arguments, such as "corner 1951"."""

    text: str  # as typed
    form: Form
    arguments: tuple[Any, ...] = ()
    tiles: tuple[int, ...] = ()  # the ids of the tiles that the rule names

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
    """A decorator that registers a function of a view and the arguments as a `Form`.

    The function's docstring becomes the form's meaning. `traits` are further fields of the form.
    """

    def define(function: Callable[..., Conditions]) -> Form:
        form = Form(syntax, function, str(function.__doc__), **traits)
        FORMS.append(form)
        return form

    return define


def look_rule(syntax: str, **traits: Any) -> Define:
    """Like `rule`, for a test of (context, look, rim, *arguments) that every cell must pass."""

    def define(test: Callable[..., bool]) -> Form:
        def no_cell_fails(view: View, *arguments: Any) -> Conditions:
            context = view.context

            def fails(look: Look, rim: Rim) -> bool:
                return not test(context, look, rim, *arguments)

            return view.how_many(fails) == 0

        no_cell_fails.__doc__ = test.__doc__
        return rule(syntax, look_test=test, **traits)(no_cell_fails)

    return define


def place_rule(syntax: str, **traits: Any) -> Define:
    """Like `rule`, for a function of (board, *arguments) that gives one tile's `Region`."""

    def define(region: Callable[..., Region]) -> Form:
        def lies_there(view: View, *arguments: Any) -> Conditions:
            return region(view.board, *arguments).conditions(view)

        lies_there.__doc__ = region.__doc__
        as_rule = rule(syntax, region=region, twin_poses=POSES, asks_about_cells=False, **traits)
        return as_rule(lies_there)

    return define


# A syntax, such as `pin TILE at ROW,COL [turns TURNS]`, as a regular expression.


def tidied(text: str) -> str:
    """The text with single spaces between its words, and none around a comma."""
    return " ".join(text.split()).replace(" ,", ",").replace(", ", ",")


@cache
def pattern_of(syntax: str, colour: str = NUMBER) -> re.Pattern[str]:
    """A pattern with a named group for each argument. `colour` is the regex for a COLOUR."""
    names: list[str] = []

    def group_for(placeholder: re.Match[str]) -> str:
        name = placeholder[0]
        value = colour if name == "COLOUR" else NUMBER
        if name in names:  # a user's form may repeat a placeholder, but group names must differ
            name = f"{name}_{len(names)}"
        names.append(name)
        return f"(?P<{name}>{value})"

    def group_for_either(words: re.Match[str]) -> str:
        """Turn `[a|b]` into a group named `a` that matches either word.

        The brackets stay, so that the `_OPTIONAL` step below makes the group optional.
        """
        yes, no = words.groups()
        return f"[(?P<{yes}>{yes}|{no})]"

    pattern = re.sub(_PUNCTUATION, lambda mark: "\\" + mark[0], syntax)
    pattern = re.sub(PLACEHOLDER, group_for, pattern)
    pattern = re.sub(_YES_OR_NO, group_for_either, pattern)
    pattern = re.sub(_OPTIONAL, lambda part: f"(?: {part[1]})?", pattern)
    return re.compile(pattern, re.ASCII | re.IGNORECASE)


def wordings(syntax: str) -> Iterator[str]:
    """Expand the optional parts of a syntax: "a [b|c]" gives "a", "a b" and "a c"."""
    optional = re.search(_OPTIONAL, syntax)
    if optional is None:
        yield syntax
        return
    before, after = syntax[: optional.start()], syntax[optional.end() :]
    yield from wordings(before + after)
    for choice in optional[1].split("|"):
        yield from wordings(f"{before} {choice}{after}")
