"""A portfolio: exact solvers take turns at one problem, until one of them finishes it.

A turn is measured in effort and not in time, so the same input always gets the same answer.
"""

from collections import deque
from collections.abc import Generator, Mapping
from contextlib import ExitStack, closing

from csp.base.errors import LimitError, StuckError
from csp.base.watch import Watch
from csp.jigsaw.solvers.interface import Answer, Answers, Turns


def in_turns(solvers: Mapping[str, Turns], watch: Watch, until_answer: bool) -> Answers:
    """Give the answers of the solvers, which take turns in the order of their names.

    With `until_answer`, the first solver that has an answer sees the job through alone.
    Afterwards, `watch.solver` names the one that finished.
    """
    waiting = deque(solvers)

    def one_turn(name: str) -> Generator[Answer, None, bool]:
        """Its value is whether the solver has finished."""
        for answer in solvers[name]:
            if answer is None:
                return False
            if until_answer:
                waiting.clear()
            yield answer
        return True

    with ExitStack() as stack:
        for turns in solvers.values():
            stack.enter_context(closing(turns))
        while True:
            name = waiting.popleft()
            watch.solver = name
            try:
                has_finished = yield from one_turn(name)
            except LimitError:
                if not waiting:
                    raise
                continue  # the problem is too large for this solver, which drops out
            if has_finished:
                return
            waiting.append(name)


def first_turn_only(turns: Turns) -> Turns:
    """The same solver, but it gives up where it would have paused."""
    with closing(turns):
        for answer in turns:
            if answer is None:
                raise StuckError("the solver's first turn was not enough")
            yield answer
