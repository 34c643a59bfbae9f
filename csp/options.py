"""Everything a caller can ask for, whether by flags or from Python. Only jobs read it."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from inspect import cleandoc
from numbers import Real
from typing import TYPE_CHECKING, Any, Protocol, TypedDict, TypeVar

from csp.base import limits
from csp.base.errors import InputError
from csp.base.grid import Size
from csp.base.limits import SizeLike, check_choice, check_range, parse_size
from csp.base.text import FilePath, Text, TextSource, as_text

if TYPE_CHECKING:
    from concurrent.futures import Executor

SOLVERS = ("cpsat", "search", "greedy")
ENCODINGS = ("onehot", "table", "element", "joins")
PRUNING_STEPS = ("corner", "blocks", "rules", "anchor", "arcs")  # in the order in which they run
BEST_SECONDS = 60.0

Function = TypeVar("Function", bound=Callable[..., Any])
Constraints = Callable[[Any], object] | FilePath


class OwnEncoding(Protocol):
    """An instance of a subclass of `csp.Encoding`."""

    @property
    def name(self) -> str: ...


class Keywords(TypedDict, total=False):
    """These keywords are the command line's options.

    size           the board: "3x5", (3, 5), or a square's side
    rules          rules as they are typed, or a `Path` to a file of them; or a list of either
    default_rules  False drops the rules that a format of pieces brings
    constraints    a function of a `csp.Model`, or the path of a file with `constrain(model)`
    best           True allows mismatched seams, and seeks the fewest
    pattern        the shape to hunt for: its text, its rows or a `Path`
    pins           a layout, whose tiles stay where they are
    start          a layout, as a hint for CP-SAT
    folds          stop after so many folds
    solver         "cpsat", "search" or "greedy"; for a fold, "direct" or "greedy"
    check          False skips the cross-check
    time_limit     in seconds, for the whole job
    workers        CP-SAT's threads, or the search's processes
    executor       a `concurrent.futures` executor, whose workers share the search
    seed           for CP-SAT and `best`
    encoding       "joins", "onehot", "table", "element", or an instance of a `csp.Encoding`
    prune          False, or the names of the pruning steps to use
    params         CP-SAT's parameters, as a dict
    log            True, or a function of each line of CP-SAT's log
    """

    size: SizeLike | None
    rules: TextSource | Sequence[TextSource] | None
    default_rules: bool
    constraints: Constraints | None
    best: bool
    pattern: TextSource | Sequence[str] | None
    pins: object
    start: object
    folds: int | None
    solver: str | None
    check: bool
    time_limit: float | None
    workers: int | None
    executor: Executor | None
    seed: int | None
    encoding: str | OwnEncoding | None
    prune: bool | str | Sequence[str]
    params: Mapping[str, object] | None
    log: Callable[[str], None] | bool | None


def with_keywords_help(function: Function) -> Function:
    function.__doc__ = "\n\n".join(cleandoc(each.__doc__ or "") for each in (function, Keywords))
    return function


@dataclass(frozen=True, kw_only=True, repr=False)
class Options:
    # What to solve.
    size: Size | None = None
    rules: Sequence[Text] = ()
    default_rules: bool = True
    constraints: Constraints | None = None
    best: bool = False
    pattern: Text | None = None
    pins: object = None  # a layout, in any form that `formats.layouts` reads
    start: object = None
    folds: int | None = None
    # How to solve it.
    solver: str | None = None
    check: bool = True
    time_limit: float | None = None
    workers: int | None = None
    executor: Executor | None = None
    seed: int = 0
    # For CP-SAT alone.
    encoding: str | OwnEncoding | None = None
    prune: bool | tuple[str, ...] = True
    params: Mapping[str, object] | None = None
    log: Callable[[str], None] | None = None

    @property
    def seconds(self) -> float | None:
        return BEST_SECONDS if self.best and self.time_limit is None else self.time_limit

    @property
    def encoding_name(self) -> str | None:
        if self.encoding is None or isinstance(self.encoding, str):
            return self.encoding
        return self.encoding.name

    @property
    def tunes_cpsat(self) -> bool:
        return bool(self.encoding or self.params or self.log) or self.prune is not True


def checked(keywords: Mapping[str, Any]) -> Options:
    """Each value in its one inner form. Files are read here, once, since they may be pipes."""
    values: dict[str, Any] = {}
    for name, value in keywords.items():
        if name not in Keywords.__annotations__:
            raise TypeError(f"unknown keyword {name!r}; choose from {', '.join(vars(Options()))}")
        if name in _TYPES and value is not None and not isinstance(value, _TYPES[name][0]):
            raise InputError(f"{name} must be {_TYPES[name][1]}, not {value!r}")
        if name == "prune" and isinstance(value, Iterable):
            values[name] = _steps(value.split(",") if isinstance(value, str) else value)
        elif name in ("default_rules", "best", "check", "prune"):
            values[name] = _switch(name, value)
        elif value is not None:
            values[name] = _FORMS[name](value) if name in _FORMS else value
    return Options(**values)


def _switch(name: str, value: object) -> bool:
    if value not in (True, False, None):
        raise InputError(f"{name} is True or False, not {value!r}")
    return bool(value)


def _steps(names: Iterable[object]) -> tuple[str, ...]:
    return tuple(check_choice("pruning step", str(name).strip(), PRUNING_STEPS) for name in names)


def _rules(rules: TextSource | Sequence[TextSource]) -> list[Text]:
    sources = [rules] if isinstance(rules, str | os.PathLike | Text) else rules
    return [as_text(source) for source in sources if source]


def _pattern(pattern: TextSource | Sequence[str]) -> Text:
    if isinstance(pattern, str | os.PathLike | Text):
        return as_text(pattern)
    return as_text("\n".join(map(str, pattern)))


def _layout(layout: object) -> object:
    return as_text(layout) if isinstance(layout, os.PathLike) else layout


def seconds(limit: float) -> float:
    if not (isinstance(limit, Real) and 0 < limit < math.inf):
        raise InputError(f"the time limit must be above 0 seconds, not {limit!r}")
    return float(limit)


def _encoding(encoding: object) -> object:
    if isinstance(encoding, type):
        raise InputError(f"give an instance as the encoding: {encoding.__name__}()")
    return encoding if hasattr(encoding, "match") else check_choice("encoding", encoding, ENCODINGS)


_TYPES: dict[str, tuple[Any, str]] = {
    "rules": (Iterable | os.PathLike | Text, "a text, a path or a list of them"),
    "pattern": (Iterable | os.PathLike | Text, "a text, a path or a list of rows"),
    "constraints": (Callable | str | os.PathLike, "a function or a path"),
    "params": (Mapping, "a dict"),
    "log": (Callable | bool, "a function or True"),
}
_FORMS: dict[str, Callable[[Any], object]] = {
    "size": parse_size,
    "rules": _rules,
    "pattern": _pattern,
    "pins": _layout,
    "start": _layout,
    "folds": partial(check_range, "folds", least=1),
    "time_limit": seconds,
    "workers": partial(check_range, "workers", least=1, most=limits.WORKERS.most),
    "seed": partial(check_range, "seed", least=0, most=2**31 - 1),
    "solver": partial(check_choice, "solver", choices=(*SOLVERS, "direct")),
    "encoding": _encoding,
    "log": lambda log: partial(print, file=sys.stderr) if log is True else log or None,
}
