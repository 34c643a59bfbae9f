"""Optimise a problem's goals by enumerating its layouts and comparing their merits.

A `listing` is a solver's stream of all the layouts, as `ExactSolver.layouts` yields them.
"""

from collections.abc import Generator
from contextlib import closing

from csp.base.errors import StuckError
from csp.jigsaw.answer import Answer, Answers
from csp.jigsaw.problem import Problem


def best_of_all(problem: Problem, listing: Answers) -> Answers:
    """Yield each layout that improves the merit, and then the last one again, marked optimal."""
    best = None
    best_merit: tuple[int, ...] = ()  # less than any layout's merit
    with closing(listing):
        for answer in listing:
            merit = problem.merit(answer.layout)
            if merit <= best_merit:
                continue
            best, best_merit = answer, merit
            yield best._replace(optimal=False)
            if problem.is_perfect(best.layout):
                break
    if best:
        yield best._replace(optimal=True)


def best_of_some(problem: Problem, listing: Answers, most: int) -> Generator[Answer, None, bool]:
    """`best_of_all` on at most `most` layouts. Returns False if it stopped short of a proof."""
    try:
        yield from best_of_all(problem, at_most(most, listing))
    except StuckError:
        return False
    return True


def at_most(most: int, listing: Answers) -> Answers:
    """Yield the first `most` answers, and then raise `StuckError` if there are more."""
    with closing(listing):
        for number, answer in enumerate(listing, 1):
            if number > most:
                raise StuckError(f"there are more than {most:,} layouts")
            yield answer
