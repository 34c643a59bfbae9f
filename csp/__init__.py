"""Jurassic Jigsaw by CP-SAT and Transparent Origami by a direct transform, both cross-checked.

    result = csp.solve(csp.read("inputs/jigsaw.txt"))
    result.status, result.part1, result.part2

The names in `__all__` are the whole public interface; the modules below are not part of it.
"""

from typing import TYPE_CHECKING

from csp.base.lazy import load

if TYPE_CHECKING:
    from csp import generate, testing
    from csp.api import count, graph, parse, possible, read, solve, verify
    from csp.base.errors import InputError
    from csp.comparison import compare
    from csp.jigsaw.jobs.results import Count, Verdict
    from csp.jigsaw.rules.own import rule
    from csp.jigsaw.solvers.cpsat.encoding import Encoding
    from csp.model import Model
    from csp.result import Result

__all__ = [
    "Count",
    "Encoding",
    "InputError",
    "Model",
    "Result",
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

# Names load on first use: OR-Tools takes most of a second, and a fold has no need of it.
_HOMES = {
    "Count": "jigsaw.jobs.results",
    "Encoding": "jigsaw.solvers.cpsat.encoding",
    "InputError": "base.errors",
    "Model": "model",
    "Result": "result",
    "Verdict": "jigsaw.jobs.results",
    "compare": "comparison",
    "rule": "jigsaw.rules.own",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'csp' has no attribute {name!r}")
        if name in ("generate", "testing"):
            return load(f"csp.{name}")
        return globals().setdefault(name, load(f"csp.{_HOMES.get(name, 'api')}:{name}"))

    def __dir__() -> list[str]:
        return __all__
