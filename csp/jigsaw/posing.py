"""From a puzzle and a caller's options to a problem, and to the solver that suits it."""

from csp.errors import InputError, plural
from csp.grid import Board
from csp.jigsaw.answer import ExactSolver
from csp.jigsaw.formats.rules import read_rules
from csp.jigsaw.problem import Problem
from csp.jigsaw.rule import CellRule
from csp.jigsaw.rules import RimColour, Setting
from csp.jigsaw.sizing import format_rules, settled_board
from csp.jigsaw.tiles import Jigsaw, Tile, label_of
from csp.options import Options
from csp.watch import Watch, uninterrupted


def problem_on(puzzle: Jigsaw, board: Board, options: Options) -> Problem:
    if board.area > len(puzzle.tiles):
        have = plural(len(puzzle.tiles), "tile")
        raise InputError(
            f"the {board} board has {board.area:,} cells, but there are {have}", puzzle.name
        )
    rules = read_rules(options.rule_texts, puzzle, board)
    replaced = {rule.topic for rule in rules} - {None}
    brought = format_rules(puzzle, board) if options.default_rules else ()
    defaults = tuple(rule for rule in brought if rule.topic not in replaced)
    own = options.constraints is not None
    problem = Problem(puzzle, board, rules, defaults, has_own_constraints=own)
    _check_side_order(problem)
    return problem


def settled_problem(puzzle: Jigsaw, options: Options, watch: Watch) -> Problem:
    """The problem on the board asked for, or else on the one that the tiles fill."""
    if options.board:
        return problem_on(puzzle, options.board, options)
    read_rules(options.rule_texts, puzzle, None)  # a mistyped rule should not wait for a search
    return problem_on(puzzle, settled_board(puzzle, watch)[0], options)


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


def _check_side_order(problem: Problem) -> None:
    """A corner piece's two rim sides are neighbours. If they are not, the file is misread."""
    framed = any(isinstance(rule, RimColour) and rule.colour == 0 for rule in problem.all_rules)
    if not framed or min(problem.board) == 1 or problem.has_spares:
        return
    rims = {piece: _rim_sides(piece) for piece in problem.puzzle.tiles}
    if odd := [piece for piece, sides in rims.items() if sides in ("NS", "EW")]:
        order = "NEWS" if {"NE", "SW"}.intersection(rims.values()) else "NSWE"
        cause = (
            f"piece {odd[0].id} has its two rim sides opposite each other, so the sides "
            f"seem to be listed in another order; try --sides {order}"
        )
        raise InputError(cause, problem.puzzle.name, odd[0].line)


def _rim_sides(piece: Tile) -> str:
    return "".join(side for side, x in zip("NESW", piece.edges, strict=True) if not label_of(x))
