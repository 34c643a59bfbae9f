"""Put a comparison's runs on equal terms, so that they differ only in what the user varied.

A user's code costs a run some aids, such as symmetry breaking, and may change its encoding. The
other runs then go without those aids too, and take that encoding.
"""

from dataclasses import replace
from typing import NamedTuple

from csp.jigsaw.problem import Aid, Problem
from csp.jobs.strategy import Strategy, steps_beyond_joins
from csp.options import Options


class Entrant(NamedTuple):
    """One of our runs, as it would be made alone."""

    options: Options
    problem: Problem
    strategy: Strategy

    @property
    def encoding(self) -> str:
        """Empty unless the run is by CP-SAT."""
        return self.strategy.cpsat.encoding


class Terms(NamedTuple):
    """What all the runs must have in common."""

    withheld: frozenset[Aid] = frozenset()
    encoding: str | None = None  # for each run by CP-SAT that names none
    dropped_steps: tuple[str, ...] = ()  # pruning steps that the user named, and that a run lacks

    def applied_to(self, options: Options) -> Options:
        options = replace(options, withheld=self.withheld)
        if options.solver == "cpsat" and options.encoding is None:
            options = replace(options, encoding=self.encoding)
        if not isinstance(options.prune, bool):
            kept = tuple(step for step in options.prune if step not in self.dropped_steps)
            options = replace(options, prune=kept)
        return options

    def note(self, runs: list[Options], has_functions: bool, lends_a_solver: bool) -> str | None:
        """What goes below the table. It claims nothing of what a user's function does by itself."""
        names = {aid: aid.value for aid in Aid}
        if any("cp_model_presolve" in (options.params or {}) for options in runs):
            names[Aid.PRESOLVE] += " (unless its parameters ask for it)"
        lost = [names[aid] for aid in Aid if aid in self.withheld]
        lost += [f"the step {step}" for step in self.dropped_steps]
        nobody, whose = ("none of our runs", "our") if has_functions else ("no run", "the")
        changes = [f"{nobody} has {' or '.join(lost)}"] if lost else []
        if self.encoding:
            names_another = any(each.encoding not in (None, self.encoding) for each in runs)
            exception = " unless you named another" if names_another else ""
            changes.append(f"{whose} encoding is {self.encoding}{exception}")
        if lends_a_solver and Aid.PRESOLVE in self.withheld:
            changes.append("the solver that we lend is set up likewise")
        return f"For equal terms, {', and '.join(changes)}." if changes else None


def common_encoding(entrants: list[Entrant]) -> str | None:
    """The encoding for the runs that name none, if they would not all choose the same one."""
    free = [each for each in entrants if each.encoding and each.options.encoding is None]
    # A stricter tolerance is a problem of its own, for which a run chooses an encoding afresh.
    chooses_again = len(free) > 1 and any(each.strategy.stricter_tolerances for each in free)
    if len({each.encoding for each in free}) <= 1 and not chooses_again:
        return None
    needed = {each.encoding for each in free if _needs_its_encoding(each.options)}
    if len(needed) > 1:  # no one encoding will do, and the table says so
        return None
    return needed.pop() if needed else "onehot"


def _needs_its_encoding(options: Options) -> bool:
    return bool(options.without or options.constraints or steps_beyond_joins(options))


def withheld_aids(entrants: list[Entrant]) -> frozenset[Aid]:
    """The aids that one run would have, and that another cannot have."""
    withheld = set()
    for one in entrants:
        for other in entrants:
            withheld |= _aids_of(one) & _denied_to(other, one)
    return frozenset(withheld)


def none_presolves(entrants: list[Entrant]) -> bool:
    """Whether we run CP-SAT, and never with presolve. Then a user's own model has none either."""
    by_cpsat = [each for each in entrants if each.encoding]
    return bool(by_cpsat) and not any(each.strategy.cpsat.presolve for each in by_cpsat)


def dropped_steps(entrants: list[Entrant]) -> tuple[str, ...]:
    """The named steps that `joins` lacks, if it is compared with another encoding."""
    by_joins = {
        step
        for each in entrants
        if each.encoding == "joins"
        for step in steps_beyond_joins(each.options)
    }
    has_another = any(each.encoding not in ("", "joins") for each in entrants)
    return tuple(sorted(by_joins)) if has_another else ()


def _aids_of(entrant: Entrant) -> set[Aid]:
    problem, strategy = entrant.problem, entrant.strategy
    is_exact = strategy.solvers != ("greedy",)
    has = {
        Aid.SYMMETRY: is_exact and not _has_own_code(problem),
        Aid.RULES: entrant.encoding and problem.rules and problem.may_prune_by_rules,
        Aid.BRANCHING: entrant.encoding and strategy.cpsat.branching,
        Aid.PRESOLVE: entrant.encoding and strategy.cpsat.presolve,
        Aid.SHORT_CUTS: entrant.encoding and _short_cuts(strategy),
        Aid.TWINS: entrant.encoding == "onehot" and problem.twins.kinds,
    }
    return {aid for aid in Aid if has[aid]}


def _denied_to(entrant: Entrant, beside: Entrant) -> set[Aid]:
    """The aids that a run cannot have, for some other reason than its solver or encoding."""
    problem, strategy = entrant.problem, entrant.strategy
    is_alike = entrant.encoding == beside.encoding or problem.own_encoding
    has_the_same_fit = problem.fit == beside.problem.fit
    lacks = {
        Aid.SYMMETRY: _has_own_code(problem),
        Aid.RULES: not problem.may_prune_by_rules,
        Aid.BRANCHING: not problem.is_stated_by_rules,
        Aid.PRESOLVE: is_alike and not strategy.cpsat.presolve,
        Aid.SHORT_CUTS: entrant.encoding and has_the_same_fit and not _short_cuts(strategy),
        Aid.TWINS: "each_tile_once" in problem.left_out,
    }
    return {aid for aid in Aid if lacks[aid]}


def _has_own_code(problem: Problem) -> bool:
    return not problem.is_stated_by_rules or any(rule.form.is_own for rule in problem.rules)


def _short_cuts(strategy: Strategy) -> bool:
    return bool(strategy.stricter_tolerances or strategy.layouts_to_list)
