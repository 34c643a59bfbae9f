"""What solving and counting share: the solver, the boards to try, and the account of a failure."""

from collections.abc import Generator
from dataclasses import dataclass, field, replace
from functools import cached_property

from csp.grid import Board
from csp.jigsaw import posing
from csp.jigsaw.answer import ExactSolver, Prover
from csp.jigsaw.census import census, diagnosis
from csp.jigsaw.explanation import conflicts
from csp.jigsaw.problem import Problem
from csp.jigsaw.sizing import possible_boards, settled_board
from csp.jigsaw.strictness import StrictFirst
from csp.jigsaw.tiles import Jigsaw
from csp.options import Options
from csp.result import AnyReport, warned
from csp.watch import Watch, uninterrupted


@dataclass
class Job:
    puzzle: Jigsaw
    options: Options
    watch: Watch
    prepared: tuple[Problem, ExactSolver] | None = None  # by `csp.Model`
    counting: bool = False
    _undecided: list[Board] = field(default_factory=list)

    @cached_property
    def solver_name(self) -> str:
        if self.prepared:
            return "cpsat"
        return posing.solver_name(self.puzzle, self.options, self.counting)

    @cached_property
    def exact_solver(self) -> ExactSolver:
        if self.prepared:
            return self.prepared[1]
        return posing.exact_solver(self.solver_name, self.options, self.watch)

    @cached_property
    def prover(self) -> Prover:
        if not self.options.best:
            return StrictFirst(self.exact_solver) if self.options.prune else self.exact_solver
        self.watch.enter("import")
        with uninterrupted():
            from csp.jigsaw.best.solver import Best
        return Best(self.options)

    def blank(self, kind: type[AnyReport]) -> AnyReport:
        self.watch.figures["census"] = census(self.puzzle)
        return kind(
            file=self.puzzle.name,
            puzzle=self.puzzle.kind,
            status="unknown",
            solver=self.solver_name,
            encoding=self.options.encoding_name if self.solver_name == "cpsat" else None,
            warnings=posing.remarks(self.puzzle, self.options, self.solver_name),
        )

    def problems(self) -> Generator[Problem]:
        """The problem; and, should that have no layout, the same on a board that the tiles fill."""
        puzzle, options = self.puzzle, self.options
        if self.prepared:
            yield self.prepared[0]
        elif options.board or options.rules or options.constraints or options.best:
            yield posing.settled_problem(puzzle, options, self.watch)
        else:
            # With nothing but the tiles in play, solving on a board is itself the test of it.
            first = possible_boards(puzzle)[0]
            yield posing.problem_on(puzzle, first, options)
            board, self._undecided = settled_board(puzzle, self.watch, refuted=first)
            if board != first:
                yield posing.problem_on(puzzle, board, options)

    def explained(self, report: AnyReport, problem: Problem) -> Generator[AnyReport]:
        """Reports of a problem that is proved infeasible, with ever smaller conflicts."""
        for conflict in conflicts(problem, self.prover, self.watch):
            names = [rule.text for rule in conflict.rules]
            names += [self.options.constraints_title] * conflict.own_constraints
            reasons = [] if names else self._about_tiles(problem)
            found = replace(report, status="infeasible", conflict=names, reasons=reasons)
            doubt = "the conflict is proved, but there was no time to prove that it is minimal"
            yield found if conflict.minimal or not names else warned(found, doubt)

    def _about_tiles(self, problem: Problem) -> list[str]:
        reasons = diagnosis(problem)
        if self._undecided:
            boards = ", ".join(map(str, self._undecided))
            reasons.append(f"other boards were not ruled out ({boards}); try one with --size")
        if problem.match_seams:
            reasons.append("--best finds the layout with the fewest mismatched seams")
        return reasons
