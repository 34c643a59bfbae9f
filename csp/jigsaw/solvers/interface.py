"""What a solver is, and what it gives back."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import count, islice
from typing import Any, NamedTuple, Protocol

from csp.base.errors import LimitError, StuckError
from csp.base.grid import POSES, Layout
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.symmetry import same_up_to_symmetry


class Turn(NamedTuple):
    """A solver names itself as it starts, and again wherever another may have a turn."""

    solver: str
    encoding: str | None = None


class Answer(NamedTuple):
    """A solver's claim. Nothing in it is believed until the verifier has seen the layout."""

    layout: Layout
    unique: bool | None = None
    bound: int | None = None
    optimal: bool | None = None  # under goals or an objective: whether it is proved the best
    # Under own constraints:
    objective: float | None = None
    objective_bound: float | None = None
    unmet: list[str] | None = None
    value: Callable[[Any], Any] | None = None  # of an expression
    # Own constraints are hidden from the verifier, so only the solver can say whether an image of
    # the layout would do as well. It gives the answer for that image, or None.
    for_image: Callable[[Layout], "Answer | None"] | None = None


Events = Generator[Turn | Answer]


class Solver(Protocol):
    def solve(self, problem: Problem, watch: Watch) -> Events:
        """Ever better answers. To end without one is to claim a proof that no layout exists."""


class ExactSolver(Solver, Protocol):
    has_rival: bool  # whether another solver takes turns with it

    def layouts(self, problem: Problem, watch: Watch) -> Events:
        """Every layout, up to `problem.symmetries` and `problem.twins`. Repeats do no harm."""


def first_answer(
    solver: Solver,
    problem: Problem,
    watch: Watch,
    will_do: Callable[[Layout], bool] = lambda layout: True,
) -> tuple[Turn, Answer] | None:
    """Stop the solver at the first answer that will do. If any would, None claims a proof."""
    with closing(solver.solve(problem, watch)) as events:
        for event in events:
            if isinstance(event, Turn):
                turn = event
            elif will_do(event.layout):
                return turn, event
    return None


def has_layout(
    solver: Solver, problem: Problem, watch: Watch, phase: str, seconds: float
) -> bool | None:
    """None if the solver cannot tell in so many seconds. The job's own deadline still raises."""
    try:
        return first_answer(solver, problem, watch.aside(phase, seconds)) is not None
    except (OutOfTime, StuckError, LimitError):
        watch.tick()
        return None


def efforts(first: float) -> Iterator[float]:
    """For each turn. Run times are heavy-tailed, so turns grow slowly and restarts are many."""
    return (first * 1.4**turn for turn in count())


def has_another_by_swapping(problem: Problem, layout: Layout) -> bool:
    """Whether swapping twins gives a layout that is no mere image of this one."""
    others = islice(problem.twins.swaps(layout), len(POSES) + 1 if problem.twins.kinds else 0)
    return not all(same_up_to_symmetry(problem.puzzle, layout, other) for other in others)
