"""Choose the board when neither the user nor the file gives one.

The choice is the squarest rectangle that the tiles *fill*, which means that they have a layout on
it. If they fill none, or if `--best` lets seams differ, the choice is the board on which the most
seams match, which `fitting.py` finds.
"""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from csp.base.errors import LimitError
from csp.base.grid import TURNS, Size, rectangles
from csp.base.watch import Watch
from csp.extras.pieces.frames import other_orders
from csp.jigsaw.answer import has_layout
from csp.jigsaw.census import lone_sides
from csp.jigsaw.problem import Problem
from csp.jigsaw.verifier import inspect
from csp.jobs.dispatch import Dispatcher
from csp.jobs.fitting import best_fit
from csp.jobs.miscopy import likely_cause
from csp.jobs.request import Request
from csp.options import Options

# Each board first gets a short search, and gets a full solve only if that does not decide it.
SHORT_SEARCH_SLICES = 15  # for each board; about a second
SHORT_SEARCH_CELLS = 20_000  # summed over the boards searched; a few seconds on a large puzzle
# The limit on a full solve if the job has no time limit. A long thin board can take for ever to
# refute.
SECONDS_PER_BOARD = 10.0
FEW_TILES = 12  # under a tolerance, the short search decides every board up to this size

QUARTER_TURN = TURNS[1]


class BoardChoice(NamedTuple):
    """The board to work on, and how sure we are of it."""

    board: Size
    undecided: tuple[Size, ...] = ()  # other boards that were neither filled nor refuted
    in_doubt: bool = False  # whether `board` fits poorly, or another may fit as well


def first_guess(request: Request) -> Size | None:
    """The squarest plausible board, to solve on without first testing that the tiles fill it.

    It is None if the board is known, or if a wrong guess would be costly: own constraints may run
    only once, and where seams may differ a wrong board is refuted slowly or never. It is also None
    if a rule names a cell that this board lacks.
    """
    allows_damage = request.options.best or request.fit.tolerance
    if request.known_board or request.own_constraints or allows_damage:
        return None
    boards = _plausible_boards(request)
    if boards and request.names_only_cells_of(boards[0]):
        return boards[0]
    return None


def choose_board(request: Request, watch: Watch, refuted: Size | None = None) -> BoardChoice:
    """Choose the board, skipping `refuted`, which the tiles are already proved not to fill."""
    if request.known_board:
        return BoardChoice(request.known_board)
    if request.options.best:
        return _board_for_best(request, watch)

    boards = [board for board in _plausible_boards(request) if board != refuted]
    closest = None  # the closest fit: the board on which the most seams match
    if request.fit.tolerance and len(request.puzzle.tiles) > FEW_TILES:
        # A large board is slow to refute under a tolerance, so start with the closest fit.
        closest = best_fit(request, watch)
        on_closest = request.bare_problem_on(closest.board)
        if closest.layout and not inspect(on_closest, closest.layout).all_faults:
            return BoardChoice(closest.board)
        boards.sort(key=lambda board: board != on_closest.board)  # False sorts first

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
    closest = closest or best_fit(request, watch)
    # The job goes on to solve on the chosen board, so that board is not left undecided.
    others = tuple(board for board in undecided if board != closest.board)
    return BoardChoice(closest.board, others, closest.in_doubt)


def _board_for_best(request: Request, watch: Watch) -> BoardChoice:
    """The board for `--best`: the closest fit or, if that is in doubt, one that the tiles fill."""
    closest = best_fit(request, watch)
    if not closest.in_doubt:
        return BoardChoice(closest.board)
    for tried, board in enumerate(_plausible_boards(request)):
        if _briefly_fills(request.bare_problem_on(board), tried, watch):
            _warn_of_a_strip(request, board, watch)
            return BoardChoice(board)
    warning = f"the {closest.board} board is a guess; if it is the wrong one, give --size"
    cause = likely_cause(request.puzzle)
    watch.warn(f"{cause}; {warning}" if cause else warning)
    return BoardChoice(closest.board, in_doubt=True)


def _plausible_boards(request: Request) -> list[Size]:
    """The boards whose rim has room for all the unmatched sides, squarest first."""
    boards = rectangles(len(request.puzzle.tiles))
    if QUARTER_TURN not in request.bare_problem_on(boards[0]).rule_symmetries:
        # Under these rules a 3x4 board differs from a 4x3, so both must be tried.
        both_ways = [size for board in boards for size in (board, Size(board.cols, board.rows))]
        boards = list(dict.fromkeys(both_ways))
    if request.fit.tolerance:  # a side that matches nothing exactly may still be on a seam
        return boards
    unmatched_sides = lone_sides(request.puzzle, request.fit)
    return [board for board in boards if board.perimeter >= unmatched_sides]


def _warn_of_a_strip(request: Request, board: Size, watch: Watch) -> None:
    """Warn if pieces fill only a thinner board than the squarest, which is usually by chance."""
    squarest = _plausible_boards(request)[0]
    if request.puzzle.kind == "pieces" and min(board) < min(squarest):
        advice = other_order(request.bare_problem_on(squarest), watch) or "--size gives the board"
        watch.warn(f"no layout was found on the {squarest} board; {advice}")


def other_order(problem: Problem, watch: Watch) -> str | None:
    """Advice to use `--sides`, if a short search finds a layout with the sides in another order."""
    if not problem.is_stated_by_rules:  # only CP-SAT can see own constraints or an own encoding
        return None
    for order, puzzle in other_orders(problem.puzzle):
        reordered = replace(problem, puzzle=puzzle, start={})  # the hint holds the old looks
        if search_fills(reordered.without_goals(), watch):
            return f"the sides may be in another order: with --sides {order} there is a layout"
    return None


def search_fills(problem: Problem, watch: Watch) -> bool | None:
    """Whether the problem has a layout, if a short search can tell."""
    search = Dispatcher(Options()).search(watch)
    with suppress(LimitError):
        return search.decide_briefly(problem, watch.for_side_job("size"), SHORT_SEARCH_SLICES)
    return None


def _briefly_fills(problem: Problem, boards_tried: int, watch: Watch) -> bool | None:
    """`search_fills`, or None once earlier boards have used up `SHORT_SEARCH_CELLS`."""
    if boards_tried * problem.board.area >= SHORT_SEARCH_CELLS:
        return None
    return search_fills(problem, watch)


def _solver_fills(problem: Problem, boards_left: int, watch: Watch) -> bool | None:
    """Whether the problem has a layout, by a full solve; None if its share of time runs out."""
    share = watch.remaining / boards_left if watch.has_deadline else SECONDS_PER_BOARD
    return has_layout(Dispatcher(Options()), problem, watch, "size", share)
