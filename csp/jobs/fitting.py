"""Find the board on which damaged tiles match the most seams, for `boards.py`."""

from typing import NamedTuple

from csp.base.grid import Layout, Size, rectangles
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.census import lone_sides
from csp.jigsaw.problem import Problem
from csp.jigsaw.verifier import broken_seams
from csp.jobs.dispatch import Dispatcher
from csp.jobs.miscopy import wrong_number_of_tiles
from csp.jobs.request import Request
from csp.options import Options

CONVINCING = 0.9  # the right board matches at least this share of the seams that could match
# With this few tiles, a little damage can mislead the heuristic `assemble`, and CP-SAT is quick.
MOST_TILES_FOR_CPSAT = 64
CPSAT_SHARE = 0.5  # of the remaining time; the other half is kept for solving on the chosen board


class Fitting(NamedTuple):
    """The board that fits best."""

    board: Size
    layout: Layout | None  # the best layout found on that board; None for pieces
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
                for answer in Dispatcher(Options()).most_exact_seams(problem, side_watch):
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
