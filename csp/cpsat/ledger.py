"""Record what each variable of a model means, and why each constraint is there.

`export.py` prints these records, and `own_constraints.py` finds a user's constraints by them.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from ortools.sat.python.cp_model import CpModel, Domain, IntVar


class Family(NamedTuple):
    """Variables that share a naming template and a meaning."""

    template: str  # such as "tile{}_row"; `{n}` numbers the family's variables from 1
    meaning: str


class Group(NamedTuple):
    """Constraints that are there for one reason."""

    kind: Literal["encoding", "rule", "own", "definitions"]
    name: str
    meaning: str


DEFINITIONS = Group("definitions", "definitions", "These give the variables their meanings.")


class Ledger:
    """Creates a model's variables, and records the group of each constraint.

    Callers add constraints directly to `cp`. A constraint belongs to the group that was open when
    it was added.
    """

    def __init__(self) -> None:
        self.cp = CpModel()
        # The indexes of each family's variables.
        self.families: dict[Family, list[int]] = defaultdict(list)
        self._groups: dict[Group, list[int]] = {}  # the indexes of each group's constraints
        self._open = DEFINITIONS
        self._filed = 0  # how many constraints have been recorded in `_groups`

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
        return family.template.format(*parts, n=len(self.families[family]) + 1)

    def open(self, group: Group) -> None:
        """From now on, new constraints belong to this group."""
        added = len(self.cp.proto.constraints)
        self._groups.setdefault(self._open, []).extend(range(self._filed, added))
        self._filed = added
        self._open = group
        self._groups.setdefault(group, [])

    @contextmanager
    def under(self, group: Group) -> Iterator[None]:
        """Open a group for the duration of a `with` block."""
        before = self._open
        self.open(group)
        try:
            yield
        finally:
            self.open(before)

    @property
    def groups(self) -> dict[Group, list[int]]:
        """Every group that was ever opened, with the indexes of its constraints."""
        self.open(self._open)  # reopening records the constraints added since the last `open`
        return self._groups
