"""What solving and counting share: the solver, the boards to try, and the account of a failure."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import cached_property

from csp.errors import StuckError
from csp.jigsaw import posing
from csp.jigsaw.answer import ExactSolver, Prover
from csp.jigsaw.census import census, diagnosis
from csp.jigsaw.explanation import conflicts
from csp.jigsaw.problem import Problem
from csp.jigsaw.sizing import Choice, plausible_boards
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
    _choice: Choice | None = None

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
            return
        first = None
        plain = not (options.rules or options.constraints or options.best)
        if plain and not posing.known_board(puzzle, options):
            # With nothing but the tiles in play, solving on a board is itself the test of it.
            first = next(
                iter(plausible_boards(posing.bare(puzzle, options), len(puzzle.tiles))), None
            )
        if first:
            yield posing.problem_on(puzzle, first, options)
        self._choice = choice = posing.choice_of(puzzle, options, self.watch, first)
        if choice.in_doubt and (options.best or options.rules):
            self.watch.warn(f"the {choice.board} board is a guess; --size gives another")
        if choice.board != first:
            yield posing.problem_on(puzzle, choice.board, options)

    def explained(self, report: AnyReport, problem: Problem) -> Generator[AnyReport]:
        """Reports of a problem that is proved infeasible, with ever smaller conflicts."""
        if self._choice and self._choice.undecided:
            boards = ", ".join(map(str, self._choice.undecided))
            raise StuckError(
                f"no layout was found, but some boards were not ruled out ({boards}); "
                "give the right one with --size"
            )
        for conflict in conflicts(problem, self.prover, self.watch):
            names = [rule.text for rule in conflict.rules]
            names += [self.options.constraints_title] * conflict.own_constraints
            reasons = [] if names else self._about_tiles(problem)
            found = replace(report, status="infeasible", conflict=names, reasons=reasons)
            doubt = "the conflict is proved, but there was no time to prove that it is minimal"
            yield found if conflict.minimal or not names else warned(found, doubt)

    def _about_tiles(self, problem: Problem) -> list[str]:
        reasons = diagnosis(problem)
        if self._choice and self._choice.in_doubt:
            reasons.append("the tiles fit no board well; if you know the board, give --size")
        elif problem.match_seams:
            reasons.append("--best finds the layout with the fewest mismatched seams")
        return reasons
