"""Jurassic Jigsaw by CP-SAT and Transparent Origami by a direct transform, both cross-checked.

    result = csp.solve(csp.read("inputs/jigsaw.txt"))
    result.status, result.part1, result.part2

The names in `__all__` are the whole public interface; the modules below are not part of it.
"""

from importlib import import_module

TYPE_CHECKING = False  # as `typing` has it, without the import
if TYPE_CHECKING:
    from csp.api import count, graph, parse, read, solve, verify
    from csp.comparison import compare
    from csp.errors import InputError
    from csp.jigsaw.counting import Count
    from csp.jigsaw.cpsat.encodings import Encoding
    from csp.jigsaw.judging import Verdict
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
    "graph",
    "parse",
    "read",
    "solve",
    "verify",
]

# Names load on first use: OR-Tools takes most of a second, and a fold has no need of it.
_HOMES = {
    "Count": "jigsaw.counting",
    "Encoding": "jigsaw.cpsat.encodings",
    "InputError": "errors",
    "Model": "model",
    "Result": "result",
    "Verdict": "jigsaw.judging",
    "compare": "comparison",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'csp' has no attribute {name!r}")
        from csp.watch import uninterrupted

        with uninterrupted():
            module = import_module(f"csp.{_HOMES.get(name, 'api')}")
        return globals().setdefault(name, getattr(module, name))

    def __dir__() -> list[str]:
        return __all__
