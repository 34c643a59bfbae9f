"""Everything a caller can ask for, checked once, whether it comes from flags or from Python."""

from __future__ import annotations

import math
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypedDict

from csp import limits
from csp.errors import InputError, excerpt
from csp.grid import Board
from csp.text import FilePath, Text, TextSource, as_text

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from csp.jigsaw.cpsat.encodings import Encoding

SOLVERS = ("cpsat", "greedy", "search", "direct")
ENCODINGS = ("onehot", "table", "element")  # the default first
BEST_SECONDS = 60.0

Size = str | int | tuple[int, int]
Rules = TextSource | Sequence[TextSource]
Constraints = Callable[[Any], object] | FilePath


class Keywords(TypedDict, total=False):
    """The fields of `Options`, in the form that types `**keywords`."""

    size: Size | None
    rules: Rules
    default_rules: bool
    constraints: Constraints | None
    best: bool
    pattern: TextSource | None
    folds: int | None
    solver: str | None
    check: bool
    time_limit: float | None
    workers: int | None
    executor: Executor | None
    seed: int
    encoding: str | Encoding | None
    prune: bool
    params: Mapping[str, object]
    log: Callable[[str], None] | None


@dataclass(frozen=True, kw_only=True)
class Options:
    # What to solve.
    size: Size | None = None
    rules: Rules = ()
    default_rules: bool = True
    constraints: Constraints | None = None
    best: bool = False
    pattern: TextSource | None = None
    folds: int | None = None
    # How to solve it.
    solver: str | None = None
    check: bool = True
    time_limit: float | None = None
    workers: int | None = None
    executor: Executor | None = None
    seed: int = 0
    # For CP-SAT alone.
    encoding: str | Encoding | None = None
    prune: bool = True
    params: Mapping[str, object] = field(default_factory=dict)
    log: Callable[[str], None] | None = None

    def __post_init__(self) -> None:
        check_choice("solver", self.solver, SOLVERS)
        if isinstance(self.encoding, type):
            raise InputError(f"give an instance as the encoding: {self.encoding.__name__}()")
        if not hasattr(self.encoding, "match"):
            check_choice("encoding", self.encoding, ENCODINGS)
        for name in ("default_rules", "best", "check", "prune"):
            if getattr(self, name) not in (True, False, None):
                raise InputError(f"{name} is True or False, not {getattr(self, name)!r}")
        limit = self.time_limit
        if limit is not None and not (isinstance(limit, Real) and 0 < limit < math.inf):
            raise InputError(f"the time limit must be above 0 seconds, not {limit!r}")
        if self.size is not None:
            parse_size(self.size)
        pattern = self.pattern
        cleaned = {
            "folds": check_range("folds", self.folds, 1),
            "workers": check_range("workers", self.workers, 1, limits.WORKERS.most),
            "seed": check_range("seed", self.seed, 0, 2**31 - 1) or 0,
            "rules": self.rule_texts if self.rules else (),  # read once: a file may be a pipe
            "pattern": "\n".join(pattern) if type(pattern) in (list, tuple) else pattern,  # type: ignore[arg-type]
            "log": partial(print, file=sys.stderr) if self.log is True else self.log,  # type: ignore[comparison-overlap]
        }
        for name, value in cleaned.items():
            object.__setattr__(self, name, value)

    @property
    def rule_texts(self) -> list[Text]:
        rules = self.rules
        sources = [rules] if isinstance(rules, str | os.PathLike | Text) else rules
        return [as_text(source) for source in sources]

    @property
    def board(self) -> Board | None:
        return None if self.size is None else parse_size(self.size)

    @property
    def seconds(self) -> float | None:
        return BEST_SECONDS if self.best and self.time_limit is None else self.time_limit

    @property
    def constraints_title(self) -> str:
        """How a conflict names the user's own constraints."""
        in_file = self.constraints is not None and not callable(self.constraints)
        return f"own constraints in {self.constraints}" if in_file else "own constraints"

    @property
    def encoding_name(self) -> str:
        encoding = self.encoding or ENCODINGS[0]
        return encoding if isinstance(encoding, str) else encoding.name

    @property
    def tunes_cpsat(self) -> bool:
        return bool(self.encoding or self.params or self.log) or not self.prune


def parse_size(size: Size) -> Board:
    sides = size if isinstance(size, Iterable) else (size, size)  # one number is a square's side
    text = size if isinstance(size, str) else "x".join(map(str, sides))
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX\u00d7]\s*([0-9]{1,9})\s*", text)
    board = Board(int(match[1]), int(match[2])) if match else Board(0, 0)
    if not board.area:
        raise InputError(f"a size is ROWSxCOLS, both from 1, such as 12x12; not {excerpt(text)}")
    limits.TILES.check(board.area)
    return board


def is_whole(value: object) -> bool:
    """NumPy's integers count, and `True` does not."""
    return isinstance(value, Integral) and not isinstance(value, bool)


def check_range(name: str, value: int | None, least: int, most: int | None = None) -> int | None:
    if value is None:
        return None
    if not isinstance(value, Integral) or value < least or (most is not None and value > most):
        span = f"at least {least:,}" if most is None else f"from {least:,} to {most:,}"
        raise InputError(f"{name} must be a whole number, {span}; not {excerpt(str(value))}")
    return int(value)


def check_choice(name: str, value: str | None, choices: Sequence[str]) -> None:
    if value is not None and value not in choices:
        raise InputError(f"unknown {name} {excerpt(str(value))}; choose from {', '.join(choices)}")
