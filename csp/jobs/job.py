"""The steps that solve, count and `possible` share: find the board, and explain infeasibility."""

from __future__ import annotations

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from csp.base.errors import InputError, StuckError
from csp.base.watch import Watch
from csp.cpsat.settings import Shared
from csp.jigsaw.answer import FalseSolutionError
from csp.jigsaw.census import census
from csp.jigsaw.problem import Problem
from csp.jobs.boards import choose_board, first_guess
from csp.jobs.dispatch import Dispatcher
from csp.jobs.miscopy import likely_cause
from csp.jobs.no_layout import explained
from csp.jobs.reporting import with_false_solution, with_problem
from csp.jobs.request import Request
from csp.options import BoardChoice
from csp.result import AnyReport, warned
from csp.result.interruption import last_of

# A job's work on one board. It takes the problem and a template report, and yields filled-in copies
# of the template. If the problem has no layout, the last report's status is `infeasible`.
Attempt = Callable[[Problem, AnyReport], Generator[AnyReport]]

if TYPE_CHECKING:
    from csp.cpsat.formulation import Formulation


class Job:
    """One solve, count or `possible`, from the request to the report.

    The job finds the board and explains a failure. What is done on that board is its `Attempt`.
    """

    def __init__(self, request: Request, watch: Watch, counting: bool = False) -> None:
        self.request = request
        self.options = request.options
        self.watch = watch
        self.solver = Dispatcher(request.options, counting, Shared(request.own_code))

    def run(
        self, attempt: Attempt[AnyReport], report_class: type[AnyReport], **fields: Any
    ) -> AnyReport:
        """Run the attempt, and return its last report. `fields` are initial values for that."""
        puzzle = self.request.puzzle
        self.watch.figures["census"] = census(puzzle)
        _, pattern_warnings = self.request.pattern
        template = report_class(
            file=puzzle.name,
            puzzle=puzzle.kind,
            status="unknown",
            solver=self.options.solver,
            warnings=[*puzzle.warnings, *pattern_warnings],
            **fields,
        )
        return last_of(self._trusted_reports(attempt, template), template, self.watch)

    def with_solver(self, solver: str, problem: Problem, report: AnyReport) -> AnyReport:
        """A copy of the report that names a solver and, for CP-SAT, its encoding."""
        encoding = None
        if solver == "cpsat":
            encoding = self.solver.strategy(problem, self.watch).cpsat.encoding
        return replace(report, solver=solver, encoding=encoding)

    def with_last_solver(self, problem: Problem, report: AnyReport) -> AnyReport:
        """The report, with the name of the solver that has just finished the problem."""
        return self.with_solver(str(self.watch.solver), problem, report)

    def _trusted_reports(
        self, attempt: Attempt[AnyReport], template: AnyReport
    ) -> Generator[AnyReport]:
        """If the model of a user's rule is contradicted, start again and judge the rule."""
        has_own_rule = any(rule.form.is_own for rule in self.request.rules)
        has_our_model = not (self.request.own_encoding or self.options.without)
        with closing(self._reports(attempt, template)) as reports:
            for report in reports:
                involves_cpsat = "cpsat" in f"{report.solver} {getattr(report, 'checker', '')}"
                is_disputed = report.status == "disagreement" and involves_cpsat
                if is_disputed and has_own_rule and has_our_model:
                    break
                yield report
            else:
                return
        self.request = replace(self.request, is_contradicted=True)
        yield from self._reports(attempt, template)

    def _reports(self, attempt: Attempt[AnyReport], template: AnyReport) -> Generator[AnyReport]:
        """The attempt's reports on the right board, and an explanation if it has no layout."""
        request = self.request
        guess = first_guess(request, self.watch)
        if guess:
            problem = request.problem_on(guess)
            failure = yield from self._until_failure(attempt, problem, template)
            if failure is None:
                return

        # A failure refutes the guessed board, unless a user's rule or encoding could be the cause.
        user_may_be_the_cause = request.rules or request.own_encoding
        refuted = None if user_may_be_the_cause else guess
        choice = choose_board(request, self.watch, refuted, bool(request.own_constraints))
        if choice.board != guess:
            # `likely_cause` looks for signs that the file was miscopied.
            is_misread = choice.in_doubt and bool(likely_cause(request.puzzle))
            problem = replace(request.problem_on(choice.board), is_misread=is_misread)
            failure = yield from self._until_failure(attempt, problem, template)

        if failure is not None:
            yield from explained(failure, request, problem, choice, self.solver, self.watch)

    def _until_failure(
        self, attempt: Attempt[AnyReport], problem: Problem, template: AnyReport
    ) -> Generator[AnyReport, None, AnyReport | None]:
        """Yield the attempt's reports, except that an `infeasible` report is returned instead.

        The caller holds that report back, because the tiles may still fill another board.
        """
        started = with_problem(template, problem)
        left_out = sorted(problem.left_out)
        if self.solver.counting:  # a count ignores goals, since they rule no layout out
            left_out += [rule.text for rule in problem.rules if rule.form.goal]
            problem = problem.without_goals()
        started = replace(started, left_out=tuple(left_out))
        strategy = self.solver.strategy(problem, self.watch)
        self.watch.figures["strategy"] = strategy.reason
        started = warned(started, *strategy.warnings)
        started = self.with_solver(strategy.solvers[0], problem, started)
        yield started

        failure = None
        try:
            with closing(attempt(problem, started)) as reports:
                for report in reports:
                    if report.status == "infeasible":
                        failure = report
                    else:
                        # A second solver, checking an `infeasible`, may find a layout after all.
                        failure = None
                        yield report
        except FalseSolutionError as error:
            yield with_false_solution(started, problem, error.contents)
        return failure


def board_for_a_model(request: Request, watch: Watch) -> BoardChoice:
    """A model is to be built and not yet solved, so choosing its board must not solve it."""
    try:
        return choose_board(request, watch, may_guess=True)
    except StuckError as error:
        raise InputError(str(error)) from None


def model_for(request: Request, watch: Watch, match_seams: bool = True) -> Formulation:
    """The model, unsolved. With `match_seams` false, it allows seams to mismatch."""
    problem = request.problem_on(board_for_a_model(request, watch).board)
    problem = replace(problem, match_seams=match_seams)
    if problem.why_judged:
        raise problem.why_judged.refused("a csp.Model or an export")
    dispatcher = Dispatcher(
        replace(request.options, solver="cpsat"), shared=Shared(request.own_code)
    )
    strategy = dispatcher.strategy(problem, watch)
    for warning in strategy.warnings:
        watch.warn(warning)
    return dispatcher.cpsat(strategy, watch).unsolved_model(problem, watch)
