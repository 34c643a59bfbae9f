"""What a solver is, and what it gives back."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import NamedTuple, Protocol

from csp.grid import Layout
from csp.jigsaw.problem import Problem
from csp.watch import Watch


class Answer(NamedTuple):
    """A solver's claim. Nothing in it is believed until the verifier has seen the layout."""

    layout: Layout
    solver: str
    unique: bool | None = None
    bound: int | None = None
    objective: float | None = None
    caveat: str | None = None
    # Whether own constraints, which no verifier can see, allow another layout in this one's place.
    permits: Callable[[Layout], bool] = lambda layout: True


class Solver(Protocol):
    def solve(self, problem: Problem, watch: Watch) -> Generator[Answer]:
        """Ever better answers. To end without one is to claim a proof that no layout exists."""


class Prover(Solver, Protocol):
    def exists(self, problem: Problem, watch: Watch) -> bool:
        """Whether there is any layout."""


class ExactSolver(Prover, Protocol):
    def layouts(self, problem: Problem, watch: Watch) -> Generator[Layout]:
        """Every layout, or one that `problem.symmetries` turn into it. Repeats do no harm."""


def first_answer(solver: Solver, problem: Problem, watch: Watch) -> Answer | None:
    """Stop the solver at its first answer. None is its claim that no layout exists."""
    with closing(solver.solve(problem, watch)) as answers:
        return next(answers, None)
