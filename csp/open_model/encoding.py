"""`csp.Encoding`: a user's own way to write the two constraints of the cell model.

The cell model chooses one look for each cell. Its constraints are that no tile is used twice
(`assign`) and that the sides of each seam fit (`match`). `Model._cells` gives the cell model behind
a `Model`; if there is none, its error names the `member` that asked.
"""

from abc import ABC, abstractmethod
from inspect import Parameter, isabstract, signature
from types import ModuleType

from csp.base.usercode import blaming
from csp.cpsat.cells import assign_by_counts, match_by_labels
from csp.open_model.model import Model


class Encoding(ABC):
    """A way to write the cell model. Write `match`; override `assign` too, if you like."""

    @property
    def name(self) -> str:
        """What results and `--encoding` call it: the class's name, in lower case."""
        return type(self).__name__.lower()

    def assign(self, model: Model) -> None:
        """Post `each_tile_once` on the `model`, as `onehot` does: no tile lies in two cells."""
        assign_by_counts(model._cells(member="assign"))

    @abstractmethod
    def match(self, model: Model) -> None:
        """Post `seams_match` on the `model`: the two sides of each seam fit.

        `super().match(model)` posts the `onehot` encoding's version, which you can then add to.
        """
        match_by_labels(model._cells(member="match"))


def encodings_in(modules: list[ModuleType]) -> dict[str, Encoding]:
    """Instantiate each encoding that a user's files define, and key the instances by name."""
    found = {}
    for module in modules:
        for value in vars(module).values():
            if _is_ready_to_use(value):
                with blaming(str(module.__file__)):
                    encoding = value()
                    found[encoding.name] = encoding
    return found


def _is_ready_to_use(value: object) -> bool:
    """Whether the value is a concrete subclass of `Encoding` that needs no arguments."""
    if not isinstance(value, type) or not issubclass(value, Encoding) or isabstract(value):
        return False
    parameters = signature(value).parameters.values()
    return all(each.default is not Parameter.empty for each in parameters)
