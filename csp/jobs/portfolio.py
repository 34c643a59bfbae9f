"""A portfolio: exact solvers take turns at one problem, until one of them finishes it.

A turn is measured in effort and not in time, so the same input always gets the same answer.
"""

from collections import deque
from collections.abc import Generator, Mapping
from contextlib import ExitStack, closing

from csp.base.errors import LimitError, StuckError
from csp.base.watch import Watch
from csp.jigsaw.answer import Answer, Answers, Turns


def in_turns(solvers: Mapping[str, Turns], watch: Watch, until_answer: bool) -> Answers:
    """Yield the solvers' answers. The solvers take turns in the mapping's order.

    With `until_answer`, the first solver to find an answer finishes the job alone. Afterwards,
    `watch.solver` names the solver that finished.
    """
    waiting = deque(solvers)

    def one_turn(name: str) -> Generator[Answer, None, bool]:
        """Yield the answers of one turn, and return whether the solver has finished."""
        for answer in solvers[name]:
            if answer is None:  # the turn's effort is spent
                return False
            if until_answer:
                waiting.clear()  # the other solvers get no more turns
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
    """Yield the answers of a solver's first turn. Raise `StuckError` if it needs a second turn."""
    with closing(turns):
        for answer in turns:
            if answer is None:
                raise StuckError("the solver's first turn was not enough")
            yield answer
