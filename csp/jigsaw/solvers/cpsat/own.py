"""Keep track of what a user adds to a model, so that a conflict can name it and lift it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from ortools.sat.python.cp_model import CpModel, IntVar

from csp.jigsaw.rules.view import Value


class UserConstraints:
    def __init__(self, cp: CpModel, title: str) -> None:
        self.cp, self.title = cp, title
        self.switches: dict[str, IntVar] = {}  # of the constraints that have names
        self.preferences: list[tuple[str, int, Value]] = []  # a name, a weight and a literal
        self._unnamed: list[int] = []  # the indexes of constraints added straight to `cp`
        self._seen: int | None = None  # while the user has the model: its size when they got it

    def hand_over(self) -> None:
        """From now on, what is added to `cp` is the user's."""
        self._seen = len(self.cp.proto.constraints)

    @contextmanager
    def defining(self) -> Iterator[None]:
        """What is added in this block is ours: it only defines expressions."""
        seen, self._seen = self._seen, None
        if seen is not None:
            self._unnamed += range(seen, len(self.cp.proto.constraints))
        try:
            yield
        finally:
            if seen is not None:
                self.hand_over()

    def switch(self, name: str) -> IntVar:
        if name not in self.switches:
            self.switches[name] = self.cp.new_int_var(1, 1, f"own: {name}")
        return self.switches[name]

    def names(self) -> list[str]:
        with self.defining():
            return [*self.switches, self.title] if self._unnamed else list(self.switches)

    def lift(self, copy: CpModel, names: Collection[str]) -> None:
        """Take some of the user's constraints out of a copy of the model."""
        for name in self.switches.keys() & names:
            fix(copy, self.switches[name].index, 0)
        if self.title in names:
            nothing = copy.proto.constraints.add()
            for index in self._unnamed:
                copy.proto.constraints[index].copy_from(nothing)


def fix(cp: CpModel, index: int, value: int) -> None:
    domain = cp.proto.variables[index].domain
    domain.clear()
    domain.extend([value, value])
