"""Choose the board when neither the user nor the file gives one.

It is the squarest rectangle that the tiles fill; if they fill none, the one that they fit best.
"""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from csp.base.errors import LimitError
from csp.base.grid import TURNS, Size, rectangles
from csp.base.watch import Watch
from csp.jigsaw.census import is_one_off, likely_cause, lone_sides
from csp.jigsaw.formats.colours import other_orders
from csp.jigsaw.jobs.dispatch import Dispatcher
from csp.jigsaw.jobs.prepare import Request
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules import builtin
from csp.jigsaw.solvers.interface import has_layout
from csp.options import Options

# About a second of searching on each board, and a few on all of a large puzzle's boards.
SHORT_SEARCH_SLICES = 15
SHORT_SEARCH_CELLS = 20_000
SECONDS_A_BOARD = 10.0  # without a time limit; a long thin board can take for ever to refute
CONVINCING = 0.9  # of the sides that have a partner; a right board joins nearly all of them


class BoardChoice(NamedTuple):
    board: Size
    undecided: tuple[Size, ...] = ()  # if the tiles are not known to fill it: others they may
    in_doubt: bool = False  # whether they fit it so poorly that it may be the wrong one


def first_guess(request: Request) -> Size | None:
    """A board on which a solve is itself the test of it, which saves searching first."""
    if request.known_board or request.own_constraints or _allows_damage(request):
        return None
    boards = _plausible_boards(request)
    return boards[0] if boards and request.names_only_cells_of(boards[0]) else None


def choose_board(request: Request, watch: Watch, refuted: Size | None = None) -> BoardChoice:
    if request.known_board:
        return BoardChoice(request.known_board)
    fit = _best_fit(request, watch) if _allows_damage(request) else None
    if fit and not fit.in_doubt:
        return fit
    undecided: list[Size] = []
    plausible = _plausible_boards(request)
    boards = [board for board in plausible if board != refuted]
    for tried, board in enumerate(boards):
        problem = request.bare_problem_on(board)
        fills = search_fills(problem, watch) if tried * board.area < SHORT_SEARCH_CELLS else None
        if fills is None and not fit:
            fills = _solver_fills(problem, len(boards) - tried, watch)
        if fills and not problem.fit.pixels and min(board) < min(plausible[0]):
            # Colours chain into a strip by chance, which is seldom the puzzle that was meant.
            advice = other_order(request.bare_problem_on(plausible[0]), watch)
            advice = advice or "--size gives the board"
            watch.warn(f"no layout was found on the {plausible[0]} board; {advice}")
        if fills:
            return BoardChoice(board)
        if fills is None:
            undecided.append(board)
    if fit:
        guess = f"the {fit.board} board is a guess; if it is the wrong one, give --size"
        watch.warn("; ".join(filter(None, [likely_cause(request.puzzle, True), guess])))
    return fit or _best_fit(request, watch)._replace(undecided=tuple(undecided))


def other_order(problem: Problem, watch: Watch) -> str | None:
    """Advice on `--sides`, if a short search shows that it is sound."""
    for order, puzzle in other_orders(problem.puzzle) if problem.is_stated_by_rules else ():
        if search_fills(replace(problem, puzzle=puzzle, start={}).without_goals(), watch):
            return f"the sides may be in another order: with --sides {order} there is a layout"
    return None


def _allows_damage(request: Request) -> bool:
    return request.options.best or any(rule.form is builtin.tolerance for rule in request.rules)


def _plausible_boards(request: Request) -> list[Size]:
    """The boards with enough rim for the sides that match nothing, squarest first."""
    boards = rectangles(len(request.puzzle.tiles))
    if TURNS[1] not in request.bare_problem_on(boards[0]).rule_symmetries:
        boards = list(dict.fromkeys(b for board in boards for b in (board, Size(*board[::-1]))))
    lone = lone_sides(request.puzzle, request.fit)
    return [board for board in boards if board.perimeter >= lone]


def search_fills(problem: Problem, watch: Watch) -> bool | None:
    search = Dispatcher(Options()).search(watch)
    with suppress(LimitError):
        return search.decide_briefly(problem, watch.aside("size"), SHORT_SEARCH_SLICES)
    return None


def _solver_fills(problem: Problem, boards_left: int, watch: Watch) -> bool | None:
    share = watch.remaining / boards_left if watch.has_deadline else SECONDS_A_BOARD
    return has_layout(Dispatcher(Options()), problem, watch, "size", share)


def _best_fit(request: Request, watch: Watch) -> BoardChoice:
    """The board on which a quick assembly matches the most seams; of equals, breaks the fewest."""
    puzzle = request.puzzle
    boards = rectangles(len(puzzle.tiles))
    if puzzle.kind == "pieces":  # colours fit any board about as well
        return BoardChoice(boards[0], in_doubt=len(boards) > 1)
    from csp.jigsaw.solvers.best.assembly import assembled_mismatches

    matched: dict[Size, int] = {}
    for board in boards:
        problem = Problem(puzzle, board)
        if len(problem.seams) < max(matched.values(), default=0):
            break
        broken = assembled_mismatches(problem, watch.aside("size"))
        # Another shape would cut this picture at least once across, which breaks more than this.
        if 2 * broken <= board.rows:
            return BoardChoice(board)
        matched[board] = len(problem.seams) - broken
    board = max(reversed(matched), key=matched.__getitem__)
    pairs = (4 * len(puzzle.tiles) - lone_sides(puzzle, request.fit)) // 2
    if matched[board] >= (pairs if is_one_off(puzzle) else CONVINCING * pairs):
        return BoardChoice(board)
    return BoardChoice(boards[0], in_doubt=True)
