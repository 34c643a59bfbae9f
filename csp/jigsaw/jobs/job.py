"""What every job on a jigsaw does: find the right board, and account for a failure."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

from csp.base.errors import StuckError
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.census import census, diagnosis, likely_cause
from csp.jigsaw.jobs.boards import Choice, choose_board, first_guess, other_order, search_fills
from csp.jigsaw.jobs.dispatch import Dispatcher
from csp.jigsaw.jobs.explain import conflicts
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
            yield from self._explained(failures[problem], problem, choice)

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

    def _explained(
        self, report: AnyReport, problem: Problem, choice: Choice
    ) -> Iterator[AnyReport]:
        """Reports of a problem that is proved infeasible, with ever smaller conflicts."""
        if choice.undecided:
            raise StuckError(
                "no layout was found, but some boards were not ruled out "
                f"({', '.join(map(str, choice.undecided))}); give the right one with --size"
            )
        rows, cols = problem.board
        about_board = []
        if rows != cols and not self.request.known_board:
            about_board = [f"the tiles chose this board; --size {cols}x{rows} stands it on end"]
        report = replace(report, cause=self._misreading(problem, choice))
        for conflict in conflicts(problem, self.solver, self.watch):
            if conflict.names:
                reasons = about_board
            else:
                reasons = _about_tiles(problem, choice, has_cause=bool(report.cause))
            reasons = [report.cause, *reasons] if report.cause else reasons
            found = replace(report, conflict=conflict.names, reasons=reasons)
            doubt = "the conflict is proved, but there was no time to prove that it is minimal"
            yield found if conflict.minimal or not conflict.names else warned(found, doubt)

    def _misreading(self, problem: Problem, choice: Choice) -> str | None:
        """What may be wrong with the file, if its tiles have no layout whatever the rules."""
        cause = likely_cause(problem.puzzle, choice.in_doubt)
        if not (cause or problem.puzzle.assumed):
            return None
        with suppress(OutOfTime):  # the proof stands without it
            if search_fills(self.request.bare_problem_on(problem.board), self.watch) is not True:
                return cause or other_order(problem, self.watch)
        return None


def _about_tiles(problem: Problem, choice: Choice, has_cause: bool) -> list[str]:
    if problem.own_encoding:
        return [f"the {problem.own_encoding.name} encoding allows none, and may be to blame"]
    if has_cause and problem.puzzle.assumed:
        return []
    if choice.in_doubt:
        # What is wrong on a board that the user never meant is of no help.
        facts = [] if has_cause else diagnosis(problem)
        return [*facts, "the tiles fit no board well; if you know the board, give --size"]
    advice = ["--best finds the layout with the fewest mismatched seams"]
    return diagnosis(problem) + (advice if problem.match_seams and not has_cause else [])
