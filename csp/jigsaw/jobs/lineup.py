"""Which solver a job uses, and what the others refuse."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any

from csp.base.checks import check_choice
from csp.base.errors import InputError
from csp.base.lazy import load
from csp.base.watch import Watch
from csp.jigsaw.jobs.prepare import Request
from csp.jigsaw.solvers.closest import ClosestFirst
from csp.jigsaw.solvers.interface import ExactSolver, Solver
from csp.jigsaw.solvers.table import ENCODINGS, SOLVERS
from csp.jigsaw.solvers.turns import Turns
from csp.options import Options

_BEST = "csp.jigsaw.solvers.best.solver"


def solver_names(request: Request, counting: bool) -> list[str]:
    """One solver, or two that take turns in this order."""
    puzzle, options = request.puzzle, request.options
    if options.solver == "direct":
        raise InputError(f"the direct solver is for folds; choose from {', '.join(SOLVERS)}")
    check_choice("solver", options.solver, SOLVERS)
    if not hasattr(options.encoding, "match"):
        check_choice("encoding", options.encoding, ENCODINGS)
    for step in () if isinstance(options.prune, bool) else options.prune:
        check_choice("pruning step", step, load("csp.jigsaw.prune.steps:STEPS"))
    if options.solver and (cause := refusal(options.solver, request, counting)):
        raise InputError(f"the {options.solver} solver cannot {cause}; leave --solver out")
    goals = [] if counting else [rule.text for rule in request.rules if rule.form.goal]
    is_hinted = options.start is not None and not counting
    if options.best and counting:
        raise InputError("--best looks for one layout, so only solve can do it")
    if options.best and goals:
        raise InputError(f"--best has its own objective, so it cannot obey '{goals[0]}'")
    if options.best or request.own:
        return ["cpsat"]
    if options.solver or options.tunes_cpsat or goals or is_hinted:
        return [options.solver or "cpsat"]
    # The search checks a rule that spans cells only on finished layouts. That costs a count
    # nothing, but a solve could meet a great many before one that obeys.
    suits_search = counting or all(rule.is_local for rule in request.rules)
    return ["search", "cpsat"] if puzzle.kind == "pieces" and suits_search else ["cpsat", "search"]


def refusal(name: str, request: Request, counting: bool = False) -> str | None:
    """What a solver cannot do for a request. What an exact one cannot do goes to CP-SAT."""
    entry = SOLVERS[name]
    if request.rules and not entry.obeys_rules:
        return f"obey the rule '{request.rules[0].text}'"
    asked = {
        "find every layout": counting,
        "do --best": request.options.best,
        "obey own constraints": request.own,
    }
    return next((what for what, given in asked.items() if given and not entry.is_exact), None)


def idle_options(request: Request, name: str, counting: bool) -> list[str]:
    """Warnings about options that do less than they seem to."""
    options = request.options
    notes = {
        "--folds has no effect on tiles": options.folds is not None,
        "--start is a hint for CP-SAT's solve, and has no effect here": (
            options.start is not None and (counting or name != "cpsat")
        ),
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


def exact_solver(names: Sequence[str], options: Options, watch: Watch) -> ExactSolver:
    if len(names) == 1:
        return named_solver(names[0], options, watch)

    @cache
    def rival(name: str) -> ExactSolver:
        solver = named_solver(name, options, watch)
        solver.has_rival = True
        return solver

    return Turns([partial(rival, name) for name in names])


def solver_for(request: Request, names: Sequence[str], watch: Watch) -> Solver:
    options = request.options

    def cpsat() -> Solver:
        return named_solver("cpsat", options, watch)

    if options.best:
        first = ["search", "cpsat"] if request.puzzle.kind == "pieces" else ["cpsat"]
        exact = exact_solver(["cpsat"] if request.own else first, options, watch)
        best: Solver = load(f"{_BEST}:Best")(cpsat(), exact, options.seed)
        return best
    solver = exact_solver(names, options, watch)
    if not options.prune:
        return solver
    mender = (lambda: load(f"{_BEST}:Mender")(cpsat(), options.seed)) if "cpsat" in names else None
    return ClosestFirst(solver, mender)
