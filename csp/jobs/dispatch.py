"""Run the solvers that a problem's strategy names.

Two exact solvers form a *portfolio*, and take turns until one of them finishes. A turn is measured
in effort and not in time, so the same input always gets the same answer.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from csp.base.errors import LimitError, StuckError
from csp.base.watch import Watch
from csp.cpsat.settings import Shared
from csp.extras.best import BestScope
from csp.jigsaw.answer import (
    Answer,
    Answers,
    ExactSolver,
    Turns,
    last_answer,
)
from csp.jigsaw.greedy import Greedy
from csp.jigsaw.problem import Problem
from csp.jigsaw.side_questions import ask
from csp.jigsaw.verifier import broken_seams
from csp.jobs import budgets
from csp.jobs.strategy import Strategy, strategy_for
from csp.options import Options

if TYPE_CHECKING:
    from csp.cpsat.solve import CpSat
    from csp.search.solve import Search


class Dispatcher:
    """The solver that a job talks to. It gives each problem to the solvers of its strategy.

    One job may solve many problems, on other boards or under fewer rules. `counting` says that the
    job wants every layout, and not just one.
    """

    def __init__(
        self, options: Options, counting: bool = False, shared: Shared | None = None
    ) -> None:
        self.options = options
        self.counting = counting
        self.shared = shared or Shared()
        self._strategies: WeakKeyDictionary[Problem, Strategy] = WeakKeyDictionary()

    def but(self, counting: bool = False, **options: Any) -> Dispatcher:
        """A dispatcher for the same job, with some options changed."""
        return Dispatcher(replace(self.options, **options), counting, self.shared)

    def strategy(self, problem: Problem, watch: Watch) -> Strategy:
        if problem not in self._strategies:
            with watch.enforced():  # choosing a strategy runs the user's rules, which may hang
                self._strategies[problem] = strategy_for(problem, self.options, self.counting)
        return self._strategies[problem]

    def solve(self, problem: Problem, watch: Watch) -> Answers:
        """Yield ever better answers. Ending without an answer means that no layout exists."""
        strategy = self.strategy(problem, watch)
        watch.solver = strategy.solvers[0]

        if answer := self._under_a_stricter_tolerance(problem, strategy, watch):
            yield answer
            return
        if problem.has_goals and strategy.layouts_to_list:
            listing = self.layouts_briefly(problem, watch)
            is_settled = yield from best_of_some(problem, listing, strategy.layouts_to_list)
            if is_settled:
                return

        if strategy.best_scope:
            yield from self._best(problem, strategy, strategy.best_scope, watch)
        elif strategy.solvers == ("greedy",):
            yield from Greedy().solve(problem, watch)
        elif problem.has_goals and strategy.solvers == ("search",):
            yield from best_of_all(problem, self.layouts(problem, watch))
        elif problem.has_goals:  # of a portfolio, only CP-SAT can optimise
            yield from self._in_turns(("cpsat",), problem, strategy, watch, listing=False)
        else:
            yield from self._in_turns(strategy.solvers, problem, strategy, watch, listing=False)

    def layouts(self, problem: Problem, watch: Watch) -> Answers:
        """Yield every layout, up to `problem.symmetries` and `problem.twins`. Some may repeat."""
        strategy = self.strategy(problem, watch)
        return self._in_turns(strategy.solvers, problem, strategy, watch, listing=True)

    def layouts_briefly(self, problem: Problem, watch: Watch) -> Answers:
        """Like `layouts`, for one turn of one solver. Raises `StuckError` if that is too short."""
        strategy = self.strategy(problem, watch)
        name = strategy.solvers[0]
        turns = self._turns(name, problem, strategy, watch, listing=True, pauses=True)
        return in_turns({name: first_turn_only(turns)}, watch, until_answer=False)

    def _in_turns(
        self,
        names: tuple[str, ...],
        problem: Problem,
        strategy: Strategy,
        watch: Watch,
        listing: bool,
    ) -> Answers:
        pauses = len(names) > 1
        solvers = {
            name: self._turns(name, problem, strategy, watch, listing=listing, pauses=pauses)
            for name in names
        }
        return in_turns(solvers, watch, until_answer=not listing)

    def _turns(
        self,
        name: str,
        problem: Problem,
        strategy: Strategy,
        watch: Watch,
        listing: bool,
        pauses: bool,
    ) -> Turns:
        """One exact solver's answers. As a generator, it imports nothing until its turn comes.

        With `listing` the solver enumerates layouts. With `pauses` it yields None after each turn.
        """
        solver: ExactSolver = self.cpsat(strategy, watch) if name == "cpsat" else self.search(watch)
        first_turn = strategy.first_turns[name] if pauses else None
        if listing:
            yield from solver.layouts(problem, watch, first_turn)
        else:
            yield from solver.solve(problem, watch, first_turn)

    def _under_a_stricter_tolerance(
        self, problem: Problem, strategy: Strategy, watch: Watch
    ) -> Answer | None:
        """A layout under a stricter tolerance, which is valid too and far easier to find."""

        def solved(pixels: int, own_watch: Watch) -> Answer | None:
            stricter = problem.with_tolerance(pixels)
            if pixels == 0 and _some_seam_must_differ(stricter):
                # No exact layout exists, but the exact seams alone may still place every tile.
                answer = self._with_few_inexact_seams(stricter, problem, own_watch)
            else:
                answer = last_answer(self, stricter, own_watch)
            if answer:
                watch.figures.update(own_watch.figures)
            return answer

        for pixels in strategy.stricter_tolerances:
            answer = ask(partial(solved, pixels), budgets.STRICTER_TOLERANCE, watch)
            if isinstance(answer, Answer):
                # A second layout is valid here too, but the lack of one proves nothing.
                unique = False if answer.unique is False else None
                return Answer(answer.layout, answer.solver, answer.encoding, unique)
        return None

    def _with_few_inexact_seams(
        self, exact: Problem, tolerant: Problem, watch: Watch
    ) -> Answer | None:
        """Maximise the seams that match exactly, until the other seams are within tolerance."""
        with closing(self.most_exact_seams(exact, watch)) as answers:
            for answer in answers:
                if not broken_seams(tolerant, answer.layout):
                    return answer
        return None

    def most_exact_seams(self, problem: Problem, watch: Watch) -> Answers:
        """Briefly seek layouts with ever more matching seams.

        Only the `joins` model is tried. So this yields nothing where that model does not apply, as
        when there are spares, or when each side fits many others.
        """
        loose = replace(problem, match_seams=False)
        strategy = self.strategy(loose, watch)
        if "cpsat" in strategy.solvers:
            with watch.importing():
                from csp.extras.best.solve import joined_briefly
            yield from joined_briefly(loose, self.cpsat(strategy, watch), watch)

    def _best(
        self, problem: Problem, strategy: Strategy, scope: BestScope, watch: Watch
    ) -> Answers:
        """The answers for `--best`, which minimises the number of mismatched seams."""
        with watch.importing():
            from csp.extras.best.solve import Best
        exact = self.but(best=False, start=None)
        return Best(self.cpsat(strategy, watch), exact, scope).solve(problem, watch)

    def cpsat(self, strategy: Strategy, watch: Watch) -> CpSat:
        return cpsat_class(watch)(strategy.cpsat, self.shared)

    def search(self, watch: Watch) -> Search:
        return search_class(watch)(self.options.workers, self.options.executor)


def side_solver(name: str | None = None, prune: bool = True) -> Dispatcher:
    """A solver for a question of our own, to which none of the user's options apply."""
    return Dispatcher(Options(solver=name, prune=prune))


def _some_seam_must_differ(problem: Problem) -> bool:
    """Whether the tiles have fewer pairs of exactly fitting sides than the board has seams."""
    return problem.fit.most_seams(problem.puzzle) < len(problem.seams)


def cpsat_class(watch: Watch) -> type[CpSat]:
    """Import the CP-SAT solver only when it is needed, since it loads OR-Tools and networkx."""
    with watch.importing():
        from csp.cpsat.solve import CpSat
    return CpSat


def search_class(watch: Watch) -> type[Search]:
    """Import the search only when it is needed, since it loads NumPy."""
    with watch.importing():
        from csp.search.solve import Search
    return Search


def import_solver(name: str, watch: Watch) -> None:
    """Import a solver ahead of a run that is to be timed."""
    if name == "cpsat":
        cpsat_class(watch)
    elif name == "search":
        search_class(watch)


# Taking turns.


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


# Meeting a goal by comparing the layouts of a *listing*, a solver's stream of them all.


def best_of_all(problem: Problem, listing: Answers) -> Answers:
    """Yield each layout that improves the merit, and then the last one again, marked optimal."""
    best = None
    best_merit: tuple[int, ...] = ()  # less than any layout's merit
    with closing(listing):
        for answer in listing:
            merit = problem.merit(answer.layout)
            if merit <= best_merit:
                continue
            best, best_merit = answer, merit
            yield best._replace(optimal=False)
            if problem.is_perfect(best.layout):
                break
    if best:
        yield best._replace(optimal=True)


def best_of_some(problem: Problem, listing: Answers, most: int) -> Generator[Answer, None, bool]:
    """`best_of_all` on at most `most` layouts. Returns False if it stopped short of a proof."""
    try:
        yield from best_of_all(problem, at_most(most, listing))
    except StuckError:
        return False
    return True


def at_most(most: int, listing: Answers) -> Answers:
    """Yield the first `most` answers, and then raise `StuckError` if there are more."""
    with closing(listing):
        for number, answer in enumerate(listing, 1):
            if number > most:
                raise StuckError(f"there are more than {most:,} layouts")
            yield answer
