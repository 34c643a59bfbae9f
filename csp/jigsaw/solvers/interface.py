"""What a solver is, and what it gives back."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import NamedTuple, Protocol

from csp.base.grid import Layout
from csp.base.watch import Watch
from csp.jigsaw.puzzle.problem import Problem


class Turn(NamedTuple):
    """A solver names itself before it starts work. What follows is its own."""

    solver: str
    encoding: str | None = None


class Answer(NamedTuple):
    """A solver's claim. Nothing in it is believed until the verifier has seen the layout."""

    layout: Layout
    unique: bool | None = None
    bound: int | None = None
    objective: float | None = None
    caveat: str | None = None
    # Own constraints are hidden from the verifier, so only the solver can say whether an image of
    # the layout would do as well. It gives the answer for that image, or None.
    for_image: Callable[[Layout], "Answer | None"] | None = None


Events = Generator[Turn | Answer]


class Solver(Protocol):
    def solve(self, problem: Problem, watch: Watch) -> Events:
        """Ever better answers. To end without one is to claim a proof that no layout exists."""


class ExactSolver(Solver, Protocol):
    def layouts(self, problem: Problem, watch: Watch) -> Events:
        """Every layout, or one that `problem.symmetries` turn into it. Repeats do no harm."""


def first_answer(solver: Solver, problem: Problem, watch: Watch) -> tuple[Turn, Answer] | None:
    """Stop the solver at its first answer. None is its claim that no layout exists."""
    with closing(solver.solve(problem, watch)) as events:
        for event in events:
            if isinstance(event, Turn):
                turn = event
            else:
                return turn, event
    return None
