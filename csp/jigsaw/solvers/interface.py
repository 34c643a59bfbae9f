"""What a solver is, what it is told, and what it gives back."""

from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count, islice
from typing import Any, Literal, NamedTuple, Protocol

from csp.base.errors import LimitError, StuckError
from csp.base.grid import POSES, Layout
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.symmetry import same_up_to_symmetry


@dataclass(frozen=True, kw_only=True)
class Strategy:
    """How a problem is to be solved. `jobs/strategy.py` decides it all, and solvers obey."""

    solvers: tuple[str, ...]  # several are a portfolio, and start in this order
    first_runs: Mapping[str, float]  # each solver's effort in a portfolio, which then grows
    encoding: str  # empty where CP-SAT does not run
    pruning: tuple[str, ...]
    branching: Literal["first cell", "growing square"] | None  # None leaves it to CP-SAT
    presolve: bool
    closer_fits: tuple[int, ...]  # the stricter tolerances to try first
    most_listed: int  # layouts, among which to seek an answer before asking the solver for it
    best: Literal["whole board", "neighbourhoods", "start only"] | None  # how far `--best` goes
    checkers: Mapping[str, str]  # for the solver that answers
    reason: str
    warnings: tuple[str, ...]


@dataclass
class Cache:
    """What the solves of one job share."""

    graphs: dict[object, Any] = field(default_factory=dict)
    constrained: Any = None  # own constraints run only once, so their model is kept


class Run(NamedTuple):
    """A solver names itself as it starts, and again wherever a portfolio may go on to another."""

    solver: str
    encoding: str | None = None


class Answer(NamedTuple):
    """A solver's claim. Nothing in it is believed until the verifier has seen the layout."""

    layout: Layout
    unique: bool | None = None
    bound: int | None = None
    optimal: bool | None = None  # under goals or an objective: whether it is proved the best
    # Where the rules do not state the whole problem:
    objective: float | None = None
    objective_bound: float | None = None
    unmet: list[str] | None = None
    value: Callable[[Any], Any] | None = None  # of an expression
    # The answer for an image of the layout, if that would do as well. Only the solver can tell.
    for_image: Callable[[Layout], "Answer | None"] | None = None


Events = Generator[Run | Answer]


class Solver(Protocol):
    def solve(self, problem: Problem, watch: Watch) -> Events:
        """Ever better answers. To end without one is to claim a proof that no layout exists.

        An exact solver has `layouts` too, which gives every layout up to `problem.symmetries` and
        `problem.twins`. Repeats do no harm.
        """


def first_answer(solver: Solver, problem: Problem, watch: Watch) -> tuple[Run, Answer] | None:
    """Stop the solver at its first answer. None claims a proof that there is none."""
    with closing(solver.solve(problem, watch)) as events:
        for event in events:
            if isinstance(event, Run):
                run = event
            else:
                return run, event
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
    """For each run. Run times are heavy-tailed, so runs grow slowly and restarts are many."""
    return (first * 1.4**number for number in count())


def has_another_by_swapping(problem: Problem, layout: Layout) -> bool:
    """Whether swapping twins gives a layout that is no mere image of this one."""
    others = islice(problem.twins.swaps(layout), len(POSES) + 1 if problem.twins.kinds else 0)
    return not all(same_up_to_symmetry(problem.puzzle, layout, other) for other in others)
