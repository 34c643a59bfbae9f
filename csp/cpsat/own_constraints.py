"""Track the constraints and preferences that a user adds to a model.

To explain a conflict, a job *lifts* some of the user's constraints: it disables them in a copy of
the model, and solves that copy.
"""

from collections.abc import Collection
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel, Domain, IntVar

from csp.cpsat.ledger import Family, Group, Ledger
from csp.jigsaw.rules.view import Value

SWITCH = Family("own: {}", "Your constraint of that name is in force.")


class Preference(NamedTuple):
    """A soft constraint that was given to `Model.prefer`."""

    name: str
    weight: int
    is_kept: Value  # a literal


class UserConstraints:
    """A user's additions to one model.

    Each named constraint is enforced by a Boolean, its *switch*. The unnamed constraints and the
    assumptions form one group, which `title` names and which can only be lifted as a whole.
    """

    def __init__(self, ledger: Ledger, title: str) -> None:
        self.preferences: list[Preference] = []
        self._ledger = ledger
        self._switches: dict[str, IntVar] = {}
        self._unnamed = Group("own", title, "You added these to the model yourself.")

    def open_users_group(self) -> None:
        """From now on, count each constraint that is added directly to the model as the user's."""
        self._ledger.open(self._unnamed)

    def switch(self, name: str) -> IntVar:
        """A Boolean that is fixed to true, and that `lift` sets to false in a copy."""
        if name not in self._switches:
            self._switches[name] = self._ledger.new_int(Domain(1, 1), SWITCH, name)
        return self._switches[name]

    def names(self) -> list[str]:
        """The names of the constraints that can be lifted, and so can be listed in a conflict."""
        names = list(self._switches)
        if self._ledger.groups.get(self._unnamed) or len(self._ledger.cp.proto.assumptions) > 0:
            names.append(self._unnamed.name)
        return names

    def lift(self, copy: CpModel, names: Collection[str]) -> None:
        """Take some of the user's constraints out of a copy of the model."""
        for name, switch in self._switches.items():
            if name in names:
                fix(copy, switch.index, 0)
        if self._unnamed.name in names:
            copy.clear_assumptions()
            # The unnamed constraints have no switch, so each is overwritten with an empty one.
            # Removing them would shift the indexes by which other constraints refer to intervals.
            nothing = copy.proto.constraints.add()
            for index in self._ledger.groups.get(self._unnamed, ()):
                copy.proto.constraints[index].copy_from(nothing)


def fix(cp: CpModel, index: int, value: int) -> None:
    """Set the domain of the variable at `index` to the single `value`."""
    domain = cp.proto.variables[index].domain
    domain.clear()
    domain.extend([value, value])
