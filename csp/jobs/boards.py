"""Choose the board when neither the user nor the file gives one.

The choice is the squarest rectangle that the tiles *fill*, which means that they have a layout on
it. But chance matches can join the strips of a damaged jigsaw end to end. So a jigsaw's board is
*passed over* if a squarer one is undecided, or matches more seams. If no board is left, or if
`--best` lets seams differ, the choice is the closest fit.
"""

from dataclasses import replace
from math import ceil, sqrt

from csp.base.errors import StuckError
from csp.base.grid import TURNS, Size, rectangles
from csp.base.watch import Watch
from csp.extras.pieces.frames import other_orders
from csp.jigsaw.census import lone_sides
from csp.jigsaw.problem import Problem
from csp.jigsaw.side_questions import Undecided, has_layout
from csp.jigsaw.verifier import inspect
from csp.jobs import budgets
from csp.jobs.closest_fit import best_fit, seams_matched
from csp.jobs.dispatch import import_solver, side_solver
from csp.jobs.miscopy import likely_cause
from csp.jobs.request import Request
from csp.jobs.strategy import fits_like_colours, is_beyond_cpsat
from csp.options import BoardChoice

GLANCED_CELLS = 20_000  # summed over the boards glanced at; a few seconds on a large puzzle
FEW_TILES = 12  # under a tolerance, a glance decides every board up to this size
# Where sides repeat by chance, a false strip this thin can nearly always go on, so its search never
# ends. A 50x50 of 10-pixel tiles is refuted on a 4x625 in 0.2 s, and not on a 2x1250 in a minute.
THIN = 2
# So many pixels along a cut across the board match by chance once in four billion tries.
BEYOND_CHANCE = 32

QUARTER_TURN = TURNS[1]


def first_guess(request: Request, watch: Watch) -> Size | None:
    """The squarest plausible board, to solve on without first testing that the tiles fill it.

    It is None if the board is known, or if a wrong guess would be costly: own constraints may run
    only once, and where seams may differ a wrong board is refuted slowly or never. It is also None
    if a rule names a cell that this board lacks, or if a layout there would be passed over.
    """
    allows_damage = request.options.best or request.fit.tolerance
    if request.known_board or request.options.chosen or request.own_constraints or allows_damage:
        return None
    boards = _plausible_boards(request)
    if boards and request.names_only_cells_of(boards[0]) and not _rival(request, boards[0], watch):
        return boards[0]
    return None


def likely_board(request: Request) -> Size:
    """A board that suits the tiles and the rules, for when it hardly matters which. It is free."""
    if known := request.known_board or (request.options.chosen and request.options.chosen.board):
        return known
    boards = _plausible_boards(request) or rectangles(len(request.puzzle.tiles))
    return next(filter(request.names_only_cells_of, boards), boards[0])


def choose_board(
    request: Request, watch: Watch, refuted: Size | None = None, may_guess: bool = False
) -> BoardChoice:
    """Choose the board, skipping `refuted`, which the tiles are already proved not to fill.

    With `may_guess`, no board gets more than a glance, and the first that is left open is taken.
    Raises `StuckError` if every rectangle is passed over.
    """
    if request.known_board:
        return BoardChoice(request.known_board)
    if request.options.chosen:
        return request.options.chosen
    if request.options.best:
        return _board_for_best(request, watch)

    boards = [board for board in _plausible_boards(request) if board != refuted]
    all_boards = rectangles(len(request.puzzle.tiles))
    closest = None
    if request.fit.tolerance and len(request.puzzle.tiles) > FEW_TILES:
        # A large board is slow to refute under a tolerance, so start with the closest fit.
        closest = best_fit(request, all_boards, watch)
        on_closest = request.bare_problem_on(closest.board)
        is_filled = closest.layout and not inspect(on_closest, closest.layout).all_faults
        if is_filled and not _rival(request, closest.board, watch):
            return BoardChoice(closest.board)
        boards.sort(key=lambda board: board != on_closest.board)  # False sorts first

    undecided: list[Size] = []
    passed_over: dict[Size, str] = {}
    for tried, board in enumerate(boards):
        problem = request.bare_problem_on(board)
        is_endless = min(board) <= THIN and is_beyond_cpsat(problem)
        is_glanced = not is_endless and tried * board.area < GLANCED_CELLS
        fills = fills_at_a_glance(problem, watch) if is_glanced else Undecided()
        if fills is False:
            continue
        if undecided and request.puzzle.has_pixels:
            if fills is True:
                why = f"the {undecided[0]} board is squarer, and we could not decide it"
                passed_over[board] = _why_not(board, fills, why)
            else:
                undecided.append(board)
            continue
        if not (is_endless and min(board) > 1) and (rival := _rival(request, board, watch)):
            passed_over[board] = _why_not(board, fills, rival)
            continue
        if fills is not True and may_guess:
            return BoardChoice(board, tuple(boards[tried + 1 :]), is_a_guess=True)
        if fills is not True and not is_endless:
            fills = _fills(problem, watch)
        if fills is True:
            _warn_of_a_strip(request, board, watch)
            return BoardChoice(board)
        if fills is not False:
            undecided.append(board)

    watch.tick()  # a board that the time limit left undecided is no ground for a choice
    others = [board for board in all_boards if board not in passed_over]
    if not others:
        raise StuckError(
            "; ".join(filter(None, [likely_cause(request.puzzle), *passed_over.values()]))
        )
    if closest is None or closest.board in passed_over:
        closest = best_fit(request, others, watch)
    is_squarest_plausible = others[0] in _plausible_boards(request) and not request.fit.tolerance
    # Chance matches make a poor fit on any board, and then the squarest is the likeliest.
    board = others[0] if closest.in_doubt and is_squarest_plausible else closest.board
    # The job goes on to solve on the chosen board, so that board is not left undecided.
    left = tuple(each for each in undecided if each != board)
    return BoardChoice(board, left, closest.in_doubt, passed_over=(*passed_over.values(),))


def _fills(problem: Problem, watch: Watch) -> bool | Undecided:
    fills: bool | Undecided = Undecided()
    for name in side_solver().strategy(problem, watch).solvers:
        budget = budgets.BOARD[name].on(problem.board.area)
        if isinstance(fills, Undecided):
            fills = has_layout(side_solver(name), problem, budget, watch)
    return fills


def _why_not(board: Size, fills: bool | Undecided, why: str) -> str:
    verb = "do fill" if fills is True else "might fill"
    return (
        f"the tiles {verb} the {board} board, but {why}; if that is the board, give --size {board}"
    )


def _rival(request: Request, board: Size, watch: Watch) -> str | None:
    """Say that a squarer board matches more seams than this one has, if we can show it."""
    puzzle, problem = request.puzzle, request.bare_problem_on(board)
    if not puzzle.has_pixels or problem.wrap:
        return None
    if min(board) * (puzzle.tile_width - 1) > BEYOND_CHANCE and not request.fit.tolerance:
        return None
    if min(board) == 1 and is_beyond_cpsat(problem):
        return "so many sides fit by chance that nearly any tiles would"
    if min(board) > 1 and fits_like_colours(problem):  # then nearly every seam matches on any board
        return None
    # A picture has nearly two seams a tile. With far fewer pairs of equal sides, there is none.
    seams = len(problem.seams)
    seams_of_a_square = 2 * board.area - 2 * sqrt(board.area)
    if request.fit.most_seams(puzzle) - seams <= (seams_of_a_square - seams) / 4:
        return None
    # If a tile is lost or repeated, the picture may fit only a board with cells to spare.
    rows = round(sqrt(board.area))
    roomy = Size(rows, ceil(board.area / rows))
    for other in dict.fromkeys([rectangles(board.area)[0], roomy]):
        if (
            min(other) > min(board)
            and (matched := seams_matched(puzzle, other, seams, watch)) > seams
        ):
            return f"it has only {seams} seams, and {matched} match on a {other} board"
    return None


def _board_for_best(request: Request, watch: Watch) -> BoardChoice:
    """The board for `--best`: the closest fit or, if that is in doubt, one that the tiles fill."""
    closest = best_fit(request, rectangles(len(request.puzzle.tiles)), watch)
    if not closest.in_doubt:
        return BoardChoice(closest.board)
    for board in _plausible_boards(request)[: ceil(GLANCED_CELLS / closest.board.area)]:
        problem = request.bare_problem_on(board)
        is_filled = (
            len(problem.seams) >= closest.matched and fills_at_a_glance(problem, watch) is True
        )
        if is_filled and not _rival(request, board, watch):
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
        both_ways = [size for board in boards for size in (board, board.turned)]
        boards = list(dict.fromkeys(both_ways))
    if request.fit.tolerance:  # a side that matches nothing exactly may still be on a seam
        return boards
    unmatched_sides = lone_sides(request.puzzle, request.fit)
    return [board for board in boards if board.perimeter >= unmatched_sides]


def _warn_of_a_strip(request: Request, board: Size, watch: Watch) -> None:
    """Warn if pieces fill only a thinner board than the squarest, which is usually by chance."""
    squarest = _plausible_boards(request)[0]
    if not request.puzzle.has_pixels and min(board) < min(squarest):
        advice = other_order(request.bare_problem_on(squarest), watch) or "--size gives the board"
        watch.warn(f"no layout was found on the {squarest} board; {advice}")


def other_order(problem: Problem, watch: Watch) -> str | None:
    """Advice to use `--sides`, if a short search finds a layout with the sides in another order."""
    if not problem.is_stated_by_rules:  # only CP-SAT can see own constraints or an own encoding
        return None
    for order, puzzle in other_orders(problem.puzzle):
        reordered = replace(problem, puzzle=puzzle, start={})  # the hint holds the old looks
        if fills_at_a_glance(reordered.without_goals(), watch) is True:
            return f"the sides may be in another order: with --sides {order} there is a layout"
    return None


def fills_at_a_glance(problem: Problem, watch: Watch) -> bool | Undecided:
    """Whether the problem has a layout, if a short search can tell."""
    import_solver("search", watch)
    return has_layout(side_solver("search"), problem, budgets.GLANCE.on(problem.board.area), watch)
