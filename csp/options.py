"""The options of a job, whether they come from command-line flags or from Python keywords.

`checked` validates the caller's `Keywords` and normalises them into `Options`, which the jobs read.
"""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from inspect import cleandoc
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypedDict, TypeVar

from csp.base import limits
from csp.base.errors import InputError
from csp.base.grid import Size
from csp.base.limits import SizeLike, check_choice, check_range, parse_size
from csp.base.text import FilePath, Text, TextSource, as_text

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from csp.jigsaw.problem import Aid

SOLVERS = ("cpsat", "search", "greedy")
ENCODINGS = ("onehot", "table", "element", "joins")
PRUNING_STEPS = ("corner", "blocks", "rules", "anchor", "arcs")  # in the order in which they run
BEST_SECONDS = 60.0  # the default time limit under `best`, which seeks the fewest mismatched seams
LARGEST_SEED = 2**31 - 1  # CP-SAT's seed is a 32-bit integer

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., Any])
Constraints = Callable[[Any], object] | FilePath


class OwnEncoding(Protocol):
    """An instance of a subclass of `csp.Encoding`."""

    @property
    def name(self) -> str: ...


class Keywords(TypedDict, total=False):
    """The options as a caller gives them from Python. None always means the default.

    This is for type checkers, which cannot derive it from `Options`.
    """

    size: SizeLike | None
    rules: TextSource | Sequence[TextSource] | None
    default_rules: bool | None
    constraints: Constraints | Sequence[Constraints] | None
    best: bool | None
    pattern: TextSource | Sequence[str] | None
    pins: object
    start: object
    folds: int | None
    solver: str | None
    check: bool | None
    time_limit: float | None
    workers: int | None
    executor: Executor | None
    seed: int | None
    encoding: str | OwnEncoding | None
    prune: bool | str | Sequence[str] | None
    without: str | Sequence[str] | None
    params: Mapping[str, object] | None
    log: Callable[[str], None] | bool | None


# Each function below validates one keyword's value, and converts it to its type in `Options`.


def _boolean(name: str, value: object) -> bool:
    if value not in (True, False):
        raise InputError(f"{name} is True or False, not {value!r}")
    return bool(value)


def _one_or_several(value: Any) -> list[Any]:
    is_several = isinstance(value, Iterable) and not isinstance(value, str | Text)
    return list(value) if is_several else [value]


def _rules(rules: object) -> tuple[Text, ...]:
    texts = []
    for rule in _one_or_several(rules):
        if callable(rule):
            name = getattr(rule, "__name__", "my_rule")
            raise InputError(
                f"a rule is given by its text, and not as the function {name}; put "
                '@csp.rule("some words") above the function, and then give rules=["some words"]'
            )
        if not isinstance(rule, str | os.PathLike | Text | None):
            raise InputError(f"rules must be a text, a path or a list of them, not {rule!r}")
        if rule:
            texts.append(as_text(rule))
    return tuple(texts)


def _constraints(constraints: object) -> tuple[Constraints, ...]:
    listed = _one_or_several(constraints)
    for each in listed:
        if not callable(each) and not isinstance(each, str | os.PathLike):
            raise InputError(f"constraints must be a function or a path, not {each!r}")
    return tuple(listed)


def _pattern(pattern: object) -> Text:
    if isinstance(pattern, str | os.PathLike | Text):
        return as_text(pattern)
    if not isinstance(pattern, Iterable):
        raise InputError(f"pattern must be a text, a path or a list of rows, not {pattern!r}")
    return as_text("\n".join(map(str, pattern)))


def _layout(layout: object) -> object:
    """Read a path's file. Any other form is left for `reading/layout_file.py` to check."""
    return as_text(layout) if isinstance(layout, os.PathLike) else layout


def _pins(pins: object) -> tuple[object, ...]:
    """A list is the rows of one layout, unless it is a list of files."""
    if isinstance(pins, list) and pins and all(isinstance(x, os.PathLike | Text) for x in pins):
        return tuple(_layout(each) for each in pins)
    return (_layout(pins),)


def seconds(limit: float) -> float:
    """Validate a time limit."""
    if not (isinstance(limit, Real) and 0 < limit < math.inf):
        raise InputError(f"the time limit must be above 0 seconds, not {limit!r}")
    return float(limit)


def _solver(solver: Any) -> object:
    if callable(solver):
        raise InputError(
            "solver is one of our names; to run your function, give it to csp.compare, "
            "as in csp.compare(puzzle, [mine])"
        )
    return check_choice("solver", solver, (*SOLVERS, "direct"))


def _encoding(encoding: object) -> object:
    if isinstance(encoding, type):
        raise InputError(f"give an instance as the encoding: {encoding.__name__}()")
    is_own_encoding = hasattr(encoding, "match")  # the method that every `csp.Encoding` has
    return encoding if is_own_encoding else check_choice("encoding", encoding, ENCODINGS)


def _names(names: object) -> list[str]:
    """Split names at commas: both "a, b" and ["a", "b"] give ["a", "b"]."""
    return [name.strip() for each in _one_or_several(names) for name in str(each).split(",")]


def _prune(prune: object) -> bool | tuple[str, ...]:
    if not isinstance(prune, Iterable):
        return _boolean("prune", prune)
    return tuple(check_choice("pruning step", name, PRUNING_STEPS) for name in _names(prune))


def _without(names: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_names(names)))


def _params(params: object) -> object:
    if not isinstance(params, Mapping):
        raise InputError(f"params must be a dict, not {params!r}")
    return params


def _log(log: object) -> object:
    if isinstance(log, bool):
        return partial(print, file=sys.stderr) if log else None
    if not callable(log):
        raise InputError(f"log must be a function or True, not {log!r}")
    return log


def _keyword(default: T, read: Callable[[Any], object], meaning: str) -> T:
    """A field of `Options` that a keyword sets, with the function that validates it."""
    return field(default=default, metadata={"read": read, "meaning": meaning})


class BoardChoice(NamedTuple):
    """The board that we chose to work on, and how sure we are of it."""

    board: Size
    undecided: tuple[Size, ...] = ()  # other boards that were neither filled nor refuted
    in_doubt: bool = False  # whether `board` fits poorly, or another may fit as well
    is_a_guess: bool = False  # whether it is just the first that a glance did not refute
    passed_over: tuple[str, ...] = ()  # for each thinner board that may be filled, why not that


@dataclass(frozen=True, kw_only=True, repr=False)
class Options:
    """The options after validation, each normalised to one type."""

    # What to solve.
    size: Size | None = _keyword(None, parse_size, 'the board: "3x5", (3, 5), or a square\'s side')
    rules: tuple[Text, ...] = _keyword(
        (), _rules, "rules as they are typed, or a `Path` to a file of them; or a list of either"
    )
    default_rules: bool = _keyword(
        True,
        partial(_boolean, "default_rules"),
        "False drops the rules that a format of pieces brings",
    )
    constraints: tuple[Constraints, ...] = _keyword(
        (),
        _constraints,
        "a function of a `csp.Model`, or a file with `constrain(model)`; or a list",
    )
    best: bool = _keyword(
        False, partial(_boolean, "best"), "True allows mismatched seams, and seeks the fewest"
    )
    pattern: Text | None = _keyword(
        None, _pattern, "the shape to hunt for: its text, its rows or a `Path`"
    )
    pins: tuple[object, ...] = _keyword((), _pins, "a layout, whose tiles stay where they are")
    start: object = _keyword(None, _layout, "a layout, as a hint for CP-SAT")
    folds: int | None = _keyword(
        None, partial(check_range, "folds", least=1), "stop after so many folds"
    )
    # How to solve it.
    solver: str | None = _keyword(
        None,
        _solver,
        '"cpsat", "search", or for one layout "greedy"; for a fold, "direct" or "greedy"',
    )
    check: bool = _keyword(True, partial(_boolean, "check"), "False skips the cross-check")
    time_limit: float | None = _keyword(None, seconds, "in seconds, for the whole job")
    workers: int | None = _keyword(
        None,
        partial(check_range, "workers", least=1, most=limits.WORKERS.most),
        "CP-SAT's threads, or the search's processes",
    )
    executor: Executor | None = _keyword(
        None,
        lambda executor: executor,
        "a `concurrent.futures` executor, whose workers share the search",
    )
    seed: int = _keyword(
        0,
        partial(check_range, "seed", least=0, most=LARGEST_SEED),
        "any but 0 shuffles CP-SAT's variables, and so gives another search",
    )
    # For CP-SAT alone.
    encoding: str | OwnEncoding | None = _keyword(
        None, _encoding, '"joins", "onehot", "table", "element", or an instance of a `csp.Encoding`'
    )
    prune: bool | tuple[str, ...] = _keyword(
        True, _prune, "False, or the names of the pruning steps to use"
    )
    without: tuple[str, ...] = _keyword(
        (), _without, "the names of the model's constraints to leave out"
    )
    params: Mapping[str, object] | None = _keyword(None, _params, "CP-SAT's parameters, as a dict")
    log: Callable[[str], None] | None = _keyword(
        None, _log, "True, or a function of each line of CP-SAT's log"
    )

    # No keyword sets these.
    is_compared: bool = False  # the runs of a comparison check one another, and need no checker
    withheld: frozenset[Aid] = frozenset()
    chosen: BoardChoice | None = None  # made beforehand, for a comparison or a `csp.Model`

    @property
    def runs_a_checker(self) -> bool:
        return self.check and not self.is_compared

    @property
    def seconds(self) -> float | None:
        """The time limit that is in force."""
        if self.best and self.time_limit is None:
            return BEST_SECONDS
        return self.time_limit

    @property
    def encoding_name(self) -> str | None:
        if self.encoding is None or isinstance(self.encoding, str):
            return self.encoding
        return self.encoding.name

    @property
    def tunes_cpsat(self) -> bool:
        """Whether any of the options for CP-SAT alone is set."""
        chooses_pruning = self.prune is not True
        return any([self.encoding, self.without, self.params, self.log, chooses_pruning])


_KEYWORDS = {spec.name: spec for spec in fields(Options) if spec.metadata}


def checked(keywords: Mapping[str, Any]) -> Options:
    """Validate keywords into `Options`. Files are read here, once, since they may be pipes."""
    return updated(Options(), keywords)


def updated(options: Options, keywords: Mapping[str, Any]) -> Options:
    """Copy the options, overriding those that the keywords name. None restores a default."""
    values: dict[str, Any] = {}
    for name, value in keywords.items():
        if name not in _KEYWORDS:
            raise TypeError(f"unknown keyword {name!r}; choose from {', '.join(_KEYWORDS)}")
        spec = _KEYWORDS[name]
        values[name] = spec.default if value is None else spec.metadata["read"](value)
    return replace(options, **values)


def with_help_on(*names: str) -> Callable[[Function], Function]:
    """A decorator that appends the help for the named keywords to a function's docstring."""
    lines = [
        f"{name:14} {_KEYWORDS[name].metadata['meaning']}" for name in _KEYWORDS if name in names
    ]

    def decorate(function: Function) -> Function:
        heading = "These keywords are the command line's options."
        function.__doc__ = "\n".join([cleandoc(function.__doc__ or ""), "", heading, "", *lines])
        return function

    return decorate


def keywords_but(*names: str) -> list[str]:
    return [name for name in _KEYWORDS if name not in names]
