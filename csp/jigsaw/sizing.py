"""Choose the board when neither the user nor the file gives one.

It is the squarest rectangle that the tiles fill; if they fill none, the one that they fit best.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from csp.errors import LimitError, StuckError
from csp.grid import Board, rectangles
from csp.jigsaw.census import is_one_off
from csp.jigsaw.problem import Problem
from csp.watch import OutOfTime, Watch, uninterrupted

# About a second of searching on each board, and a few on all of a large puzzle's boards.
SHORT_SEARCH_SLICES = 15
SHORT_SEARCH_CELLS = 20_000
# Without a time limit. A long thin board can take a solver for ever to refute.
SECONDS_A_BOARD = 10.0

# The tiles on a board, under no rule but those that say what kind of puzzle they are.
Bare = Callable[[Board], Problem]


class Choice(NamedTuple):
    board: Board
    undecided: tuple[Board, ...] = ()  # if the tiles are not known to fill it: others they may
    in_doubt: bool = False  # whether they fit it so poorly that it may be the wrong one


def plausible_boards(bare: Bare, tiles: int) -> list[Board]:
    """The boards with enough rim for the sides that match nothing, squarest first."""
    boards = rectangles(tiles)
    problem = bare(boards[0])
    if not any(pose.turns % 2 for poses in problem.kept_poses for pose in poses):
        boards = list(dict.fromkeys(b for board in boards for b in (board, Board(*board[::-1]))))
    unmatched = sum(map(len, problem.puzzle.unmatched.values()))
    return [board for board in boards if board.perimeter >= unmatched]


def chosen_board(
    bare: Bare, tiles: int, may_be_damaged: bool, refuted: Board | None, watch: Watch
) -> Choice:
    from csp.jigsaw.search.solver import Search

    fit = _best_fit(bare, tiles, watch) if may_be_damaged else None
    if fit and not fit.in_doubt:
        return fit
    undecided: list[Board] = []
    boards = [board for board in plausible_boards(bare, tiles) if board != refuted]
    for tried, board in enumerate(boards):
        fills = None
        if tried * tiles < SHORT_SEARCH_CELLS:
            with suppress(LimitError):
                fills = Search().glance(bare(board), watch.aside("size"), SHORT_SEARCH_SLICES)
        if fills is None and not may_be_damaged:
            fills = _solver_fills(bare(board), len(boards) - tried, watch)
        if fills:
            return Choice(board)
        if fills is None:
            undecided.append(board)
    return fit or _best_fit(bare, tiles, watch)._replace(undecided=tuple(undecided))


def _solver_fills(problem: Problem, boards_left: int, watch: Watch) -> bool | None:
    from csp.jigsaw.posing import exact_solver
    from csp.options import Options

    share = watch.remaining / boards_left if watch.has_deadline else SECONDS_A_BOARD
    name = "cpsat" if problem.puzzle.kind == "jigsaw" else "search"
    try:
        return exact_solver(name, Options(), watch).exists(problem, watch.aside("size", share))
    except (OutOfTime, StuckError, LimitError):
        watch.tick()
        return None


def _best_fit(bare: Bare, tiles: int, watch: Watch) -> Choice:
    """The board on which a quick assembly matches the most seams."""
    boards = rectangles(tiles)
    squarest = bare(boards[0])
    if squarest.puzzle.kind == "pieces":  # colours fit any board about as well
        return Choice(boards[0], in_doubt=len(boards) > 1)
    with uninterrupted():
        from csp.jigsaw.best.starts import assembled_mismatches

    most = 2 * tiles - sum(map(len, squarest.puzzle.unmatched.values())) // 2
    fits: dict[Board, tuple[int, int]] = {}
    for board in boards:
        seams = len(list(board.seams()))
        if any(matched > seams for matched, _ in fits.values()):
            break
        problem = replace(bare(board), rules=())
        broken = assembled_mismatches(problem, watch.aside("size"))
        fits[board] = (seams - broken, -broken)
        # Another shape would cut this picture at least once across, which breaks more than this.
        if 2 * broken <= board.rows:
            return Choice(board)
    board = max(fits, key=fits.__getitem__)
    # Of the sides that have a partner, a right board joins nearly all, and a wrong one far fewer.
    is_convincing = fits[board][0] >= (1 if is_one_off(squarest.puzzle) else 0.9) * most
    return Choice(board if is_convincing else boards[0], in_doubt=not is_convincing)
