"""The solvers and the CP-SAT encodings, by name. Each is loaded only when it is wanted."""

from typing import NamedTuple

_HERE = "csp.jigsaw.solvers"


class Entry(NamedTuple):
    address: str
    settings: tuple[str, ...]  # the options that its class takes, as keywords
    checker: str  # the solver that cross-checks it
    checker_under_rules: str
    is_exact: bool = True  # it can count, and can prove that no layout exists
    obeys_rules: bool = True
    obeys_own_constraints: bool = False


CPSAT_SETTINGS = ("encoding", "prune", "params", "log", "workers", "seed")

SOLVERS = {
    "cpsat": Entry(
        f"{_HERE}.cpsat.solver:CpSat",
        CPSAT_SETTINGS,
        "greedy",
        "search",
        obeys_own_constraints=True,
    ),
    "search": Entry(f"{_HERE}.search.solver:Search", ("workers", "executor"), "greedy", "cpsat"),
    "greedy": Entry(
        f"{_HERE}.greedy:Greedy", (), "cpsat", "cpsat", is_exact=False, obeys_rules=False
    ),
}

ENCODINGS = {
    "onehot": f"{_HERE}.cpsat.cells:OneHot",
    "table": f"{_HERE}.cpsat.integers:Table",
    "element": f"{_HERE}.cpsat.integers:Element",
    "joins": f"{_HERE}.cpsat.joins:formulate",
}
