"""Give each solver, encoding and puzzle of a comparison its own name, so that none are pooled."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from csp.marking.own_solvers import name_of
from csp.options import ENCODINGS, SOLVERS
from csp.reading import Puzzle

LONGEST_ARGUMENTS = 30  # characters; with more, a number is easier to read


def solver_names(solvers: Sequence[Any]) -> list[str]:
    names = [each if isinstance(each, str) else name_of(each) for each in solvers]
    return _distinct(solvers, names, ours=(*SOLVERS, "direct"))


def encoding_names(encodings: Sequence[Any]) -> list[str]:
    """The default encoding, which is None, has the empty name."""
    names = [getattr(each, "name", each) or "" for each in encodings]
    return _distinct(encodings, names, ours=ENCODINGS)


def named_apart(puzzles: Sequence[Puzzle]) -> list[Puzzle]:
    """Add " #2" to the name of a second, different puzzle of that name, and so on."""
    numbers: dict[str, dict[str, int]] = {}  # by name, and then by the puzzle's text
    renamed = []
    for puzzle in puzzles:
        if puzzle.name is not None:
            by_text = numbers.setdefault(puzzle.name, {})
            number = by_text.setdefault(str(puzzle), len(by_text) + 1)
            if number > 1:
                puzzle = replace(puzzle, name=f"{puzzle.name} #{number}")
        renamed.append(puzzle)
    return renamed


def _distinct(items: Sequence[Any], names: list[str], ours: Collection[str]) -> list[str]:
    """Tell namesakes apart by their arguments, as in `f(k=1)`, or else by number, as in `f #1`."""
    names = [
        f"your {name}" if name in ours and not isinstance(item, str) else name
        for item, name in zip(items, names, strict=True)
    ]
    names = [
        name + _arguments(item) if len(_namesakes(name, items, names)) > 1 else name
        for item, name in zip(items, names, strict=True)
    ]
    numbered = []
    for item, name in zip(items, names, strict=True):
        namesakes = _namesakes(name, items, names)
        numbered.append(f"{name} #{namesakes.index(item) + 1}" if len(namesakes) > 1 else name)
    return numbered


def _namesakes(name: str, items: Sequence[Any], names: list[str]) -> list[Any]:
    """The different items that have this name."""
    found = []
    for item, its_name in zip(items, names, strict=True):
        if its_name == name and item not in found:
            found.append(item)
    return found


def _arguments(item: object) -> str:
    """A `partial`'s arguments, if they are short and cannot change from one puzzle to the next."""
    if not isinstance(item, partial):
        return ""
    values = [*item.args, *item.keywords.values()]
    if not values or not all(isinstance(value, int | float | str | None) for value in values):
        return ""
    keywords = [f"{key}={value!r}" for key, value in item.keywords.items()]
    text = ", ".join([*map(repr, item.args), *keywords])
    return f"({text})" if len(text) <= LONGEST_ARGUMENTS else ""
