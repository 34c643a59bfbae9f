"""Run solvers, encodings and variants side by side, and see whether they contradict one another.

`plans` lists the runs, `running` makes and cross-checks them, and `table` formats the results.
"""

from collections.abc import Mapping, Sequence
from typing import Unpack

from csp.base.watch import Watch
from csp.comparison.plans import Experiment, plans_for, variants_from
from csp.comparison.running import run_all
from csp.comparison.table import Comparison
from csp.marking.own_solvers import OwnSolver
from csp.options import Keywords, OwnEncoding, checked, keywords_but, with_help_on
from csp.reading import Puzzle, as_puzzle


@with_help_on(*keywords_but("check"))
def compare(
    puzzle: Puzzle,
    solvers: Sequence[str | OwnSolver] | None = None,
    encodings: Sequence[str | OwnEncoding] | None = None,
    *,
    variants: Mapping[str, Keywords] | None = None,
    seeds: int | None = None,
    each: float | None = None,
    **keywords: Unpack[Keywords],
) -> Comparison:
    """Solve a `puzzle` with each of the `solvers` and CP-SAT `encodings`, and list the `Result`s.

    A solver may be your own function from the puzzle's text to `(part1, part2)` or to a layout.
    `variants` maps a label to keywords that are added for one more run, and the run with nothing
    added is labelled "base". With `seeds` set to N, every run is repeated with seeds 0 to N - 1.

    `each` is the limit in seconds for one run, and the runs share any overall time limit.

    The returned list prints as a table. A result's `check` says whether it agrees with our other
    runs of the same problem.
    """
    options = checked(keywords)
    experiment = Experiment.of(solvers, encodings, variants_from(variants), seeds, each)
    watch = Watch(options.time_limit)
    plans = plans_for(as_puzzle(puzzle), options, experiment, watch)
    results = Comparison()
    run_all(puzzle, plans, experiment.each, watch, results)
    return results
