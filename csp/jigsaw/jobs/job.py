"""What every job on a jigsaw does: find the right board, and account for a failure."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from typing import Any

from csp.base.watch import Watch
from csp.jigsaw.census import census, likely_cause
from csp.jigsaw.jobs.boards import choose_board, first_guess
from csp.jigsaw.jobs.dispatch import Dispatcher
from csp.jigsaw.jobs.prepare import Request
from csp.jigsaw.jobs.report import with_problem
from csp.jigsaw.problem import Problem
from csp.result import AnyReport, warned
from csp.stopping import last_of

# Reports of the work on one problem. If it has no layout, the last one's status is `infeasible`.
Attempt = Callable[[Problem, AnyReport], Generator[AnyReport]]


class Job:
    def __init__(self, request: Request, watch: Watch, counting: bool = False) -> None:
        self.request, self.options, self.watch = request, request.options, watch
        self.solver = Dispatcher(request.options, counting)

    def run(self, attempt: Attempt[AnyReport], kind: type[AnyReport], **fields: Any) -> AnyReport:
        puzzle = self.request.puzzle
        self.watch.figures["census"] = census(puzzle)
        blank = kind(
            file=puzzle.name,
            puzzle=puzzle.kind,
            status="unknown",
            solver=self.options.solver,
            warnings=[*puzzle.warnings, *self.request.pattern[1]],
            **fields,
        )
        return last_of(self._reports(attempt, blank), blank, self.watch)

    def _reports(self, attempt: Attempt[AnyReport], blank: AnyReport) -> Generator[AnyReport]:
        """The attempt's reports on the right board, and an explanation if it has no layout."""
        request, failures = self.request, dict[Problem, AnyReport]()
        if guess := first_guess(request):
            problem = request.problem_on(guess)
            yield from self._unless_infeasible(attempt, problem, blank, failures)
            if not failures:
                return
        # A rule may be all that is wrong with the guess, so only the bare tiles can refute it.
        is_bare = not (request.rules or request.own_encoding)
        choice = choose_board(request, self.watch, refuted=guess if is_bare else None)
        if choice.board != guess:
            is_misread = choice.in_doubt and bool(likely_cause(request.puzzle, True))
            problem = replace(request.problem_on(choice.board), is_misread=is_misread)
            yield from self._unless_infeasible(attempt, problem, blank, failures)
        if problem in failures:
            from csp.jigsaw.jobs.explain import explained

            failure = failures[problem]
            yield from explained(failure, request, problem, choice, self.solver, self.watch)

    def _unless_infeasible(
        self,
        attempt: Attempt[AnyReport],
        problem: Problem,
        blank: AnyReport,
        failures: dict[Problem, AnyReport],
    ) -> Generator[AnyReport]:
        """Hold back the word `infeasible`, which is true only once the board is settled."""
        posed = problem.without_goals() if self.solver.counting else problem
        strategy = self.solver.strategy(posed, self.watch)
        self.watch.figures["strategy"] = strategy.reason
        started = warned(with_problem(blank, problem), *strategy.warnings)
        started = replace(started, solver=strategy.solvers[0])
        yield started
        with closing(attempt(posed, started)) as reports:
            for report in reports:
                if report.status == "infeasible":
                    failures[problem] = report
                else:
                    failures.clear()  # the checker may have found a layout after all
                    yield report
