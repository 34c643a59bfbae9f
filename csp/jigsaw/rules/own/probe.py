"""Decide whether a user's function can be modelled, by trying it on some arbitrary layouts.

The function is run both on symbolic terms and on plain values (see this package's docstring). Most
functions that cannot be modelled raise at once on terms. But `is`, `match`, `type` and NumPy can
silently treat a term differently from a number, and then the run on terms is simply wrong. The
probe looks for five signs of that.

1. The run on terms and the run on values give different results.
2. The function makes a term and never uses it as an operand, yet behaves differently when a plain
   value (a *stand-in*) replaces that term.
3. The function asks about the layout, but returns nothing that depends on the layout.
4. The function puts conditions in a NumPy array, and behaves differently when they are `bool`s and
   when they are 0s and 1s. Terms add up as integers do, but NumPy's `+` on `bool`s means "or".
5. The function behaves differently when one of its conditions is `True` or `False` itself, and when
   it is a mere likeness of that. So `is True` shows up even on a condition that is seldom true.

These are trials and no proof. If a model that passed them is later contradicted, the job starts
again and judges the rules.
"""

from collections.abc import Hashable
from random import Random
from warnings import catch_warnings

from csp.base.errors import InputError, LimitError
from csp.base.grid import POSES, Layout
from csp.jigsaw.rules.own import advice
from csp.jigsaw.rules.own.advice import NeedsValue, not_modelled
from csp.jigsaw.rules.own.function import OwnFunction, TermRun
from csp.jigsaw.rules.own.terms import Scope, Term
from csp.jigsaw.rules.view import (
    Context,
    LayoutView,
    Modelled,
    NotModelledError,
    ProbeView,
    RunMode,
)

# 32 trials are enough for a 50:50 condition to come out both ways, and for a stand-in to try every
# row of a 12x12 board. A large board or a long function gets fewer, to keep the probe near 50 ms.
MOST_TRIALS = 32
LEAST_TRIALS = 3
WORK = 20_000  # the budget for all trials together; a trial costs one for each cell and each term


def run_mode_of(own: OwnFunction, context: Context, arguments: tuple[int, ...]) -> RunMode:
    """Decide how the function is to be run. The answer is memoized for the rest of the job."""
    key = own, arguments, context.board, context.wrap
    if key not in context.run_modes:
        try:
            context.run_modes[key] = _probe(own, context, arguments)
        except (NeedsValue, NotModelledError) as stop:
            context.run_modes[key] = not_modelled(stop, *own.place)
    return context.run_modes[key]


def _probe(own: OwnFunction, context: Context, arguments: tuple[int, ...]) -> Modelled:
    """Look for the five signs above. Raises `NeedsValue` if the function cannot be modelled."""
    random = Random(0)
    layout = _arbitrary_layout(context, random)
    _check_is_repeatable(own, context, layout, arguments)
    first = _first_run(own, context, layout, arguments)
    asks_about_layout = bool(first.scope.terms)
    result_depends_on_layout = first.has_terms
    if asks_about_layout and not result_depends_on_layout:  # sign 3
        raise NeedsValue(advice.ONLY_OPERATORS)

    tested = _tested_for_identity(own, ProbeView(context, layout), arguments, first)
    if tested:  # sign 5
        _refuse_if_negated_too(tested, first.scope)
        raise NeedsValue(advice.IDENTITY)

    mode = Modelled.ON_VALUES
    negations_on_values = own.negations_on(LayoutView(context, layout), arguments).count
    # The run on values cannot count a `~` on a plain `bool`, so a lower count reveals one.
    if negations_on_values < len(first.scope.negated):
        mode = Modelled.ON_TERMS
    trials = WORK // (context.board.area + len(first.scope.terms))
    for trial in range(max(LEAST_TRIALS, min(trials, MOST_TRIALS))):
        layout = _arbitrary_layout(context, random)
        try:
            run = own.on_terms(ProbeView(context, layout), arguments, _stand_ins(first, trial))
            # Sign 2: the stand-ins must not change what the function does.
            is_same = _behaviour(run) == _behaviour(first)
            if is_same and mode is Modelled.ON_VALUES:
                # Sign 1: terms and values must give the same results.
                on_values = own.on_values(LayoutView(context, layout), arguments)
                is_same = run.results == on_values.results
            if is_same and first.scope.in_arrays:
                # Sign 4: NumPy must treat the conditions as it treats integers.
                view = ProbeView(context, layout)
                bits = {number: random.randint(0, 1) for number in sorted(first.scope.in_arrays)}
                bools = {number: bool(bit) for number, bit in bits.items()}
                on_bits = own.on_terms(view, arguments, stand_ins=bits)
                on_bools = own.on_terms(view, arguments, stand_ins=bools)
                is_same = _behaviour(on_bits) == _behaviour(on_bools)
        except Exception:  # the first run raised nothing, so this is a difference too
            is_same = False
        if not is_same:
            raise NeedsValue(advice.ONLY_OPERATORS)
    return mode


def _tested_for_identity(
    own: OwnFunction, view: ProbeView, arguments: tuple[int, ...], first: TermRun
) -> list[Term]:
    """The conditions in whose place the function tells `True` or `False` from its likeness."""

    def behaviour_with(number: int, value: object) -> object:
        try:
            return _behaviour(own.on_terms(view, arguments, stand_ins={number: value}))
        except (Exception, NeedsValue):  # as `~` on a plain `bool` may, alike for its likeness
            return None

    def is_tested(term: Term) -> bool:
        return any(
            behaviour_with(term.number, value) != behaviour_with(term.number, _Likeness(value))
            for value in (True, False)
        )

    terms = first.scope.terms
    conditions = [term for term in terms if term.quantity.is_condition]
    runs_for_each = 4
    affordable = max(LEAST_TRIALS, WORK // (runs_for_each * len(terms) + 1))
    sample = Random(0).sample(conditions, min(affordable, len(conditions)))
    with catch_warnings(action="ignore", category=DeprecationWarning):  # of `~` on a `bool`
        return [term for term in sample if is_tested(term)]


def _refuse_if_negated_too(tested: list[Term], scope: Scope) -> None:
    """No value can both be `True` itself and be negated by `~`, so the rule has no one meaning."""
    if scope.questions_behind(tested) & scope.questions_behind(scope.negated):
        raise InputError(
            "this uses both ~ and 'is True' or 'case True' on conditions about one thing, "
            "and ~True is -2 in Python; write 'not' for ~, or drop the 'is True'"
        )


class _Likeness(int):
    """Passes for a `bool` in all that a term does, but is not `True` or `False` itself."""

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return bool


def _check_is_repeatable(
    own: OwnFunction, context: Context, layout: Layout, arguments: tuple[int, ...]
) -> None:
    once = own.trace_on(ProbeView(context, layout), arguments)
    again = own.trace_on(ProbeView(context, layout), arguments)
    if once != again:
        raise InputError(
            "this function is called many times, and did something else the second time; "
            "if it uses up an iterator from outside, such as a map, make that a list"
        )


def _behaviour(run: TermRun) -> tuple[list[Hashable], list[str]]:
    """All that a run did and returned, in a form that can be compared with another run's."""
    return run.scope.trace, run.returned


def _first_run(
    own: OwnFunction, context: Context, layout: Layout, arguments: tuple[int, ...]
) -> TermRun:
    """Run the function on terms, without stand-ins.

    If the run fails, and a run on values fails in the same way, the function has a bug and its
    exception is raised. Any other failure means that the function cannot be modelled.
    """
    try:
        return own.on_terms(ProbeView(context, layout), arguments, stand_ins={})
    except (NotModelledError, LimitError):
        raise
    except Exception as error_on_terms:
        try:
            own.on_values(LayoutView(context, layout), arguments)
        except Exception as error_on_values:
            if repr(error_on_values) == repr(error_on_terms):
                raise
        raise not_modelled(error_on_terms, *own.place) from None


def _stand_ins(run: TermRun, trial: int) -> dict[int, object]:
    """Choose a plain value for each term that a run never used, keyed by the term's number."""
    random = Random(trial)
    stand_ins: dict[int, object] = {}
    for term in run.scope.terms:
        if term.number in run.scope.used:
            continue
        quantity = term.quantity
        # Early trials step each term up from its lower bound. Later trials pick values at random.
        if trial < MOST_TRIALS // 2:
            value = quantity.least + trial % (quantity.most - quantity.least + 1)
        else:
            value = random.randint(quantity.least, quantity.most)
        stand_ins[term.number] = bool(value) if quantity.is_condition else value
    return stand_ins


def _arbitrary_layout(context: Context, random: Random) -> Layout:
    """Make a random layout. Its seams need not match, since the runs must agree on any layout."""
    tiles = random.sample(context.puzzle.tiles, context.board.area)
    return context.board.in_rows(tile.placed(random.choice(POSES)) for tile in tiles)
