"""What a job returns. The attributes are the keys of the command line's JSON."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, TypeVar

from csp.base.errors import InputError
from csp.base.grid import Cell, Layout, Mismatch, Placement
from csp.base.scenes import Scene

Status = Literal[
    "solved", "partial", "infeasible", "unknown", "interrupted", "disagreement", "error"
]
Check = Literal["agrees", "other-layout", "stuck", "skipped", "disagrees"]
DECIDED = ("solved", "partial", "infeasible")

# A field for the package's own use, which is no key of the JSON.
INNER = {"inner": True}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Report:
    """What every job says about a file."""

    file: str | None = None
    puzzle: str | None = None
    status: Status
    solver: str | None = None
    encoding: str | None = None
    size: tuple[int, int] | None = None
    rules: list[str] = field(default_factory=list)
    default_rules: list[str] = field(default_factory=list)
    conflict: list[str] | None = None
    reasons: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    stats: dict[str, Any] = field(default_factory=dict, compare=False)
    error: str | None = None
    cause: str | None = field(default=None, repr=False, metadata=INNER)  # the reason to lead with

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        data = {f.name: plain(getattr(self, f.name)) for f in fields(self) if not f.metadata}
        if self.error is None:
            del data["error"]
        return data


@dataclass(frozen=True, kw_only=True)
class Result(Report):
    """A puzzle's answers with their evidence. In Jupyter it shows as a picture."""

    check: Check = "skipped"
    checker: str | None = None
    part1: int | None = None
    part2: int | str | None = None
    picture: list[str] | None = field(default=None, repr=False)
    layout: Layout | None = field(default=None, repr=False)
    unique: bool | None = None
    monsters: int | None = None
    corners: list[int] | None = None
    sightings: list[Cell] | None = field(default=None, repr=False)
    filled: int | None = None
    dots: list[int] | None = None
    mismatches: int | None = None
    bound: int | None = None
    broken: list[Mismatch] | None = None
    unmet: list[str] | None = None
    optimal: bool | None = None
    objective: float | None = None
    objective_bound: float | None = None
    link: str | None = None
    mine: dict[str, Any] | None = None
    remarks: Sequence[str] = field(default=(), repr=False, metadata=INNER)  # `mine`, in words
    scene: Scene | None = field(default=None, repr=False, compare=False, metadata=INNER)
    # How well the layout meets the goals that rules set.
    merit: tuple[int, ...] = field(default=(), repr=False, compare=False, metadata=INNER)
    evaluate: Callable[[Any], Any] | None = field(
        default=None, repr=False, compare=False, metadata=INNER
    )

    def value(self, expression: Any) -> Any:
        """The value of an `expression` of the model, in the layout that this result gives."""
        if self.layout is None:
            raise InputError(f"the status is {self.status}, so there is no layout to give a value")
        if self.evaluate is None:
            raise InputError("only a csp.Model or own constraints, without best, have expressions")
        return self.evaluate(expression)

    def _repr_png_(self) -> bytes | None:
        if self.scene is None:
            return None
        from csp.draw.images import png

        return png(self.scene)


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


AnyReport = TypeVar("AnyReport", bound=Report)


def warned(report: AnyReport, *warnings: str) -> AnyReport:
    return replace(report, warnings=[*report.warnings, *warnings])


def plain(value: Any) -> Any:
    if isinstance(value, Placement):
        return value._asdict()
    if isinstance(value, Mismatch):
        return {key: plain(item) for key, item in value._asdict().items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value
