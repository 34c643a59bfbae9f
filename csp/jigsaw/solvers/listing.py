"""Meet a problem's goals by looking through a list of its layouts."""

from collections.abc import Generator
from contextlib import closing

from csp.base.errors import StuckError
from csp.jigsaw.problem import Problem
from csp.jigsaw.solvers.interface import Answer, Answers


def best_of_all(problem: Problem, listing: Answers) -> Answers:
    """Give ever better layouts of a list. When the list ends, the last is proved the best."""
    best = None
    best_merit: tuple[int, ...] = ()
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
    """The same for the start of a list. The generator's value is whether that settled the goals."""
    try:
        yield from best_of_all(problem, at_most(most, listing))
    except StuckError:
        return False
    return True


def at_most(most: int, listing: Answers) -> Answers:
    """The start of a list. `StuckError` follows it, unless it was the whole list."""
    with closing(listing):
        for number, answer in enumerate(listing, 1):
            if number > most:
                raise StuckError(f"there are more than {most:,} layouts")
            yield answer
