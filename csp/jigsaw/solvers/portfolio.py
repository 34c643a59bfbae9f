"""Solvers made of solvers: a portfolio, and the best of the layouts that one lists."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing

from csp.base.errors import LimitError
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.builtin import most_monsters
from csp.jigsaw.solvers.interface import Answer, Events, Run


def interleaved(starts: Sequence[Callable[[], Events]], until_answer: bool) -> Events:
    """One run of each solver in turn, until one of them ends.

    Runs are measured in effort and not in time, so the same input always gets the same answer. A
    solver is started only when its run comes, since most jobs end within the first.
    """

    def lazily(start: Callable[[], Events]) -> Events:
        yield from start()

    with ExitStack() as stack:
        solvers = (stack.enter_context(closing(lazily(start))) for start in starts)
        waiting: deque[tuple[Events, Run | None]] = deque((each, None) for each in solvers)
        while True:
            events, run = waiting.popleft()
            try:
                yield run or next(events)
                for event in events:
                    if isinstance(event, Run):
                        waiting.append((events, event))
                        break
                    if until_answer:  # a solver that has an answer sees the job through
                        waiting.clear()
                    yield event
                else:
                    return
            except LimitError:  # the problem is too large for this one, which drops out
                if not waiting:
                    raise


def best_listed(
    problem: Problem, layouts: Events, most: int | None = None
) -> Generator[Run | Answer, None, bool]:
    """Ever better layouts of a list, and whether that settled the problem's goals.

    Given `most`, it stops at so many layouts, or at the end of the solver's first run.
    """
    best, merit, runs = None, tuple[int, ...](), 0
    with closing(layouts):
        for listed, event in enumerate(layouts):
            runs += isinstance(event, Run)
            if most is not None and (listed > most or runs > 1):
                return False
            if isinstance(event, Run):
                yield event
            elif (found := problem.merit(event.layout)) > merit:
                best, merit = event, found
                yield best._replace(optimal=False)
                if not (problem.rules_of(most_monsters) or problem.unmet(best.layout)):
                    break
    if best:
        yield best._replace(optimal=True)
    return True
