"""Find the board on which damaged tiles match the most seams, for `boards.py`."""

from typing import NamedTuple

from csp.base.grid import Layout, Size, rectangles
from csp.base.watch import Watch
from csp.jigsaw.census import lone_sides, wrong_number_of_tiles
from csp.jigsaw.jobs.dispatch import Dispatcher
from csp.jigsaw.jobs.prepare import Request
from csp.jigsaw.problem import Problem
from csp.jigsaw.verifier import broken_seams
from csp.options import Options

CONVINCING = 0.9  # the right board matches at least this share of the seams that could match
# With this few tiles, a little damage can mislead the heuristic `assemble`, and CP-SAT is quick.
MOST_TILES_FOR_CPSAT = 64


class Fitting(NamedTuple):
    """The board that fits best."""

    board: Size
    layout: Layout | None  # the best layout found on that board; None for pieces
    in_doubt: bool  # whether even this board fits so poorly that it may be the wrong one


class _Trial(NamedTuple):
    """A layout on some board, and how well it fits."""

    board: Size
    layout: Layout
    matched: int  # how many seams match
    broken: int  # how many seams do not
    differing_pixels: int  # along the broken seams

    def rank(self) -> tuple[int, int]:
        return self.matched, -self.differing_pixels


def best_fit(request: Request, watch: Watch) -> Fitting:
    """Assemble the tiles on each rectangle, and choose the one with the most matching seams.

    Seams count here only if they match exactly, and the user's rules play no part.
    """
    puzzle = request.puzzle
    boards = rectangles(len(puzzle.tiles))  # squarest first, and so with ever fewer seams
    if puzzle.kind == "pieces":  # colours fit any board about as well
        return Fitting(boards[0], None, in_doubt=len(boards) > 1)

    problems = [Problem(puzzle, board) for board in boards]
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

    sides_with_a_partner = 4 * len(puzzle.tiles) - lone_sides(puzzle, request.fit)
    matchable_seams = sides_with_a_partner // 2
    is_worth_cpsat = len(puzzle.tiles) <= MOST_TILES_FOR_CPSAT and len(boards) > 1
    if request.options.best and is_worth_cpsat:
        for problem in problems:
            if len(problem.seams) >= best.matched:
                side_watch = watch.for_side_job("size")
                for answer in Dispatcher(Options()).most_exact_seams(problem, side_watch):
                    best = max(best, _scored(problem, answer.layout), key=_Trial.rank)
    in_doubt = best.matched < CONVINCING * matchable_seams
    return Fitting(best.board, best.layout, in_doubt)


def _is_plainly_right(tried: _Trial) -> bool:
    """Whether so few seams are broken that no other board is worth trying.

    A board of another shape would cut right across this picture. The shortest such cut breaks a
    seam in each row, which is at least twice as many as are allowed here.
    """
    return 2 * tried.broken <= tried.board.rows


def _assembled(problem: Problem, watch: Watch) -> _Trial:
    with watch.importing():  # loads networkx and NumPy
        from csp.jigsaw.solvers.best.assembly import assemble, blocks_of
    side_watch = watch.for_side_job("size")
    layout, _ = assemble(problem, blocks_of(problem, side_watch), side_watch)
    return _scored(problem, layout)


def _scored(problem: Problem, layout: Layout) -> _Trial:
    broken = broken_seams(problem, layout)
    pixels = sum(len(seam.pixels) for seam in broken)
    return _Trial(problem.board, layout, len(problem.seams) - len(broken), len(broken), pixels)
