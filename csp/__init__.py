"""Jurassic Jigsaw by CP-SAT and Transparent Origami by a direct transform, both cross-checked.

    result = csp.solve(csp.read("inputs/jigsaw.txt"))
    result.status, result.part1, result.part2

The names in `__all__` are the whole public interface; the modules below are not part of it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from csp.base.signals import uninterrupted

if TYPE_CHECKING:
    from csp import generate, testing
    from csp.api import count, graph, parse, possible, read, solve, verify
    from csp.base.errors import InputError
    from csp.comparison import compare
    from csp.fold.sheet import Sheet
    from csp.generate import Case
    from csp.jigsaw.puzzle.tiles import Jigsaw
    from csp.jigsaw.rules.board import Board
    from csp.jigsaw.rules.own import rule
    from csp.model import Encoding, Model
    from csp.reading import Puzzle
    from csp.result import Count, Possible, Result, Verdict

__all__ = [
    "Board",
    "Case",
    "Count",
    "Encoding",
    "InputError",
    "Jigsaw",
    "Model",
    "Possible",
    "Puzzle",
    "Result",
    "Sheet",
    "Verdict",
    "compare",
    "count",
    "generate",
    "graph",
    "parse",
    "possible",
    "read",
    "rule",
    "solve",
    "testing",
    "verify",
]

# The imports above, on first use: OR-Tools takes most of a second, and a fold has no need of it.
_HOMES = {
    "api": ("count", "graph", "parse", "possible", "read", "solve", "verify"),
    "base.errors": ("InputError",),
    "comparison": ("compare",),
    "generate": ("Case",),
    "jigsaw.rules.board": ("Board",),
    "jigsaw.rules.own": ("rule",),
    "model": ("Encoding", "Model"),
    "reading": ("Jigsaw", "Puzzle", "Sheet"),
    "result": ("Count", "Possible", "Result", "Verdict"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'csp' has no attribute {name!r}")
        home = next((home for home, names in _HOMES.items() if name in names), None)
        with uninterrupted():
            module = import_module(f"csp.{home or name}")
        return globals().setdefault(name, getattr(module, name) if home else module)

    def __dir__() -> list[str]:
        return __all__
