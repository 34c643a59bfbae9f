"""From a puzzle and a caller's options to a problem, and to the solver that suits it."""

from dataclasses import replace

from csp.errors import InputError, plural
from csp.grid import Board, rectangles
from csp.jigsaw.answer import ExactSolver
from csp.jigsaw.formats.rules import read_rule, read_rules
from csp.jigsaw.framing import check_frame, framed_board
from csp.jigsaw.problem import Problem
from csp.jigsaw.rule import CellRule, Rule
from csp.jigsaw.rules import NoTurns, RimColour, RimFree, Setting, Wrap
from csp.jigsaw.sizing import Bare, Choice, chosen_board
from csp.jigsaw.tiles import Jigsaw
from csp.options import Options
from csp.watch import Watch, uninterrupted


def problem_on(puzzle: Jigsaw, board: Board, options: Options) -> Problem:
    if board.area > len(puzzle.tiles):
        have = plural(len(puzzle.tiles), "tile")
        raise InputError(
            f"the {board} board has {board.area:,} cells, but there are {have}", puzzle.name
        )
    problem = _under(puzzle, board, read_rules(options.rule_texts, puzzle, board), options)
    if any(isinstance(rule, RimColour) for rule in problem.defaults):
        check_frame(puzzle, board)
    return replace(problem, has_own_constraints=options.constraints is not None)


def _under(puzzle: Jigsaw, board: Board, rules: tuple[Rule, ...], options: Options) -> Problem:
    cells = ((id, *divmod(id - 1, board.cols)) for id in puzzle.pinned)
    pins = (f"pin {id} at {row},{col}" for id, row, col in cells)
    texts = (*puzzle.default_rules, *pins) if options.default_rules else ()
    brought = (read_rule(text, puzzle, board) for text in texts)
    replaced = {rule.topic for rule in rules} - {None}
    return Problem(puzzle, board, rules, tuple(r for r in brought if r.topic not in replaced))


def known_board(puzzle: Jigsaw, options: Options) -> Board | None:
    if options.board or puzzle.board or "rim 0" not in puzzle.default_rules:
        return options.board or puzzle.board
    return framed_board(puzzle)


def bare(puzzle: Jigsaw, options: Options) -> Bare:
    rules = read_rules(options.rule_texts, puzzle, None)
    kinds = (Wrap, RimFree, RimColour, NoTurns) if puzzle.kind == "pieces" else Wrap
    kept = tuple(rule for rule in rules if isinstance(rule, kinds))
    return lambda board: _under(puzzle, board, kept, options)


def choice_of(
    puzzle: Jigsaw, options: Options, watch: Watch, refuted: Board | None = None
) -> Choice:
    if board := known_board(puzzle, options):
        return Choice(board)
    count = len(puzzle.tiles)
    unchecked = _under(
        puzzle, Board(1, count), read_rules(options.rule_texts, puzzle, None), options
    )
    if any(isinstance(rule, RimColour) for rule in unchecked.defaults):
        check_frame(puzzle, rectangles(count)[0])
    loose = options.best or unchecked.tolerance > 0
    return chosen_board(bare(puzzle, options), count, loose, refuted, watch)


def settled_problem(puzzle: Jigsaw, options: Options, watch: Watch) -> Problem:
    """The problem on the board asked for, or else on the one that the tiles fill."""
    return problem_on(puzzle, choice_of(puzzle, options, watch).board, options)


def solver_name(puzzle: Jigsaw, options: Options, counting: bool) -> str:
    if options.solver == "direct":
        raise InputError(
            "the direct solver is for folds; choose cpsat, search or greedy", puzzle.name
        )
    if options.solver == "greedy":
        if options.best:
            raise InputError("the greedy solver cannot do --best; leave --solver out")
        return "greedy"
    if options.best or options.constraints is not None:
        return "cpsat"
    if options.solver or puzzle.kind == "jigsaw" or options.tunes_cpsat:
        return options.solver or "cpsat"
    # The search checks a rule that spans cells only on finished layouts. That costs a count
    # nothing, but a solve could meet a great many before one that obeys.
    rules = () if counting else read_rules(options.rule_texts, puzzle, None)
    return "search" if all(isinstance(rule, CellRule | Setting) for rule in rules) else "cpsat"


def remarks(puzzle: Jigsaw, options: Options, name: str) -> list[str]:
    """Warnings about the file, and about options that do less than they seem to."""
    notes = {
        "--folds has no effect on tiles": options.folds is not None,
        "--pattern has no effect on pieces": options.pattern and puzzle.kind == "pieces",
        f"tuning CP-SAT has no effect on the {name} solver": options.tunes_cpsat
        and name != "cpsat",
        "own constraints and --best go to CP-SAT, not to the exact search": (
            options.solver == "search" != name
        ),
    }
    return [*puzzle.warnings, *(note for note, applies in notes.items() if applies)]


def exact_solver(name: str, options: Options, watch: Watch) -> ExactSolver:
    """The solvers are imported only now, since that takes longer than most solves."""
    watch.enter("import")
    with uninterrupted():
        if name == "search":
            from csp.jigsaw.search.solver import Search

            return Search(options.workers, options.executor)
        from csp.jigsaw.cpsat.solver import CpSat

        return CpSat(options)
