"""Of an ambiguous jigsaw's layouts, find the one that the puzzle means: that with most monsters.

The effort is bounded, since there may be millions of layouts. First some are listed and hunted.
If the list does not end, CP-SAT is asked for the most monsters, as under the rule of that name.
"""

from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace

from csp.base.errors import InputError, StuckError
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.jobs.check import NOT_UNIQUE
from csp.jigsaw.jobs.dispatch import Dispatcher
from csp.jigsaw.jobs.job import Job
from csp.jigsaw.jobs.report import with_answer
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules import builtin
from csp.jigsaw.rules.form import Rule
from csp.jigsaw.solvers.interface import Answers, FalseSolutionError
from csp.jigsaw.solvers.listing import best_of_some
from csp.result import Result

# The list has at most so many cells, and so many layouts. Either costs about a third of a second.
LISTED_CELLS = 25_000
LISTED_LAYOUTS = 500
# CP-SAT's deterministic seconds, so that the same input gets the same answer.
EFFORT = 1.0
# A last resort, for a model that is slow even to build. It grows with the board as a solve does.
SECONDS = 5.0
SECONDS_A_TILE = 0.005

_MOST_MONSTERS = Rule("most monsters", builtin.most_monsters)


def is_left_to_us(job: Job, problem: Problem, result: Result) -> bool:
    """Whether a jigsaw has several layouts, and the user has not said how to choose."""
    options = job.options
    if result.status != "solved" or result.unique is not False or not problem.puzzle.pixels:
        return False
    if options.solver or options.encoding or options.best:
        return False
    return not (problem.has_goals or problem.own_constraints or problem.start)


def with_most_monsters(
    job: Job, problem: Problem, first: Result, blank: Result
) -> Generator[Result, None, Result]:
    """Give results with ever more monsters, and return the last. Of equals, the first stays."""
    best = _chosen(first, is_proved=False)
    yield best
    watch = job.watch.for_side_job("monsters", max(SECONDS, SECONDS_A_TILE * problem.board.area))
    hunting = problem.under([*problem.rules, _MOST_MONSTERS])
    answers = _answers(job, problem, hunting, watch)
    # What we have stands whatever stops us here, even a rule's error on some other layout.
    with suppress(OutOfTime, StuckError, InputError, FalseSolutionError), closing(answers):
        for answer in answers:
            [monsters] = hunting.merit(answer.layout)
            if monsters > (best.monsters or 0):
                best = with_answer(blank, problem, answer, job.request.motifs)
            if best.status == "disagreement":
                yield best
                break
            best = _chosen(best, is_proved=bool(answer.optimal))
            yield best
    return best


def _answers(job: Job, problem: Problem, hunting: Problem, watch: Watch) -> Answers:
    lister = Dispatcher(job.options, counting=True, cache=job.solver.cache)
    most = min(LISTED_LAYOUTS, LISTED_CELLS // problem.board.area)
    is_settled = yield from best_of_some(hunting, lister.layouts_briefly(problem, watch), most)
    # With spares or no rim a monster could be anywhere, and that model takes too long to build.
    if is_settled or problem.has_spares or problem.wrap:
        return
    params = {**(job.options.params or {}), "max_deterministic_time": EFFORT}
    optimiser = Dispatcher(replace(job.options, params=params), cache=job.solver.cache)
    yield from optimiser.solve(hunting, watch)


def _chosen(result: Result, is_proved: bool) -> Result:
    """The result, saying how it was chosen."""
    which = "with the most monsters" if is_proved else "with the most monsters that we found"
    warnings = [each for each in result.warnings if not each.startswith(NOT_UNIQUE)]
    warnings.append(f"{NOT_UNIQUE}; these are from the layout {which}")
    return replace(
        result, warnings=warnings, unique=False, bound=0, optimal=is_proved, seeks_monsters=True
    )
