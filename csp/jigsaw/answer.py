"""What a solver is: a generator of `Answer`s, so that its caller can stop it and keep the last one.

*Effort* is a deterministic measure of work: slices for the search, and deterministic seconds for
CP-SAT.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import count, islice
from typing import Any, NamedTuple, Protocol

from csp.base.grid import POSES, Cell, Layout, Placement
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import same_up_to_symmetry

# Each turn has this many times the effort of the one before. Run times are heavy-tailed, so it
# pays to grow slowly and to restart often.
TURN_GROWTH = 1.4


class Answer(NamedTuple):
    """A solver's claim. Nothing in it is believed until the verifier has seen the layout."""

    layout: Layout
    solver: str
    encoding: str | None = None
    unique: bool | None = None  # whether all layouts are images of this one; None if unknown
    bound: int | None = None  # under `--best`: a lower bound on the number of mismatched seams
    is_best: bool = True  # under `--best`: whether seams and pixels are both proved fewest
    optimal: bool | None = None  # under goals or an objective: whether the layout is proved optimal
    objective_bound: float | None = None  # CP-SAT's bound on the objective
    # The rest are set only by a CP-SAT model that a user has added to.
    merit: tuple[float, ...] | None = None  # as `Problem.merit`, with the model's own goals
    objective: float | None = None
    unmet: list[str] | None = None  # the names of the preferences that the layout breaks
    evaluate: Callable[[Any], Any] | None = None  # gives an expression's value in this solution
    # Gives the answer for an image of `layout`, or None unless that image is valid and as good.
    for_image: Callable[[Layout], "Answer | None"] | None = None


class FalseSolutionError(Exception):
    """A model that a user has changed has a solution that is not a valid layout."""

    def __init__(self, contents: dict[Cell, list[Placement]]) -> None:
        super().__init__()
        self.contents = contents  # a cell may have no tile, or several


Answers = Generator[Answer]

# An exact solver's answers, with a None wherever it has used up the effort of one turn.
# Only `jobs/dispatch.py` reads these.
Turns = Generator[Answer | None]


class Solver(Protocol):
    """Anything that can be asked for a layout."""

    def solve(self, problem: Problem, watch: Watch) -> Answers:
        """Yield ever better answers. Ending with no answer claims that no layout exists."""


class ExactSolver(Protocol):
    """CP-SAT or the search. `first_turn` is the effort of its first turn; None means no turns."""

    def solve(self, problem: Problem, watch: Watch, first_turn: float | None) -> Turns:
        """Yield ever better answers. Ending with no answer claims that no layout exists."""

    def layouts(self, problem: Problem, watch: Watch, first_turn: float | None) -> Turns:
        """Yield every layout, up to `problem.symmetries` and `problem.twins`. Some may repeat."""


def first_answer(solver: Solver, problem: Problem, watch: Watch) -> Answer | None:
    """Stop the solver at its first answer. None means that it claims that no layout exists."""
    with closing(solver.solve(problem, watch)) as answers:
        return next(answers, None)


def last_answer(solver: Solver, problem: Problem, watch: Watch) -> Answer | None:
    """The solver's answer with all its claims, or with those that it has made when time is up."""
    answer = None
    try:
        for answer in solver.solve(problem, watch):  # noqa: B007
            pass
    except OutOfTime:
        if answer is None:
            raise
    return answer


def efforts(first_turn: float) -> Iterator[float]:
    """The effort of each turn, without end."""
    for number in count():
        yield first_turn * TURN_GROWTH**number


def has_another_by_swapping(problem: Problem, layout: Layout) -> bool:
    """Whether swapping twins gives a second layout that is not an image of this layout."""
    if not problem.twins.kinds:
        return False
    # A layout has at most eight images, so nine swapped layouts cannot all be images of it.
    swaps = islice(problem.twins.swaps(layout), len(POSES) + 1)
    return not all(same_up_to_symmetry(problem.puzzle, layout, other) for other in swaps)
