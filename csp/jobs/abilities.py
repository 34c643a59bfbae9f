"""Check the options against what each solver can do, for `strategy.py` and for comparisons.

An impossible request raises `InputError`. An option that would have no effect gets a warning.
"""

from csp.base.errors import InputError, excerpt
from csp.base.signals import uninterrupted
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules import builtin
from csp.options import SOLVERS, Options

JOINS_STEPS = ("blocks", "rules", "anchor")  # the pruning steps that the `joins` encoding has


def able_solvers(problem: Problem, options: Options) -> list[str]:
    """The solvers that a comparison runs if the user names none."""
    if options.best or options.constraints or options.without:
        return ["cpsat"]
    able = list(SOLVERS)
    # CP-SAT cannot run a judged rule. A user who gave options for CP-SAT should see it refuse.
    if problem.why_judged and not options.tunes_cpsat:
        able.remove("cpsat")
    if beyond_greedy(problem):
        able.remove("greedy")
    return able


def beyond_greedy(problem: Problem) -> list[str]:
    """The rules that greedy refuses, since it obeys a rule only by choosing a layout's image."""
    seam_settings = (builtin.wrap, builtin.tolerance)
    return [rule.text for rule in problem.rules if rule.form in seam_settings or rule.form.goal]


def for_cpsat_alone(problem: Problem, options: Options) -> str | None:
    """The first thing asked for that only CP-SAT can give, in a user's words."""
    if problem.own_constraints:
        return "a csp.Model or own constraints"
    if options.best:
        return "--best"
    if options.without:
        return "--without"
    if options.encoding:
        return "--encoding"
    if options.params:
        return "--param"
    if options.log:
        return "--log"
    if options.prune is not True:
        return "a choice of pruning"
    if options.start is not None:
        return "--start"
    return None


def steps_beyond_joins(options: Options) -> list[str]:
    """The pruning steps that the user named and that `joins` lacks."""
    if isinstance(options.prune, bool):
        return []
    return sorted(set(options.prune).difference(JOINS_STEPS))


def refuse_the_impossible(problem: Problem, options: Options, counting: bool) -> None:
    """Raise `InputError` if no solver that the options allow can do the job."""
    if options.solver == "direct":
        raise InputError(f"the direct solver is for folds; choose from {', '.join(SOLVERS)}")
    if options.solver == "greedy":
        task = _too_much_for_greedy(problem, options, counting)
        if task:
            raise InputError(f"the greedy solver cannot {task}; leave --solver out")
    if options.without and options.solver not in (None, "cpsat"):
        cause = f"the {options.solver} solver has no constraints to leave out"
        raise InputError(f"--without is for CP-SAT's model; {cause}")
    if options.without and options.best:
        raise InputError("--best has a model of its own, so it cannot go with --without")
    if options.best and counting:
        raise InputError("--best looks for one layout, so only solve can do it")
    if options.best and problem.has_goals:
        goal = next(rule.text for rule in problem.rules if rule.form.goal)
        raise InputError(f"--best has its own objective, so it cannot obey '{goal}'")
    if problem.why_judged:
        demand = _demand_for_cpsat(problem, options)
        if demand:
            raise problem.why_judged.refused(demand)


def _too_much_for_greedy(problem: Problem, options: Options, counting: bool) -> str | None:
    """The first task that greedy cannot do, worded to follow "the greedy solver cannot"."""
    if rules := beyond_greedy(problem):
        return f"obey the rule '{rules[0]}'"
    if counting:
        return "find every layout"
    if options.best:
        return "do --best"
    if problem.own_constraints:
        return "obey own constraints"
    return None


def _demand_for_cpsat(problem: Problem, options: Options) -> str | None:
    """The option that forces the use of CP-SAT, in a user's words, or None."""
    named_solver_is_ignored = problem.own_constraints or options.best
    if options.solver is None or named_solver_is_ignored:
        return for_cpsat_alone(problem, options)
    return "--solver cpsat" if options.solver == "cpsat" else None


def warnings_for(
    problem: Problem, options: Options, counting: bool, solvers: tuple[str, ...], encoding: str
) -> list[str]:
    """Warnings about options that have no effect, and about a rule that is not modelled."""
    solver = solvers[0]
    warnings = []
    if options.folds is not None:
        warnings.append("--folds has no effect on tiles")
    takes_a_hint = solver == "cpsat" and not counting
    if options.start is not None and not takes_a_hint:
        warnings.append("--start is a hint for CP-SAT's solve, and has no effect here")
    if options.pattern and not problem.fit.has_pixels:
        warnings.append("--pattern has no effect on pieces")
    if options.tunes_cpsat and solver != "cpsat":
        warnings.append(f"tuning CP-SAT has no effect on the {solver} solver")
    named = options.solver
    if named is not None and named != solver:
        warnings.append(f"own constraints and --best go to CP-SAT, not to the {named} solver")
    if encoding == "joins" and steps_beyond_joins(options):
        warnings.append(f"joins has no pruning step {', '.join(steps_beyond_joins(options))}")
    if problem.why_judged:
        warnings.append(problem.why_judged.warning())
    return warnings


def encoding_to_cut(options: Options) -> str:
    """The encoding from which `--without` removes constraints. It must have all that are named.

    If the user named no encoding, the first constraint in `--without` decides the encoding.
    """
    with uninterrupted():
        from csp.cpsat.build import constraint_names  # loads OR-Tools

    encoding = options.encoding_name
    if encoding is None:  # `onehot` stands for the cell model, in any of its encodings
        encoding = "onehot" if options.without[0] in constraint_names("onehot") else "joins"
    names = constraint_names(encoding)
    for name in options.without:
        if name not in names:
            raise InputError(
                f"the {encoding} encoding has no constraint {excerpt(name)}; "
                f"joins has {', '.join(constraint_names('joins'))}; "
                f"the other encodings have {', '.join(constraint_names('onehot'))}"
            )
    return encoding
