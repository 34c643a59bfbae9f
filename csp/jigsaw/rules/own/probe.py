"""Decide whether a user's function can be modelled, by trying it on some arbitrary layouts.

Most functions that cannot be modelled stop at once on terms. But `is`, `match`, `type` and NumPy
can tell a term from a number without a word, and then the run on terms is simply wrong. There are
three signs of that.

1. It gives another result than the run on values.
2. It makes a term and does not use it, and yet does something else if that term is a plain value.
3. It asks about the layout, and returns nothing that depends on the layout.
"""

from enum import Enum
from random import Random

from csp.base.errors import LimitError
from csp.base.grid import POSES, Layout
from csp.jigsaw.rules.own import advice
from csp.jigsaw.rules.own.advice import NeedsValue, not_modelled
from csp.jigsaw.rules.own.function import OwnFunction, TermRun
from csp.jigsaw.rules.view import Context, LayoutView, NotModelledError, ProbeView

# A fair coin is sure enough to show both sides in 32 trials, and so is each row of a 12x12 as a
# stand-in. A large board or a long function gets fewer, to keep the probe to some 50 ms.
MOST_TRIALS = 32
LEAST_TRIALS = 3
WORK = 20_000  # cells and terms, in all the trials together


class Modelled(Enum):
    """How a function that can be modelled is run on a finished layout."""

    ON_VALUES = "as Python runs it, which checks the model"
    # `0.5 > x` is a plain `bool` whatever x is, so only terms can give `~(0.5 > x)` its meaning.
    ON_TERMS = "on terms there too"


Reading = Modelled | NotModelledError


def reading_of(own: OwnFunction, context: Context, arguments: tuple[int, ...]) -> Reading:
    """How the function is to be run. The answer is kept for the rest of the job."""
    key = own, arguments, context.board, context.wrap
    if key not in context.readings:
        try:
            context.readings[key] = _probe(own, context, arguments)
        except (NeedsValue, NotModelledError) as stop:
            context.readings[key] = not_modelled(stop, *own.place)
    reading: Reading = context.readings[key]
    return reading


def _probe(own: OwnFunction, context: Context, arguments: tuple[int, ...]) -> Modelled:
    """Raises `NeedsValue` if the function cannot be modelled."""
    random = Random(0)
    layout = _arbitrary_layout(context, random)
    first = _first_run(own, context, layout, arguments)
    if first.scope.terms and not first.has_terms:
        raise NeedsValue(advice.ONLY_OPERATORS)

    reading = Modelled.ON_VALUES
    if first.scope.negations > own.negations_on(LayoutView(context, layout), arguments).count:
        reading = Modelled.ON_TERMS
    trials = WORK // (context.board.area + len(first.scope.terms))
    for trial in range(max(LEAST_TRIALS, min(trials, MOST_TRIALS))):
        layout = _arbitrary_layout(context, random)
        try:
            run = own.on_terms(ProbeView(context, layout), arguments, _stand_ins(first, trial))
            is_same = (run.scope.trace, run.returned) == (first.scope.trace, first.returned)
            if is_same and reading is Modelled.ON_VALUES:
                on_values = own.on_values(LayoutView(context, layout), arguments)
                is_same = run.results == on_values.results
        except Exception:  # which the first run did not raise
            is_same = False
        if not is_same:
            raise NeedsValue(advice.ONLY_OPERATORS)
    return reading


def _first_run(
    own: OwnFunction, context: Context, layout: Layout, arguments: tuple[int, ...]
) -> TermRun:
    """An error is the user's own if values give it too. Otherwise terms are to blame for it."""
    try:
        return own.on_terms(ProbeView(context, layout), arguments, stand_ins={})
    except (NotModelledError, LimitError):
        raise
    except Exception as on_terms:
        try:
            own.on_values(LayoutView(context, layout), arguments)
        except Exception as on_values:
            if repr(on_values) == repr(on_terms):
                raise
        raise not_modelled(on_terms, *own.place) from None


def _stand_ins(run: TermRun, trial: int) -> dict[int, object]:
    """A plain value for each term that a run never used."""
    random = Random(trial)
    stand_ins: dict[int, object] = {}
    for term in run.scope.terms:
        if term.number in run.scope.used:
            continue
        quantity = term.quantity
        # The first trials count all the terms up from their least. After that, chance mixes them.
        if trial < MOST_TRIALS // 2:
            value = quantity.least + trial % (quantity.most - quantity.least + 1)
        else:
            value = random.randint(quantity.least, quantity.most)
        stand_ins[term.number] = bool(value) if quantity.is_condition else value
    return stand_ins


def _arbitrary_layout(context: Context, random: Random) -> Layout:
    """Its seams need not match, since a function must mean the same on any layout."""
    tiles = random.sample(context.puzzle.tiles, context.board.area)
    return context.board.in_rows(tile.placed(random.choice(POSES)) for tile in tiles)
