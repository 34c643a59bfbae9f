"""The base class of every job's report: its JSON keys, and the lines of text that all share.

The JSON keys are documented in docs/commands.md.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, TypeVar

from csp.base.columns import table
from csp.base.errors import printable
from csp.base.grid import Layout, Mismatch, Placement
from csp.base.scenes import Scene

Status = Literal[
    "solved", "partial", "infeasible", "unknown", "interrupted", "disagreement", "error"
]
# The outcome of the cross-check, in which a second solver tries the same problem.
Check = Literal["agrees", "other-layout", "stuck", "skipped", "disagrees"]
DECIDED = ("solved", "partial", "infeasible")  # the statuses that settle the puzzle

INNER = {"inner": True}  # marks a field that is internal, and is left out of the JSON
MOST_RULES_SHOWN = 6
NOTHING_TO_DECIDE = "pruning left CP-SAT nothing to decide"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Report:
    """What every job says about a file."""

    file: str | None = None
    puzzle: str | None = None  # "jigsaw", "pieces" or "fold"
    status: Status
    solver: str | None = None
    encoding: str | None = None
    size: tuple[int, int] | None = None  # the board's rows and columns
    rules: list[str] = field(default_factory=list)
    default_rules: list[str] = field(default_factory=list)
    conflict: list[str] | None = None  # if infeasible, rules that cannot hold together
    reasons: list[str] = field(default_factory=list)  # why there is no answer
    warnings: list[str] = field(default_factory=list)  # what weakens the answer
    stats: dict[str, Any] = field(default_factory=dict, compare=False)
    layout: Layout | None = None
    error: str | None = None
    scene: Scene | None = field(default=None, compare=False, metadata=INNER)  # what to draw
    # The constraints that `--without` omitted, and the goals that a count ignored.
    left_out: tuple[str, ...] = field(default=(), metadata=INNER)
    cause: str | None = field(default=None, metadata=INNER)  # the reason to print first

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        keys = [spec.name for spec in fields(self) if spec.metadata != INNER]
        data = {key: plain(getattr(self, key)) for key in keys}
        if self.error is None:
            del data["error"]
        return data

    def __str__(self) -> str:
        lines = self.lines() if self.error is None else [self.error]
        return "\n".join(printable(line) for line in lines)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._gist()}>"

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        """IPython and Jupyter show what this writes."""
        printer.text(self._notebook_text())

    def _notebook_text(self) -> str:
        """The report under its warnings, which the command line prints on stderr."""
        warnings = [printable(f"warning: {warning}") for warning in self.warnings]
        return "\n".join([*warnings, str(self)])

    @property
    def model_is_too_weak(self) -> bool:
        """Whether a model that the user changed gave a solution that is not a valid layout."""
        # Only that sort of disagreement is given a `cause`.
        return self.status == "disagreement" and self.cause is not None

    def _gist(self) -> str:
        """The report in a few words."""
        return self.status

    def lines(self) -> Iterator[str]:
        """The lines that the command line prints."""
        return self.outcome_lines()

    def outcome_lines(self) -> Iterator[str]:
        """Why there is no answer, or why it is incomplete."""
        if self.status == "infeasible":
            yield from self._no_layout_lines()
        elif self.status == "interrupted":
            yield "Interrupted: this result is incomplete."
        elif self.status == "unknown":
            yield "Undecided:"
        elif self.model_is_too_weak:
            yield sentence(str(self.cause))
        elif self.status == "disagreement":
            yield "The solvers disagree:"
        else:
            return
        for reason in self.reasons:
            if reason != self.cause:
                yield f"  - {reason}"
        if self.model_is_too_weak:
            yield "The solution:"
            rows = [[str(placement or ".") for placement in row] for row in self.layout or ()]
            yield from indented(table(rows))

    def _no_layout_lines(self) -> Iterator[str]:
        if self.cause:
            yield sentence(self.cause)
        yield f"No layout exists on the {self._board} board."
        if not self.conflict:
            return
        heading = "These cannot hold together"
        if len(self.conflict) == 1:
            heading = "This rule cannot hold"
        if self.default_rules:
            heading += ", given the default rules"
        yield f"{heading}:"
        yield from indented(self.conflict)

    def _setting_lines(self) -> Iterator[str]:
        """The rules that were in force, and the solver that answered."""
        if self.default_rules:
            yield f"Default rules: {_abridged(self.default_rules)}"
        if self.rules:
            yield f"Rules: {_abridged(self.rules)}"
        if self.left_out:
            yield f"Left out: {_abridged(self.left_out)}"
        line = f"Solver: {self.solver}"
        if self.encoding and "cpsat" in str(self.solver):
            line += f" ({self.encoding})"
        if self.size and self.puzzle != "fold":
            line += f", on the {self._board} board"
        yield line

    @property
    def _board(self) -> str:
        return "x".join(map(str, self.size or ()))


AnyReport = TypeVar("AnyReport", bound=Report)


def warned(report: AnyReport, *warnings: str) -> AnyReport:
    return replace(report, warnings=[*report.warnings, *warnings])


def plain(value: Any) -> Any:
    """A value as JSON can hold it: records become objects, and tuples become lists."""
    if isinstance(value, Placement | Mismatch):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value


def indented(lines: Iterable[object]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


def sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def _abridged(rules: Sequence[str]) -> str:
    shown = "; ".join(rules[:MOST_RULES_SHOWN])
    hidden = len(rules) - MOST_RULES_SHOWN
    return f"{shown}; and {hidden:,} more" if hidden > 0 else shown
