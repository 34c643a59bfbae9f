"""Work out which runs a comparison makes, and refuse an invalid run before any has started.

An `Experiment` holds what the user asked to compare. `plans_for` expands it into one `Run` for
each combination of variant, solver, encoding and seed.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from csp.api import requesting
from csp.base.errors import InputError, StuckError, excerpt
from csp.base.limits import check_choice, check_range
from csp.base.watch import OutOfTime, Watch
from csp.comparison.names import encoding_names, solver_names
from csp.comparison.terms import (
    Entrant,
    Terms,
    common_encoding,
    dropped_steps,
    none_presolves,
    withheld_aids,
)
from csp.fold.solve import refuse_rules
from csp.jigsaw.problem import Aid, Problem
from csp.jobs.boards import choose_board, likely_board
from csp.jobs.dispatch import Dispatcher
from csp.jobs.strategy import able_solvers
from csp.marking.own_solvers import OwnSolver, lends_presolve, takes_a_solver
from csp.options import ENCODINGS, SOLVERS, BoardChoice, Options, checked, seconds
from csp.reading import Puzzle

BASE = "base"  # the label of the run with nothing added
MOST_SEEDS = 10_000

# The keywords that a variant may hold. A value in `_ADDED` is appended to the base run's value,
# and a value in `_REPLACED` overrides it. "params" are merged by name.
_ADDED = ("rules", "constraints", "without")
_REPLACED = ("solver", "encoding", "prune", "log", "check", "time_limit", "workers", "seed")
_FOR_A_SOLVER = {"params", "log", "time_limit", "workers", "seed"}
VARIANT_KEYWORDS = (*_ADDED, "params", *_REPLACED, "executor")


class BadVariantError(InputError):
    """A variant that cannot be run. This error stops the comparison on all the files."""


class Variant(NamedTuple):
    """A labelled set of options that is applied on top of the base options."""

    label: str
    options: Options
    given: frozenset[str]  # the fields of `options` that the user set; the rest are defaults

    def added_to(self, base: Options) -> Options:
        changes = {name: getattr(self.options, name) for name in self.given}
        for name in _ADDED:
            changes[name] = getattr(base, name) + getattr(self.options, name)
        changes["params"] = {**(base.params or {}), **(self.options.params or {})}
        return replace(base, **changes)


NOTHING_ADDED = Variant(BASE, Options(), frozenset())


class Experiment(NamedTuple):
    """What is to be compared, on any puzzle."""

    solvers: list[str | OwnSolver]  # if empty, `_solvers` chooses
    encodings: list[Any]  # if empty, `_encodings` chooses
    variants: list[Variant]
    seeds: int | None  # how many seeds each run is repeated with
    each: float | None  # the time limit for one run, in seconds

    @classmethod
    def of(
        cls,
        solvers: object,
        encodings: object,
        variants: list[Variant],
        seeds: int | None,
        each: float | None,
    ) -> "Experiment":
        """Validate the user's arguments, and build an experiment from them."""
        for solver in _listed(solvers):
            if not callable(solver):
                check_choice("solver", solver, [*SOLVERS, "direct"])
        return cls(
            _listed(solvers),
            [checked({"encoding": encoding}).encoding for encoding in _listed(encodings)],
            variants,
            check_range("seeds", seeds, least=1, most=MOST_SEEDS),
            None if each is None else seconds(each),
        )


class Run(NamedTuple):
    """One run."""

    variant: str  # the variant's label
    options: Options
    function: OwnSolver | None = None  # a user's solver, which runs instead of ours
    name: str = ""  # of the function, or else of the encoding if the user named one
    note: str | None = None  # what was changed from what the user asked for

    @property
    def series(self) -> tuple[str, str]:
        """The (variant, solver) key that groups runs which differ only in file or seed."""
        if self.function:
            return self.variant, self.name
        return self.variant, f"{self.options.solver} {self.name}".strip()


def _listed(given: object) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def variants_from(variants: Mapping[str, Any] | None) -> list[Variant]:
    if variants is None:
        return []
    if not isinstance(variants, Mapping):
        raise InputError('variants must be a dict, such as {"unpruned": {"prune": False}}')
    return [_variant(str(label), keywords) for label, keywords in variants.items()]


def _variant(label: str, keywords: object) -> Variant:
    with blaming_variant(label):
        if label == BASE:
            raise InputError("that is the label of the run with nothing added")
        if not isinstance(keywords, Mapping):
            raise InputError(f"it must be a dict of keywords, not {keywords!r}")
        for name in keywords:
            if name not in VARIANT_KEYWORDS:
                raise InputError(
                    f"it cannot hold {name}; choose from {', '.join(VARIANT_KEYWORDS)}"
                )
        given = frozenset(keywords)
        return Variant(label, checked(keywords), given)


@contextmanager
def blaming_variant(label: str) -> Iterator[None]:
    """Turn an `InputError` in the block into a `BadVariantError` that names the variant."""
    try:
        yield
    except InputError as error:
        raise BadVariantError(f"variant {excerpt(label)}: {error}") from None


def plans_for(puzzle: Puzzle, base: Options, experiment: Experiment, watch: Watch) -> list[Run]:
    """List every run on a puzzle. A faulty rule raises here, once, instead of in every run."""
    base = replace(base, check=True, chosen=_board_for_all(puzzle, base, experiment, watch))
    plans = _plans(puzzle, base, NOTHING_ADDED, experiment, watch)
    # A bad base run would normally just become an "error" row. With variants it is refused now, or
    # the first variant would get the blame. A misspelt name in `without` is refused now too.
    if experiment.variants or base.without:
        _refuse_bad_runs(puzzle, plans, watch)
    for variant in experiment.variants:
        with blaming_variant(variant.label):
            more = _plans(puzzle, base, variant, experiment, watch)
            _refuse_bad_runs(puzzle, more, watch)
        plans += more
    if puzzle.kind == "fold":
        note = _on_standing_in(base, experiment)
    else:
        plans, note = _on_equal_terms(puzzle, plans, watch)
    note = " ".join(filter(None, [note, _on_functions_left_out(experiment)])) or None
    return [plan._replace(note=note) for plan in plans]


def _on_functions_left_out(experiment: Experiment) -> str | None:
    functions = filter(callable, experiment.solvers)
    if all(_applies_to(each, variant) for each in functions for variant in experiment.variants):
        return None
    return "Your function is not run in a variant whose options it cannot be given."


def _board_for_all(
    puzzle: Puzzle, base: Options, experiment: Experiment, watch: Watch
) -> BoardChoice | None:
    """Own constraints need their board before they run. It is chosen once, at no run's expense."""
    has_constraints = any(
        each.constraints for each in (base, *(x.options for x in experiment.variants))
    )
    if puzzle.kind == "fold" or base.chosen or not has_constraints:
        return base.chosen
    with suppress(OutOfTime, StuckError), requesting(puzzle, base, "compare") as request:
        return choose_board(request, watch, may_guess=True)
    return None  # each run will say what went wrong


def _on_standing_in(base: Options, experiment: Experiment) -> str | None:
    """The note for a fold, if the user named a solver that is only for jigsaws."""
    named: list[object] = [*experiment.solvers] or [base.solver]
    named += [variant.options.solver for variant in experiment.variants]
    replaced = [solver for solver in ("cpsat", "search") if solver in named]
    return f"On a fold, direct runs in place of {' and '.join(replaced)}." if replaced else None


def _on_equal_terms(puzzle: Puzzle, plans: list[Run], watch: Watch) -> tuple[list[Run], str | None]:
    """The encoding is settled first, since a run's aids depend on it."""
    terms = Terms(encoding=common_encoding(_entrants(puzzle, plans, Terms(), watch)))
    entrants = _entrants(puzzle, plans, terms, watch)
    terms = terms._replace(dropped_steps=dropped_steps(entrants))
    # Without one aid, a run may try another.
    while lost := withheld_aids(entrants) - terms.withheld:
        terms = terms._replace(withheld=terms.withheld | lost)
        entrants = _entrants(puzzle, plans, terms, watch)
    functions = [plan for plan in plans if plan.function]
    borrowers = [plan for plan in plans if plan.function and takes_a_solver(plan.function)]
    if none_presolves(entrants) and any(lends_presolve(plan.options) for plan in borrowers):
        terms = terms._replace(withheld=terms.withheld | {Aid.PRESOLVE})
    note = terms.note([plan.options for plan in plans], bool(functions), bool(borrowers))
    return [plan._replace(options=terms.applied_to(plan.options)) for plan in plans], note


def _entrants(puzzle: Puzzle, plans: list[Run], terms: Terms, watch: Watch) -> list[Entrant]:
    """One for each series of our runs. A run that cannot start will say so in its own row."""
    entrants = []
    for options in _by_series(plans):
        options = terms.applied_to(options)
        with suppress(OutOfTime, InputError), _problem_for(puzzle, options) as problem:
            entrants.append(Entrant(options, problem, Dispatcher(options).strategy(problem, watch)))
    return entrants


def _by_series(plans: list[Run]) -> list[Options]:
    """The options of each series of our runs. Its runs differ only in their seed."""
    return list({plan.series: plan.options for plan in plans if plan.function is None}.values())


def _plans(
    puzzle: Puzzle, base: Options, variant: Variant, experiment: Experiment, watch: Watch
) -> list[Run]:
    """List the runs of one variant: one for each solver, encoding and seed."""
    options = variant.added_to(base)
    if experiment.seeds and options.seed:
        raise InputError("--seeds gives each run its seed, so it cannot go with --seed")
    solvers = _solvers(puzzle, options, variant, experiment, watch)
    if "cpsat" in solvers or puzzle.kind == "fold":
        for_others = replace(_untuned(options), without=())
    else:
        # No run is by CP-SAT. Keep `without` and the variant's own tuning, so that the other
        # solvers refuse them or warn of them.
        for_others = variant.added_to(_untuned(base))

    plans: list[Run] = []
    for solver, solver_name in zip(solvers, solver_names(solvers), strict=True):
        if callable(solver):
            if _applies_to(solver, variant):
                plans.append(Run(variant.label, options, solver, solver_name))
            continue
        if puzzle.kind == "fold":
            folder = "greedy" if solver == "greedy" else "direct"
            runs = [Run(variant.label, replace(for_others, solver=folder))]
        elif solver == "cpsat":
            encodings = _encodings(options, variant, experiment)
            runs = [
                Run(variant.label, replace(options, solver=solver, encoding=encoding), name=name)
                for encoding, name in zip(encodings, encoding_names(encodings), strict=True)
            ]
        else:
            runs = [Run(variant.label, replace(for_others, solver=solver))]
        for run in runs:
            # On a fold, "cpsat" and "search" have both become "direct", which needs only one run.
            if run not in plans:
                plans.append(run)

    seeds = range(experiment.seeds) if experiment.seeds else [options.seed]
    return [
        plan._replace(options=replace(plan.options, seed=seed)) for plan in plans for seed in seeds
    ]


def _applies_to(function: OwnSolver, variant: Variant) -> bool:
    """A user's function takes no options, except those that set up its `solver`."""
    if variant is NOTHING_ADDED:
        return True
    return takes_a_solver(function) and variant.given <= _FOR_A_SOLVER


def _untuned(options: Options) -> Options:
    """The options, less those that tune CP-SAT."""
    return replace(options, encoding=None, prune=True, params=None, log=None)


def _solvers(
    puzzle: Puzzle, options: Options, variant: Variant, experiment: Experiment, watch: Watch
) -> list[str | OwnSolver]:
    """Choose the variant's solver, or else those that the user named, or else a default.

    The default is every solver that can obey the rules, or only the first if there are variants.
    """
    able = _able_solvers(puzzle, options, watch)  # called first, since it raises for a faulty rule
    if variant.options.solver:
        return [variant.options.solver]
    named = experiment.solvers or _listed(options.solver)
    if any(isinstance(solver, str) or _applies_to(solver, variant) for solver in named):
        return named
    return list(able[:1] if experiment.variants else able)


def _encodings(options: Options, variant: Variant, experiment: Experiment) -> list[Any]:
    """Choose the variant's encoding, or else those that the user named, or else all of them.

    With variants or `without`, the last choice is instead `[None]`: the default encoding alone.
    """
    if variant.options.encoding:
        return [variant.options.encoding]
    if named := experiment.encodings or _listed(options.encoding):
        return named
    return [None] if experiment.variants or options.without else list(ENCODINGS)


def _able_solvers(puzzle: Puzzle, options: Options, watch: Watch) -> list[str]:
    if puzzle.kind == "fold":
        return ["direct", "greedy"]
    with suppress(OutOfTime), _problem_for(puzzle, options) as problem, watch.enforced():
        return able_solvers(problem, options)
    return ["cpsat", "search"]  # time ran out before the rules could be examined


def _refuse_bad_runs(puzzle: Puzzle, plans: list[Run], watch: Watch) -> None:
    """Raise the `InputError` that any of these runs would raise before it began to search."""
    for options in _by_series(plans):
        if puzzle.kind == "fold":
            refuse_rules(puzzle, options)
            continue
        with suppress(OutOfTime), _problem_for(puzzle, options) as problem:
            dispatcher = Dispatcher(options)
            strategy = dispatcher.strategy(problem, watch)
            if "cpsat" in strategy.solvers:
                dispatcher.cpsat(strategy, watch)  # raises for a bad parameter
        with requesting(puzzle, options, "compare") as request:
            request.own_code.load()


@contextmanager
def _problem_for(puzzle: Puzzle, options: Options) -> Iterator[Problem]:
    """Yield the problem on its likeliest board. An error in the block names the puzzle's file."""
    with requesting(puzzle, options, "compare") as request:
        yield request.problem_on(likely_board(request))
