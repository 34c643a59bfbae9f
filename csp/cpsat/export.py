"""Export a model: as text for people (`as_text`), or as a protobuf for programs (`as_proto`).

The model's ledger files each variable under a *family*, and each constraint under a *group*.
"""

from collections.abc import Iterator
from textwrap import wrap

from ortools.sat.python.cp_model import CpModel

from csp.base.columns import GAP
from csp.base.errors import InputError, plural
from csp.cpsat.algebra import Algebra
from csp.cpsat.formulation import Formulation
from csp.cpsat.ledger import Family, Group
from csp.cpsat.logic import bounds_of
from csp.jigsaw.rules.form import OBJECTIVE
from csp.jigsaw.rules.view import Value

WIDTH = 100  # of the summary, in characters
WIDEST_NAME = 30  # a longer name gets a line of its own in the summary
MOST_GROUPS_PER_KIND = 6  # the summary lists this many, and then totals the rest
LARGEST_OBJECTIVE = 2**62  # a weighted sum of goals must fit CP-SAT's 64-bit integers

NO_CANDIDATES = (
    "Pruning left no candidate, so no layout exists. "
    "With --no-prune, or prune=False, you get the whole model."
)
_KINDS = ("encoding", "rule", "own", "definitions")  # of constraint groups, in the order shown
_USERS_VARIABLES = Family("", "You made these yourself.")

Row = tuple[int, str, str]  # a row of the summary: a count, a name, and a sentence


def as_proto(model: Formulation) -> CpModel:
    """A copy in which each constraint has the name of its group, and the goals are one sum."""
    goals = model.goals(model.problem)
    warn_if_empty(model)
    cp = model.cp.clone()
    for group, indexes in model.ledger.groups.items():
        for index in indexes:
            cp.proto.constraints[index].name = group.name
    if goals and cp.has_objective():
        raise InputError("a protobuf cannot hold both goals and an own objective")
    if list(goals) == [OBJECTIVE] and model.problem.minimises:
        cp.minimize(-goals[OBJECTIVE])  # its score is the objective negated, so negate it back
    elif goals:
        cp.maximize(_ranked(list(goals.values())))
    return cp


def warn_if_empty(model: Formulation) -> None:
    if model.size().get("candidates") == 0:
        model.watch.warn(NO_CANDIDATES)


def _ranked(scores: list[Value]) -> Value:
    """A lexicographic objective as one sum, in which each score outweighs all the later scores."""
    total = scores[0]
    for score in scores[1:]:
        least, most = bounds_of(score)
        weight = most - least + 1
        if weight * max(map(abs, bounds_of(total))) > LARGEST_OBJECTIVE:
            raise InputError("these goals are too large to be weighed in one objective")
        total = weight * total + score
    return total


def as_text(model: Formulation) -> Iterator[str]:
    """A summary, and then every constraint and variable in algebra."""
    goals = model.goals(model.problem)  # first, since it may add to the model
    algebra = Algebra(model.cp)
    groups = dict(sorted(model.ledger.groups.items(), key=lambda item: _KINDS.index(item[0].kind)))
    families = _families(model)

    tiles = plural(len(model.puzzle.tiles), "tile")
    size = model.size()
    yield f"The {model.encoding} model of {tiles} on the {model.board} board."
    if size.get("candidates") == 0:
        yield NO_CANDIDATES
    yield from ["", f"Variables: {size['variables']:,}"]
    yield from _summary(
        [(len(each), algebra.name(each[0]), family.meaning) for family, each in families.items()]
    )
    yield from ["", f"Constraints: {size['constraints']:,}"]
    yield from _summary(_constraint_rows(groups, model.problem.left_out))

    yield from _section("goals, in order of rank", _goal_lines(model, goals, algebra))
    for group, indexes in groups.items():
        yield from _section(group.name, [algebra.constraint(index) for index in indexes])
    variables = [index for members in families.values() for index in members]
    yield from _section("variables", [algebra.declaration(index) for index in variables])
    yield from _section("advice to the solver", algebra.advice())


def _families(model: Formulation) -> dict[Family, list[int]]:
    """The indexes of each family's variables. The variables that a user created form one more."""
    families = dict(model.ledger.families)
    ours = {index for members in families.values() for index in members}
    theirs = [index for index in range(len(model.cp.proto.variables)) if index not in ours]
    if theirs:
        families[_USERS_VARIABLES] = theirs
    return families


def _constraint_rows(groups: dict[Group, list[int]], left_out: frozenset[str]) -> list[Row]:
    rows = []
    for kind in _KINDS:
        of_kind = [group for group in groups if group.kind == kind]
        if kind == "own":  # the user has a group even if they added nothing, so skip empty ones
            of_kind = [group for group in of_kind if groups[group]]
        for group in of_kind[:MOST_GROUPS_PER_KIND]:
            meaning = group.meaning
            if kind == "encoding" and group.name in left_out:
                meaning = f"LEFT OUT. {meaning}"
            rows.append((len(groups[group]), group.name, meaning))
        if others := of_kind[MOST_GROUPS_PER_KIND:]:
            count = sum(len(groups[group]) for group in others)
            rows.append((count, f"and {len(others):,} more", "Each is under its name below."))
    return rows


def _summary(rows: list[Row]) -> list[str]:
    """Format the rows in three columns. A long name or sentence continues on the next line."""
    digits = max((len(f"{count:,}") for count, _, _ in rows), default=0)
    name_width = max((len(name) for _, name, _ in rows if len(name) <= WIDEST_NAME), default=0)
    indent = digits + name_width + 3 * len(GAP)
    lines = []
    for count, name, meaning in rows:
        start = f"{GAP}{count:>{digits},}{GAP}{name}"
        if len(name) > WIDEST_NAME:
            lines.append(start)
            start = ""
        for part in wrap(meaning, WIDTH - indent) or [""]:
            lines.append(start.ljust(indent) + part)
            start = ""
    return lines


def _goal_lines(model: Formulation, goals: dict[str, Value], algebra: Algebra) -> list[str]:
    lines = []
    for name, score in goals.items():
        if name == OBJECTIVE and model.problem.minimises:
            lines.append(f"minimize {algebra.expression(-score)}")
        else:
            lines.append(f"maximize {algebra.expression(score)}")
    if own_objective := algebra.objective():
        lines.append(own_objective)
    return lines


def _section(heading: str, lines: list[str]) -> list[str]:
    if not lines:
        return []
    return ["", f"{heading}:", *(f"{GAP}{line}" for line in lines)]
