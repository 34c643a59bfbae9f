"""Choose the board when neither the user nor the file gives one.

The choice is the squarest rectangle that the tiles *fill*, which means that they have a layout on
it. If they fill none, or if `--best` lets seams differ, the choice is the *closest fit*: the board
on which the most seams match.
"""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from csp.base.errors import LimitError
from csp.base.grid import TURNS, Layout, Size, rectangles
from csp.base.watch import OutOfTime, Watch
from csp.extras.pieces.frames import other_orders
from csp.jigsaw.answer import has_layout
from csp.jigsaw.census import lone_sides
from csp.jigsaw.problem import Problem
from csp.jigsaw.verifier import broken_seams, inspect
from csp.jobs import budgets
from csp.jobs.dispatch import side_solver
from csp.jobs.miscopy import likely_cause, wrong_number_of_tiles
from csp.jobs.request import Request
from csp.jobs.strategy import is_beyond_cpsat

# Each board first gets a short search, and gets a full solve only if that does not decide it.
SHORT_SEARCH_SLICES = 15  # for each board; about a second
SHORT_SEARCH_CELLS = 20_000  # summed over the boards searched; a few seconds on a large puzzle
FEW_TILES = 12  # under a tolerance, the short search decides every board up to this size
# Where sides repeat by chance, a false strip this thin can nearly always go on, so its search never
# ends. A 50x50 of 10-pixel tiles is refuted on a 4x625 in 0.2 s, and not on a 2x1250 in a minute.
THIN = 2

QUARTER_TURN = TURNS[1]

CONVINCING = 0.9  # the right board matches at least this share of the seams that could match
# With this few tiles, a little damage can mislead the heuristic `assemble`, and CP-SAT is quick.
MOST_TILES_FOR_CPSAT = 64
CPSAT_SHARE = 0.5  # of the remaining time; the other half is kept for solving on the chosen board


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
        if min(board) <= THIN and is_beyond_cpsat(problem):
            undecided.append(board)
            continue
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
    if not request.puzzle.has_pixels and min(board) < min(squarest):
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
    search = side_solver().search(watch)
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
    share = watch.remaining / boards_left if watch.has_deadline else budgets.BOARD.seconds
    return has_layout(side_solver(), problem, watch, "size", share)


# The closest fit, for damaged tiles.


class Fitting(NamedTuple):
    """The board that fits best."""

    board: Size
    layout: Layout | None  # the best layout found on that board, if any was sought
    in_doubt: bool  # whether this board fits poorly, or another may fit as well


class _Trial(NamedTuple):
    """A layout on some board, and how well it fits."""

    board: Size
    layout: Layout
    matched: int  # how many seams match
    broken: int  # how many seams do not
    differing_pixels: int  # along the broken seams

    def rank(self) -> tuple[int, float]:
        # A total of the pixels would favour a thin board, merely because it has fewer seams.
        pixels_per_broken_seam = self.differing_pixels / max(1, self.broken)
        return self.matched, -pixels_per_broken_seam


def best_fit(request: Request, watch: Watch) -> Fitting:
    """Assemble the tiles on each rectangle, and choose the one with the most matching seams.

    Seams count here only if they match exactly, and the user's rules play no part.
    """
    puzzle = request.puzzle
    boards = rectangles(len(puzzle.tiles))  # squarest first, and so with ever fewer seams
    problems = [Problem(puzzle, board) for board in boards]
    # Colours fit any board about as well, and so do sides that mostly match by chance.
    if not puzzle.has_pixels or is_beyond_cpsat(problems[0]):
        return Fitting(boards[0], None, in_doubt=len(boards) > 1)

    best = _assembled(problems[0], watch)
    for problem in problems[1:]:
        has_too_few_seams_to_win = len(problem.seams) < best.matched
        if _is_plainly_right(best) or has_too_few_seams_to_win:
            break
        best = max(best, _assembled(problem, watch), key=_Trial.rank)
    if _is_plainly_right(best):
        return Fitting(best.board, best.layout, in_doubt=False)
    if wrong_number_of_tiles(puzzle):
        return Fitting(best.board, best.layout, in_doubt=True)

    may_have_a_rival = False
    is_worth_cpsat = len(puzzle.tiles) <= MOST_TILES_FOR_CPSAT and len(boards) > 1
    if request.options.best and is_worth_cpsat:
        best, may_have_a_rival = _best_by_cpsat(problems, best, watch)
    sides_with_a_partner = 4 * len(puzzle.tiles) - lone_sides(puzzle, request.fit)
    matchable_seams = sides_with_a_partner // 2
    fits_poorly = best.matched < CONVINCING * matchable_seams
    return Fitting(best.board, best.layout, in_doubt=fits_poorly or may_have_a_rival)


def _best_by_cpsat(problems: list[Problem], start: _Trial, watch: Watch) -> tuple[_Trial, bool]:
    """The best trial once CP-SAT has had each board, and whether another board may be as good."""
    side_watch = watch.for_side_job("size", CPSAT_SHARE * watch.remaining)
    trials = [start]
    is_cut_short = False
    try:
        for problem in problems:
            if len(problem.seams) >= max(trial.matched for trial in trials):
                for answer in side_solver().most_exact_seams(problem, side_watch):
                    trials.append(_scored(problem, answer.layout))
    except OutOfTime:
        is_cut_short = True
    best = max(trials, key=_Trial.rank)
    boards_that_match_most = {trial.board for trial in trials if trial.matched == best.matched}
    return best, is_cut_short or len(boards_that_match_most) > 1


def _is_plainly_right(tried: _Trial) -> bool:
    """Whether so few seams are broken that no other board is worth trying.

    A board of another shape would cut right across this picture. The shortest such cut breaks a
    seam in each row, which is at least twice as many as are allowed here.
    """
    return 2 * tried.broken <= tried.board.rows


def _assembled(problem: Problem, watch: Watch) -> _Trial:
    with watch.importing():  # loads networkx and NumPy
        from csp.extras.best.assembly import assemble, blocks_of
    side_watch = watch.for_side_job("size")
    layout, _ = assemble(problem, blocks_of(problem, side_watch), side_watch)
    return _scored(problem, layout)


def _scored(problem: Problem, layout: Layout) -> _Trial:
    broken = broken_seams(problem, layout)
    pixels = sum(len(seam.pixels) for seam in broken)
    return _Trial(problem.board, layout, len(problem.seams) - len(broken), len(broken), pixels)
