"""Run solvers, encodings and variants side by side, and see whether they contradict one another.

`plans` lists the runs, `names` tells them apart, `terms` puts them on equal terms, and `running`
makes and cross-checks them. `results` is what a user gets, which `outcomes` and `table` put into
words.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from csp.base.errors import InputError
from csp.base.grid import Size, size_of
from csp.base.watch import Watch
from csp.comparison.names import named_apart
from csp.comparison.plans import Experiment, plans_for, variants_from
from csp.comparison.results import Comparison
from csp.comparison.running import run_all
from csp.generate import Case
from csp.marking.own_solvers import OwnSolver
from csp.options import BoardChoice, Keywords, OwnEncoding, checked, keywords_but, with_help_on
from csp.reading import Puzzle, as_puzzle


@with_help_on(*keywords_but("check"))
def compare(
    puzzle: Puzzle | Case | Iterable[Puzzle | Case],
    solvers: Sequence[str | OwnSolver] | None = None,
    encodings: Sequence[str | OwnEncoding] | None = None,
    *,
    variants: Mapping[str, Keywords] | None = None,
    seeds: int | None = None,
    each: float | None = None,
    **keywords: Unpack[Keywords],
) -> Comparison:
    """Solve a `puzzle` with each of the `solvers` and CP-SAT `encodings`, and list the `Result`s.

    The puzzle may be a `Case`, or a list of puzzles or cases. A solver may be your own function
    from the puzzle's text to `(part1, part2)`, a layout, or None for no layout. If it has a
    parameter `solver`, it gets a `CpSolver` with the run's seed, parameters and time limit. A
    number in an answer may be an int, its digits as a string, or a float that equals it exactly.

    `variants` maps a label to keywords that are added for one more run, and the run with nothing
    added is labelled "base". With `seeds` set to N, every run is repeated with seeds 0 to N - 1.
    `each` is the limit in seconds for one run, and a puzzle's runs share any overall time limit.

    The returned list is true only if every run finished and is right, so a test can assert it.
    It prints as a table, and its `rows()` are for pandas.
    """
    options = checked(keywords)
    experiment = Experiment.of(solvers, encodings, variants_from(variants), seeds, each)
    results = Comparison()
    for one, chosen in _puzzles_in(puzzle):
        watch = Watch(options.time_limit)
        plans = plans_for(one, replace(options, chosen=chosen), experiment, watch)
        run_all(one, plans, experiment.each, watch, results)
    return results


def _puzzles_in(given: Any) -> list[tuple[Puzzle, BoardChoice | None]]:
    """Each case gives its puzzle, under the case's name, and its board."""
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    puzzles, boards = [], []
    for item in given if is_several else [given]:
        chosen = None
        if isinstance(item, Case):
            if item.layout:  # like any board that we choose, it is no taller than wide
                chosen = BoardChoice(Size(*sorted(size_of(item.layout))))
            item = replace(item.puzzle, name=item.name)
        puzzles.append(as_puzzle(item))
        boards.append(chosen)
    if not puzzles:
        raise InputError("there is no puzzle to compare on, since the list is empty")
    return list(zip(named_apart(puzzles), boards, strict=True))
