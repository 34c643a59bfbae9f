"""Choose among an ambiguous jigsaw's layouts: the puzzle means the one with the most monsters.

The effort is bounded, since there may be millions of layouts. First some layouts are enumerated,
and their monsters counted. If there are more layouts, CP-SAT maximises the number of monsters, as
it does under the rule `most monsters`.
"""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from functools import partial

from csp.base.grid import Layout, size_of
from csp.base.watch import Watch
from csp.jigsaw.answer import Answers, has_another_by_swapping
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules import builtin
from csp.jigsaw.rules.form import Rule
from csp.jigsaw.side_questions import Undecided, answers_to, ask
from csp.jigsaw.symmetry import same_up_to_symmetry
from csp.jobs import budgets
from csp.jobs.cross_check import NOT_UNIQUE, not_unique
from csp.jobs.dispatch import best_of_some, side_solver
from csp.jobs.job import Job
from csp.jobs.reporting import with_answer
from csp.jobs.strategy import is_beyond_cpsat
from csp.result import Result, warned

# Enumeration stops at this many cells in all, or this many layouts. Either takes about 1/3 s.
LISTED_CELLS = 25_000
LISTED_LAYOUTS = 500
LISTED_CELLS_WITHOUT_CPSAT = 250_000  # the list is then the only way to choose
# CP-SAT's limit, in deterministic seconds so that the same input gets the same answer.
EFFORT = 1.0

_UNSETTLED = "we could not tell whether another layout exists"
_MOST_MONSTERS = Rule("most monsters", builtin.most_monsters)


def needs_a_choice(job: Job, problem: Problem, result: Result) -> bool:
    """Whether a jigsaw has several layouts, and the user has not said how to choose."""
    return result.unique is False and _is_ours_to_choose(job, problem, result)


def with_uniqueness(job: Job, problem: Problem, result: Result) -> Result:
    """Seek a second layout if the solver has left that open, as it does after a short cut."""
    fits_exactly_under_best = job.options.best and result.mismatches == 0
    may_warn = fits_exactly_under_best and problem.puzzle.has_pixels and problem.is_stated_by_rules
    if result.unique is not None or not (may_warn or _is_ours_to_choose(job, problem, result)):
        return result
    # The search has tried for itself, unless it was shared out or had a stricter tolerance.
    has_tried = result.solver == "search" and not (job.options.workers or problem.fit.tolerance)
    unique: bool | Undecided = Undecided()
    if not has_tried:
        question = partial(_is_unique, job, problem, result)
        unique = ask(question, budgets.SECOND_LAYOUT.on(problem.board.area), job.watch)
    if isinstance(unique, Undecided):
        job.watch.tick()  # if the job's time is up, an earlier report has said so
        return warned(result, _UNSETTLED)
    return replace(result, unique=True) if unique else not_unique(result)


def _is_unique(job: Job, problem: Problem, result: Result, watch: Watch) -> bool | Undecided:
    problem = replace(problem, match_seams=True, start={})
    assert result.layout is not None
    # A second layout is far easier to find under a stricter tolerance, and is valid here too.
    for pixels in job.solver.strategy(problem, watch).stricter_tolerances:
        if _is_the_only(problem.with_tolerance(pixels), result.layout, watch) is False:
            return False
    return _is_the_only(problem, result.layout, watch)


def _is_the_only(problem: Problem, layout: Layout, watch: Watch) -> bool | Undecided:
    """Whether the problem has no layout but this one's images."""
    # With one pixel to spare, pruning by blocks still settles a 12x12, and a short search does not.
    if problem.fit.tolerance != 1 or problem.has_spares or problem.wrap or problem.why_judged:
        unique = side_solver().search(watch).is_unique(problem, layout, watch)
        return Undecided() if unique is None else unique
    if has_another_by_swapping(problem, layout):
        return False
    listing = side_solver().but(counting=True).layouts_briefly(problem, watch)
    with closing(listing):
        return all(same_up_to_symmetry(problem.puzzle, layout, each.layout) for each in listing)


def while_unsettled(job: Job, problem: Problem, result: Result) -> Result:
    """The result as it is to be given if time runs out before we have sought a second layout."""
    if result.unique is None and _is_ours_to_choose(job, problem, result):
        return warned(result, "time ran out before we could tell whether another layout exists")
    return result


def _is_ours_to_choose(job: Job, problem: Problem, result: Result) -> bool:
    options = job.options
    if result.status != "solved" or not problem.puzzle.has_pixels:
        return False
    if options.solver or options.encoding or options.best:
        return False
    if _is_only_listed(problem) and len(problem.puzzle.tiles) > _most_to_list(problem):
        return False  # nearly any tile can be the top left, so the list would be a mere sample
    return not (problem.has_goals or problem.own_constraints or problem.start)


def with_most_monsters(
    job: Job, problem: Problem, first: Result, template: Result
) -> Generator[Result, None, Result]:
    """Yield the result with the most monsters so far, starting with `first`, and return the last.

    A tie keeps the earlier layout. `template` is the blank result that a better layout fills in.
    """
    best = _chosen(first, is_proved=not _has_room_for_a_monster(problem))
    yield best
    if best.optimal:
        return best
    with_goal = problem.under([*problem.rules, _MOST_MONSTERS])
    question = partial(_answers, job, problem, with_goal)
    budget = budgets.MOST_MONSTERS.on(problem.board.area)
    with closing(answers_to(question, budget, job.watch)) as answers:
        for answer in answers:
            if isinstance(answer, Undecided):  # the best so far stands, and is not called proved
                break
            [monsters] = with_goal.merit(answer.layout)
            if monsters > (best.monsters or 0):
                best = with_answer(template, problem, answer, job.request.motifs)
            if best.status == "disagreement":  # the new layout failed verification
                yield best
                break
            best = _chosen(best, is_proved=bool(answer.optimal))
            yield best
    return best


def _has_room_for_a_monster(problem: Problem) -> bool:
    picture = sorted(length * (problem.puzzle.tile_width - 2) for length in problem.board)
    monster = sorted(size_of(problem.monster))
    return monster[0] <= picture[0] and monster[1] <= picture[1]


def _answers(job: Job, problem: Problem, with_goal: Problem, watch: Watch) -> Answers:
    """Ever better answers to `with_goal`, which is `problem` plus the goal `most monsters`."""
    # Under a tolerance the cell model is large, and the search lists layouts far sooner.
    prefers_search = problem.fit.tolerance and not job.options.tunes_cpsat
    lister = job.solver.but(counting=True, solver="search" if prefers_search else None)
    # The real tolerance may allow too many layouts to list, so first try those that fit better.
    for pixels in job.solver.strategy(problem, watch).stricter_tolerances:
        listing = lister.layouts_briefly(problem.with_tolerance(pixels), watch)
        for answer in best_of_some(with_goal, listing, _most_to_list(problem)):
            yield answer._replace(optimal=False)

    listing = lister.layouts_briefly(problem, watch)
    is_settled = yield from best_of_some(with_goal, listing, _most_to_list(problem))
    if is_settled or _is_only_listed(problem) or is_beyond_cpsat(problem):
        return
    params = {**(job.options.params or {}), "max_deterministic_time": EFFORT}
    optimiser = job.solver.but(params=params)
    yield from optimiser.solve(with_goal, watch)


def _most_to_list(problem: Problem) -> int:
    cells = LISTED_CELLS_WITHOUT_CPSAT if is_beyond_cpsat(problem) else LISTED_CELLS
    return min(LISTED_LAYOUTS, cells // problem.board.area)


def _is_only_listed(problem: Problem) -> bool:
    """With spares or on a torus a monster could be anywhere, which is too slow to model."""
    return problem.has_spares or problem.wrap


def _chosen(result: Result, is_proved: bool) -> Result:
    """The result, with a warning that says how its layout was chosen."""
    doubt = "" if is_proved else " that we found, and a longer search may find another"
    outdated = (NOT_UNIQUE, _UNSETTLED)
    warnings = [warning for warning in result.warnings if not warning.startswith(outdated)]
    warnings.append(f"{NOT_UNIQUE}; these are from the layout with the most monsters{doubt}")
    # `bound` is the lower bound on mismatched seams, and `optimal` is about the monsters.
    return replace(
        result, warnings=warnings, unique=False, bound=0, optimal=is_proved, seeks_monsters=True
    )
