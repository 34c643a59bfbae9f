"""What the jobs that only a jigsaw has return. The attributes are the keys of the JSON."""

from dataclasses import dataclass, field

from csp.base.grid import Layout, Mismatch
from csp.base.scenes import Scene
from csp.result import INNER, Report


@dataclass(frozen=True, kw_only=True)
class Count(Report):
    """How many layouts obey the rules. Unless `complete`, there may be more."""

    total: int = 0
    distinct: int = 0
    essential: int = 0
    complete: bool = False
    layouts: list[Layout] | None = field(default=None, repr=False)


@dataclass(frozen=True, kw_only=True)
class Possible(Report):
    """For each row and cell, the tiles that can lie there. Unless `complete`, there may be more."""

    tiles: list[list[list[int]]] | None = field(default=None, repr=False)
    complete: bool = False
    hint: str | None = None


@dataclass(frozen=True, kw_only=True)
class Verdict(Report):
    """What is wrong with a layout. It is true only if nothing is."""

    valid: bool = False
    layout: Layout | None = field(default=None, repr=False)
    faults: list[str] = field(default_factory=list)
    broken: list[Mismatch] | None = None
    mismatches: int | None = None
    unmet: list[str] | None = None
    scene: Scene | None = field(default=None, repr=False, compare=False, metadata=INNER)

    def __bool__(self) -> bool:
        return self.valid
