"""Choose the board when neither the user nor the file gives one.

It is the squarest rectangle that the tiles fill. If they fill none, or if `--best` lets seams
differ, it is the one on which most seams match.
"""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from csp.base.errors import LimitError
from csp.base.grid import TURNS, Size, rectangles
from csp.base.watch import Watch
from csp.jigsaw.census import likely_cause, lone_sides
from csp.jigsaw.formats.frames import other_orders
from csp.jigsaw.jobs.dispatch import Dispatcher
from csp.jigsaw.jobs.fitting import best_fit
from csp.jigsaw.jobs.prepare import Request
from csp.jigsaw.problem import Problem
from csp.jigsaw.solvers.interface import has_layout
from csp.jigsaw.verifier import inspect
from csp.options import Options

# About a second of searching on each board, and a few on all of a large puzzle's boards.
SHORT_SEARCH_SLICES = 15
SHORT_SEARCH_CELLS = 20_000
SECONDS_A_BOARD = 10.0  # without a time limit; a long thin board can take for ever to refute
FEW_TILES = 12  # under a tolerance, the short search decides every board of so few

QUARTER_TURN = TURNS[1]


class BoardChoice(NamedTuple):
    """The board to work on, and how sure we are of it."""

    board: Size
    undecided: tuple[Size, ...] = ()  # if the tiles are not known to fill it: others they may
    in_doubt: bool = False  # whether they fit it so poorly that it may be the wrong one


def first_guess(request: Request) -> Size | None:
    """A board on which a solve is itself the test of it, which saves searching first."""
    allows_damage = request.options.best or request.fit.tolerance
    if request.known_board or request.own_constraints or allows_damage:
        return None
    boards = _plausible_boards(request)
    if boards and request.names_only_cells_of(boards[0]):
        return boards[0]
    return None


def choose_board(request: Request, watch: Watch, refuted: Size | None = None) -> BoardChoice:
    """`refuted` is a board that the tiles are already proved not to fill."""
    if request.known_board:
        return BoardChoice(request.known_board)
    if request.options.best:
        return _board_for_best(request, watch)

    boards = [board for board in _plausible_boards(request) if board != refuted]
    fitting = None
    if request.fit.tolerance and len(request.puzzle.tiles) > FEW_TILES:
        # A large board is slow to refute under a tolerance, so start with the likeliest.
        fitting = best_fit(request, watch)
        likeliest = request.bare_problem_on(fitting.board)
        if fitting.layout and not inspect(likeliest, fitting.layout).all_faults:
            return BoardChoice(fitting.board)
        boards.sort(key=lambda board: board != likeliest.board)

    undecided = []
    for tried, board in enumerate(boards):
        problem = request.bare_problem_on(board)
        fills = _briefly_fills(problem, tried, watch)
        if fills is None:
            fills = _solver_fills(problem, len(boards) - tried, watch)
        if fills:
            _warn_of_a_strip(request, board, watch)
            return BoardChoice(board)
        if fills is None:
            undecided.append(board)
    fitting = fitting or best_fit(request, watch)
    # The job itself will decide the board that it is given.
    others = tuple(board for board in undecided if board != fitting.board)
    return BoardChoice(fitting.board, others, fitting.in_doubt)


def _board_for_best(request: Request, watch: Watch) -> BoardChoice:
    """The board that fits best; but if that is in doubt, any that the tiles are seen to fill."""
    fitting = best_fit(request, watch)
    if not fitting.in_doubt:
        return BoardChoice(fitting.board)
    for tried, board in enumerate(_plausible_boards(request)):
        if _briefly_fills(request.bare_problem_on(board), tried, watch):
            _warn_of_a_strip(request, board, watch)
            return BoardChoice(board)
    warning = f"the {fitting.board} board is a guess; if it is the wrong one, give --size"
    cause = likely_cause(request.puzzle)
    watch.warn(f"{cause}; {warning}" if cause else warning)
    return BoardChoice(fitting.board, in_doubt=True)


def _plausible_boards(request: Request) -> list[Size]:
    """The boards with enough rim for the sides that can match nothing, squarest first."""
    boards = rectangles(len(request.puzzle.tiles))
    if QUARTER_TURN not in request.bare_problem_on(boards[0]).rule_symmetries:
        # The rules tell a board from the same one stood on end, so both must be tried.
        both_ways = [each for board in boards for each in (board, Size(board.cols, board.rows))]
        boards = list(dict.fromkeys(both_ways))
    if request.fit.tolerance:  # a side that matches nothing exactly may still be on a seam
        return boards
    lone = lone_sides(request.puzzle, request.fit)
    return [board for board in boards if board.perimeter >= lone]


def _warn_of_a_strip(request: Request, board: Size, watch: Watch) -> None:
    """Colours chain into a strip by chance, which is seldom the puzzle that was meant."""
    squarest = _plausible_boards(request)[0]
    if request.puzzle.kind == "pieces" and min(board) < min(squarest):
        advice = other_order(request.bare_problem_on(squarest), watch) or "--size gives the board"
        watch.warn(f"no layout was found on the {squarest} board; {advice}")


def other_order(problem: Problem, watch: Watch) -> str | None:
    """Advice on `--sides`, if a short search shows that it is sound."""
    if not problem.is_stated_by_rules:
        return None
    for order, puzzle in other_orders(problem.puzzle):
        if search_fills(replace(problem, puzzle=puzzle, start={}).without_goals(), watch):
            return f"the sides may be in another order: with --sides {order} there is a layout"
    return None


def search_fills(problem: Problem, watch: Watch) -> bool | None:
    """Whether the problem has a layout, if a short search can tell."""
    search = Dispatcher(Options()).search(watch)
    with suppress(LimitError):
        return search.decide_briefly(problem, watch.for_side_job("size"), SHORT_SEARCH_SLICES)
    return None


def _briefly_fills(problem: Problem, boards_tried: int, watch: Watch) -> bool | None:
    """The same, until the short searches of all the boards have had their share."""
    if boards_tried * problem.board.area >= SHORT_SEARCH_CELLS:
        return None
    return search_fills(problem, watch)


def _solver_fills(problem: Problem, boards_left: int, watch: Watch) -> bool | None:
    share = watch.remaining / boards_left if watch.has_deadline else SECONDS_A_BOARD
    return has_layout(Dispatcher(Options()), problem, watch, "size", share)
