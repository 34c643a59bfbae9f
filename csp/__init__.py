"""Jurassic Jigsaw by CP-SAT and Transparent Origami by a direct transform, both cross-checked.

    result = csp.solve(csp.read("input.txt"))
    result.status, result.part1, result.part2

The names in `__all__` are the whole public interface; the submodules are otherwise private.

The heart of the package is `jigsaw/graph.py`, the two models `cpsat/joins.py` and `cpsat/cells.py`,
the reference `jigsaw/greedy.py`, and `fold/direct.py`. docs/architecture.md explains the rest.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from csp.base.signals import uninterrupted

# Names are imported lazily, since OR-Tools takes most of a second to import and Transparent Origami
# does not need it. Type checkers read these imports; at run time, `__getattr__` reads `_NAMES_IN`.
if TYPE_CHECKING:
    from csp import generate, testing
    from csp.api import count, graph, parse, possible, read, solve, verify
    from csp.base.errors import InputError
    from csp.comparison import compare
    from csp.fold.sheet import Sheet
    from csp.generate import Case
    from csp.jigsaw.rules.own.board import Board
    from csp.jigsaw.rules.own.decorators import objective, rule
    from csp.jigsaw.tiles import Jigsaw
    from csp.open_model import Encoding, Model
    from csp.reading import Puzzle
    from csp.result import Result
    from csp.result.tallies import Count, Possible
    from csp.result.verdicts import Verdict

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
    "objective",
    "parse",
    "possible",
    "read",
    "rule",
    "solve",
    "testing",
    "verify",
]

_SUBPACKAGES = ("generate", "testing")
_NAMES_IN = {
    "csp.api": ("count", "graph", "parse", "possible", "read", "solve", "verify"),
    "csp.base.errors": ("InputError",),
    "csp.comparison": ("compare",),
    "csp.generate": ("Case",),
    "csp.jigsaw.rules.own.board": ("Board",),
    "csp.jigsaw.rules.own.decorators": ("objective", "rule"),
    "csp.open_model": ("Encoding", "Model"),
    "csp.reading": ("Jigsaw", "Puzzle", "Sheet"),
    "csp.result": ("Result",),
    "csp.result.tallies": ("Count", "Possible"),
    "csp.result.verdicts": ("Verdict",),
}


def _load(name: str) -> object:
    if name in _SUBPACKAGES:
        return import_module(f"csp.{name}")
    for module, names in _NAMES_IN.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'csp' has no attribute {name!r}")


if not TYPE_CHECKING:  # a type checker that saw `__getattr__` would accept any misspelt name

    def __getattr__(name: str) -> object:
        with uninterrupted():  # Ctrl-C during an import could leave a module half loaded
            globals()[name] = _load(name)  # cached, so the next look-up skips `__getattr__`
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
