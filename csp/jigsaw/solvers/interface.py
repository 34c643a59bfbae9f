"""What a solver is, what it is told, and what it gives back."""

from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count, islice
from typing import Any, Literal, NamedTuple, Protocol

from csp.base.errors import LimitError, StuckError
from csp.base.grid import POSES, Cell, Layout, Placement
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.symmetry import same_up_to_symmetry

Branching = Literal["first cell", "growing square"]
BestScope = Literal["whole board", "neighbourhoods", "start only"]

# Each turn has this many times the effort of the one before. Run times are heavy-tailed, so it
# pays to grow slowly and to restart often.
TURN_GROWTH = 1.4


@dataclass(frozen=True, kw_only=True)
class Strategy:
    """How a problem is to be solved. `jobs/strategy.py` decides it, and the solvers obey."""

    solvers: tuple[str, ...]  # several are a portfolio, and start in this order
    first_turns: Mapping[str, float]  # the effort of each solver's first turn in a portfolio
    encoding: str  # empty where CP-SAT does not run
    pruning: tuple[str, ...]
    branching: Branching | None  # None leaves it to CP-SAT
    presolve: bool
    closer_fits: tuple[int, ...]  # the stricter tolerances to try first
    layouts_to_list: int  # layouts, among which to seek an answer before asking the solver for it
    best_scope: BestScope | None  # how far `--best` goes, if it was asked for
    checkers: Mapping[str, str]  # for each solver that may answer, the one that checks it
    reason: str
    warnings: tuple[str, ...]


@dataclass
class Cache:
    """What the solves of one job share, so that it is made only once."""

    graphs: dict[object, Any] = field(default_factory=dict)
    constrained_model: Any = None  # a user's constraints run only once, so their model is kept


class Answer(NamedTuple):
    """A solver's claim. Nothing in it is believed until the verifier has seen the layout."""

    layout: Layout
    solver: str
    encoding: str | None = None
    unique: bool | None = None
    bound: int | None = None  # under `--best`: no layout has fewer mismatched seams
    optimal: bool | None = None  # under goals or an objective: whether it is proved the best
    objective_bound: float | None = None
    # The rest is known only to a CP-SAT model that a user has added to.
    objective: float | None = None
    unmet: list[str] | None = None
    evaluate: Callable[[Any], Any] | None = None  # gives the value of an expression
    for_image: Callable[[Layout], "Answer | None"] | None = None  # None if the image will not do


class FalseSolutionError(Exception):
    """A model that a user has changed admits a solution that is no layout."""

    def __init__(self, contents: dict[Cell, list[Placement]]) -> None:
        super().__init__()
        self.contents = contents  # a cell may have no tile, or several


Answers = Generator[Answer]

# An exact solver's answers, with a None wherever it has used up the effort of one turn.
# Only `portfolio.py` reads these.
Turns = Generator[Answer | None]


class Solver(Protocol):
    """Anything that can be asked for a layout."""

    def solve(self, problem: Problem, watch: Watch) -> Answers:
        """Give ever better answers. To end without one claims a proof that no layout exists."""


class ExactSolver(Protocol):
    """CP-SAT or the search. Without a `first_turn` it never pauses for another solver."""

    def solve(self, problem: Problem, watch: Watch, first_turn: float | None) -> Turns:
        """Give ever better answers. To end without one claims a proof that no layout exists."""

    def layouts(self, problem: Problem, watch: Watch, first_turn: float | None) -> Turns:
        """Give every layout, up to `problem.symmetries` and `problem.twins`, perhaps repeatedly."""


def first_answer(solver: Solver, problem: Problem, watch: Watch) -> Answer | None:
    """Stop the solver at its first answer. None claims a proof that there is none."""
    with closing(solver.solve(problem, watch)) as answers:
        return next(answers, None)


def has_layout(
    solver: Solver, problem: Problem, watch: Watch, phase: str, seconds: float
) -> bool | None:
    """None if the solver cannot tell in so many seconds. The job's own deadline still raises."""
    try:
        return first_answer(solver, problem, watch.for_side_job(phase, seconds)) is not None
    except (OutOfTime, StuckError, LimitError, FalseSolutionError):
        watch.tick()
        return None


def efforts(first_turn: float) -> Iterator[float]:
    """The effort of each turn, without end."""
    for number in count():
        yield first_turn * TURN_GROWTH**number


def has_another_by_swapping(problem: Problem, layout: Layout) -> bool:
    """Whether swapping twins gives a layout that is no mere image of this one."""
    if not problem.twins.kinds:
        return False
    # A layout has at most eight images, so one of nine swaps must be something else.
    swaps = islice(problem.twins.swaps(layout), len(POSES) + 1)
    return not all(same_up_to_symmetry(problem.puzzle, layout, other) for other in swaps)
