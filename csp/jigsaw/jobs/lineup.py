"""Which solver a job uses, and what the others refuse."""

from collections.abc import Mapping
from typing import Any

from csp.base.checks import check_choice
from csp.base.errors import InputError
from csp.base.lazy import load
from csp.base.watch import Watch
from csp.jigsaw.jobs.prepare import Request
from csp.jigsaw.solvers.closest import ClosestFirst
from csp.jigsaw.solvers.interface import ExactSolver, Solver
from csp.jigsaw.solvers.table import ENCODINGS, SOLVERS
from csp.options import Options


def solver_name(request: Request, counting: bool) -> str:
    puzzle, options = request.puzzle, request.options
    if options.solver == "direct":
        raise InputError(f"the direct solver is for folds; choose from {', '.join(SOLVERS)}")
    check_choice("solver", options.solver, SOLVERS)
    if not hasattr(options.encoding, "match"):
        check_choice("encoding", options.encoding, ENCODINGS)
    if options.solver and (cause := refusal(options.solver, request, counting)):
        raise InputError(f"the {options.solver} solver cannot {cause}; leave --solver out")
    if options.best or request.own:
        return "cpsat"
    if options.solver or puzzle.kind == "jigsaw" or options.tunes_cpsat:
        return options.solver or "cpsat"
    # The search checks a rule that spans cells only on finished layouts. That costs a count
    # nothing, but a solve could meet a great many before one that obeys.
    return "search" if counting or all(rule.is_local for rule in request.rules) else "cpsat"


def refusal(name: str, request: Request, counting: bool = False) -> str | None:
    """What a solver cannot do for a request. What an exact one cannot do goes to CP-SAT."""
    entry = SOLVERS[name]
    if request.rules and not entry.obeys_rules:
        return f"obey the rule '{request.rules[0].text}'"
    asked = {
        "count": counting,
        "do --best": request.options.best,
        "obey own constraints": request.own,
    }
    return next((what for what, given in asked.items() if given and not entry.is_exact), None)


def idle_options(request: Request, name: str) -> list[str]:
    """Warnings about options that do less than they seem to."""
    options = request.options
    notes = {
        "--folds has no effect on tiles": options.folds is not None,
        "--pattern has no effect on pieces": options.pattern and request.puzzle.kind == "pieces",
        f"tuning CP-SAT has no effect on the {name} solver": (
            options.tunes_cpsat and "params" not in SOLVERS[name].settings
        ),
        f"own constraints and --best go to CP-SAT, not to the {options.solver} solver": (
            options.solver not in (None, name)
        ),
    }
    return [note for note, applies in notes.items() if applies]


def named_solver(name: str, options: Options, watch: Watch) -> ExactSolver:
    watch.enter("import")  # which takes longer than most solves
    entry = SOLVERS[name]
    settings: Mapping[str, Any] = {key: getattr(options, key) for key in entry.settings}
    solver: ExactSolver = load(entry.address)(**settings)
    return solver


def solver_for(request: Request, name: str, watch: Watch) -> Solver:
    options = request.options
    solver = named_solver(name, options, watch)
    if not options.best:
        return ClosestFirst(solver) if options.prune else solver
    is_for_search = request.puzzle.kind == "pieces" and not request.own
    exact = named_solver("search" if is_for_search else "cpsat", options, watch)
    best: Solver = load("csp.jigsaw.solvers.best.solver:Best")(solver, exact, options.seed)
    return best
