"""Ask a question of our own, within a budget: which board, is it unique, where was the mistake.

Whatever stops such a question, the job goes on, and the asker gets `Undecided` in place of an
answer. A budget is in work, which `Watch` counts, so the machine's speed changes no answer.
"""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from math import inf
from typing import NamedTuple, NoReturn, TypeVar

from csp.base.errors import InputError, StuckError
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.answer import FalseSolutionError, Solver, first_answer
from csp.jigsaw.problem import Problem

T = TypeVar("T")

# A solver gave up, or its model was too large, or a user's code failed on a problem of our making.
_STOPS = (OutOfTime, StuckError, InputError, MemoryError, FalseSolutionError)


class Budget(NamedTuple):
    """What a question may cost."""

    phase: str  # under which `--stats` lists its time
    work: float = inf
    per_cell: float = 0.0  # a large board gets this much work for each cell, if that is more
    share_of_time: float = 1.0  # of what the job has left; only `--best` works against the clock

    def on(self, cells: int) -> "Budget":
        return self.at_least(self.per_cell * cells)

    def at_least(self, work: float) -> "Budget":
        return self._replace(work=max(self.work, work))


@dataclass(frozen=True)
class Undecided:
    """The answer to a question that was stopped."""

    error: InputError | None = None  # if that is what stopped it

    def __bool__(self) -> NoReturn:
        raise TypeError("an undecided question is neither yes nor no")


def answers_to(
    question: Callable[[Watch], Generator[T]], budget: Budget, watch: Watch
) -> Generator[T | Undecided]:
    """Yield a question's answers, and last `Undecided` if it was stopped before it had given all.

    If it was the job's own time that ran out, the job's next `tick` will raise.
    """
    own_watch = watch.for_part(budget.phase, budget.share_of_time * watch.remaining, budget.work)
    try:
        own_watch.spend(0)  # so that a budget of nothing buys nothing
        own_watch.tick()
        with closing(question(own_watch)) as answers:
            yield from answers
    except _STOPS as stop:
        yield Undecided(stop if isinstance(stop, InputError) else None)


def ask(question: Callable[[Watch], T], budget: Budget, watch: Watch) -> T | Undecided:
    def only_answer(own_watch: Watch) -> Generator[T]:
        yield question(own_watch)

    [answer] = answers_to(only_answer, budget, watch)
    return answer


def has_layout(solver: Solver, problem: Problem, budget: Budget, watch: Watch) -> bool | Undecided:
    return ask(lambda own: first_answer(solver, problem, own) is not None, budget, watch)
