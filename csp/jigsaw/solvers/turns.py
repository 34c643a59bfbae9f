"""Solvers take turns by a fixed effort, so that the same input always gets the same answer."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing

from csp.base.errors import LimitError
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.solvers.interface import Events, ExactSolver, Turn


class Turns:
    """Each solver is made when its first turn comes, since most jobs end in the first one."""

    def __init__(self, makers: Sequence[Callable[[], ExactSolver]]) -> None:
        self.makers, self.has_rival = makers, False

    def solve(self, problem: Problem, watch: Watch) -> Events:
        return self._in_turn(lambda solver: solver.solve(problem, watch), until_answer=True)

    def layouts(self, problem: Problem, watch: Watch) -> Events:
        return self._in_turn(lambda solver: solver.layouts(problem, watch), until_answer=False)

    def _in_turn(self, start: Callable[[ExactSolver], Events], until_answer: bool) -> Events:
        def run(make: Callable[[], ExactSolver]) -> Events:
            yield from start(make())

        with ExitStack() as stack:
            runs = (stack.enter_context(closing(run(make))) for make in self.makers)
            waiting: deque[tuple[Events, Turn | None]] = deque((each, None) for each in runs)
            while True:
                events, turn = waiting.popleft()
                try:
                    yield turn or next(events)
                    for event in events:
                        if isinstance(event, Turn):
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
