"""What a job hands to CP-SAT's solver beside the problem. This file does not load OR-Tools."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from csp.cpsat.cells_variables import CellModel
    from csp.cpsat.formulation import Formulation
    from csp.cpsat.prune.steps import Adjacency

Branching = Literal["one tile first", "growing square"]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to build and run a model. `jobs/strategy.py` chooses these."""

    encoding: str  # its name; empty if CP-SAT does not run
    pruning: tuple[str, ...]  # the names of the pruning steps, in the order in which they run
    names_its_steps: bool  # whether the user named those, and so must hear if one cannot run
    branching: Branching | None  # None leaves the branching order to CP-SAT
    presolve: bool
    # The rest are as the user gave them.
    params: Mapping[str, object] | None
    log: Callable[[str], None] | None
    workers: int | None
    seed: int


class Encoder(NamedTuple):
    """How the cell model says "each tile once" and "seams match"."""

    name: str
    assign: Callable[[CellModel], None]
    match: Callable[[CellModel], None]


class OwnCode(NamedTuple):
    """A user's Python that works on the model. The `Problem` knows only that there is some."""

    encoder: Encoder | None = None
    load: Callable[[], object] = lambda: None  # runs the files of constraints, if there are any
    constrain: Callable[[Formulation], None] | None = None  # adds the constraints to a new model
    model: Formulation | None = None  # in place of `constrain`: a model that already has them


@dataclass
class Shared:
    """What all the solves of one job share."""

    own_code: OwnCode = field(default_factory=OwnCode)
    graphs: dict[Hashable, Adjacency] = field(default_factory=dict)  # each is made only once
    constrained_model: Formulation | None = None  # own constraints run only once, so it is kept
