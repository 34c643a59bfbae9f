"""Keep account of a model: what each variable is, and why each constraint is there."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from ortools.sat.python.cp_model import CpModel, Domain, IntVar


class Family(NamedTuple):
    """Variables of one sort."""

    template: str  # of their names, such as "tile{}_row"; `{n}` is a running number
    meaning: str


class Group(NamedTuple):
    """Constraints that are there for one reason."""

    kind: Literal["encoding", "rule", "own", "definitions"]
    name: str
    meaning: str


DEFINITIONS = Group("definitions", "definitions", "These give the variables their meanings.")


class Ledger:
    """Makes a model's variables, and notes which group each new constraint falls into.

    Constraints are added straight to the model. They belong to whichever group is open.
    """

    def __init__(self) -> None:
        self.cp = CpModel()
        self.families: dict[Family, list[int]] = {}  # the indexes of each one's variables
        self._groups: dict[Group, list[int]] = {}  # and of each one's constraints
        self._open = DEFINITIONS
        self._filed = 0  # how many constraints are in a group so far

    def new_bool(self, family: Family, *parts: object) -> IntVar:
        """A Boolean, whose name is the family's template with some `parts` filled in."""
        variable = self.cp.new_bool_var(self._name(family, parts))
        self.families[family].append(variable.index)
        return variable

    def new_int(self, domain: Domain, family: Family, *parts: object) -> IntVar:
        variable = self.cp.new_int_var_from_domain(domain, self._name(family, parts))
        self.families[family].append(variable.index)
        return variable

    def _name(self, family: Family, parts: tuple[object, ...]) -> str:
        members = self.families.setdefault(family, [])
        return family.template.format(*parts, n=len(members) + 1)

    def open(self, group: Group) -> None:
        """From now on, new constraints belong to this group."""
        added = len(self.cp.proto.constraints)
        self._groups.setdefault(self._open, []).extend(range(self._filed, added))
        self._filed = added
        self._open = group
        self._groups.setdefault(group, [])

    @contextmanager
    def under(self, group: Group) -> Iterator[None]:
        """Open a group for the length of a block."""
        before = self._open
        self.open(group)
        try:
            yield
        finally:
            self.open(before)

    @property
    def groups(self) -> dict[Group, list[int]]:
        """Every group that was ever opened, with the indexes of its constraints."""
        self.open(self._open)  # which files the latest constraints
        return self._groups
