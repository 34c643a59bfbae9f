"""Run the solvers that a problem's strategy names. Each is imported only when it is to run."""

from __future__ import annotations

from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from csp.base.errors import LimitError, StuckError
from csp.base.watch import OutOfTime, Watch, uninterrupted
from csp.jigsaw.jobs.strategy import strategy_for
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules import builtin
from csp.jigsaw.rules.form import Rule
from csp.jigsaw.solvers.greedy import Greedy
from csp.jigsaw.solvers.interface import Answer, Cache, Events, Run, Strategy, first_answer
from csp.jigsaw.solvers.portfolio import best_listed, interleaved
from csp.jigsaw.verifier import broken_seams
from csp.options import Options

if TYPE_CHECKING:
    from csp.jigsaw.solvers.cpsat.solver import CpSat
    from csp.jigsaw.solvers.search.solver import Search

CLOSER_FIT_SECONDS = 30.0


class Dispatcher:
    """A job poses many problems: on other boards, under fewer rules. Each gets its own strategy."""

    def __init__(
        self, options: Options, counting: bool = False, cache: Cache | None = None
    ) -> None:
        self.options, self.counting, self.cache = options, counting, cache or Cache()

    def strategy(self, problem: Problem, watch: Watch) -> Strategy:
        with watch.enforced():  # it runs the user's rules
            return strategy_for(problem, self.options, self.counting)

    def solve(self, problem: Problem, watch: Watch) -> Events:
        strategy = self.strategy(problem, watch)
        for pixels in strategy.closer_fits:
            aside = watch.aside("stricter", min(CLOSER_FIT_SECONDS, watch.remaining / 2))
            with suppress(OutOfTime, StuckError, LimitError):
                if found := self._closer(problem, pixels, aside):
                    watch.figures.update(aside.figures)
                    yield from (found[0], Answer(found[1].layout))
                    return
        if strategy.most_listed and problem.has_goals:
            layouts = self.layouts(problem, watch)
            is_settled = yield from best_listed(problem, layouts, strategy.most_listed)
            if is_settled:
                return
        if strategy.best:
            cpsat = self.cpsat(strategy, watch)
            from csp.jigsaw.solvers.best.solver import Best

            exact = Dispatcher(replace(self.options, best=False, start=None), cache=self.cache)
            yield from Best(strategy, cpsat, exact).solve(problem, watch)
        elif strategy.solvers == ("greedy",):
            yield from Greedy().solve(problem, watch)
        elif strategy.solvers == ("search",) and problem.has_goals:
            yield from best_listed(problem, self.layouts(problem, watch))
        else:
            yield from self._portfolio(strategy, problem, watch, lists=False)

    def layouts(self, problem: Problem, watch: Watch) -> Events:
        return self._portfolio(self.strategy(problem, watch), problem, watch, lists=True)

    def _closer(self, problem: Problem, pixels: int, watch: Watch) -> tuple[Run, Answer] | None:
        """A layout under a stricter tolerance, which is valid too and far easier to find."""
        stricter = problem.under([*problem.rules, Rule("", builtin.tolerance, (pixels,))])
        if pixels or stricter.fit.most_seams(problem.puzzle) >= len(problem.seams):
            return first_answer(self, stricter, watch)
        # Some seams are damaged, so join as many as can be exactly, and see whether that will do.
        loose = replace(stricter, match_seams=False)
        if "cpsat" in (strategy := self.strategy(loose, watch)).solvers:
            cpsat = self.cpsat(strategy, watch)
            from csp.jigsaw.solvers.best.solver import most_exact_seams

            with closing(most_exact_seams(loose, cpsat, watch)) as events:
                for event in events:
                    if isinstance(event, Answer) and not broken_seams(problem, event.layout):
                        return Run("cpsat", "joins"), event
        return None

    def load(self, name: str, watch: Watch) -> None:
        """Import a solver, which takes longer than most solves and is timed apart from them."""
        with watch.during("import"), uninterrupted():
            if name == "cpsat":
                import csp.jigsaw.solvers.cpsat.solver
            elif name == "search":
                import csp.jigsaw.solvers.search.solver  # noqa: F401

    def cpsat(self, strategy: Strategy, watch: Watch) -> CpSat:
        self.load("cpsat", watch)
        from csp.jigsaw.solvers.cpsat.solver import CpSat

        options = self.options
        tuning = options.params, options.log, options.workers, options.seed
        return CpSat(strategy, self.cache, *tuning)

    def search(self, watch: Watch, first_run: float = 1) -> Search:
        self.load("search", watch)
        from csp.jigsaw.solvers.search.solver import Search

        return Search(first_run, self.options.workers, self.options.executor)

    def _portfolio(self, strategy: Strategy, problem: Problem, watch: Watch, lists: bool) -> Events:
        def start(name: str) -> Events:
            effort = strategy.first_runs[name]
            solver = self.cpsat(strategy, watch) if name == "cpsat" else self.search(watch, effort)
            return (solver.layouts if lists else solver.solve)(problem, watch)

        if len(strategy.solvers) == 1:
            return start(*strategy.solvers)
        return interleaved([partial(start, name) for name in strategy.solvers], not lists)
