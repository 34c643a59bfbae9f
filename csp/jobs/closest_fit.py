"""Find the *closest fit* of damaged tiles: the board on which the most seams match."""

from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from csp.base.errors import LimitError
from csp.base.grid import Layout, Size, by_cell
from csp.base.watch import Watch
from csp.jigsaw.census import lone_sides
from csp.jigsaw.problem import Problem
from csp.jigsaw.side_questions import Undecided, answers_to
from csp.jigsaw.tiles import Jigsaw, Tile
from csp.jigsaw.verifier import broken_seams
from csp.jobs import budgets
from csp.jobs.dispatch import side_solver
from csp.jobs.miscopy import wrong_number_of_tiles
from csp.jobs.request import Request
from csp.jobs.strategy import is_beyond_cpsat

CONVINCING = 0.9  # the right board matches at least this share of the seams that could match
# With this few tiles, a little damage can mislead the heuristic `assemble`, and CP-SAT is quick.
MOST_TILES_FOR_CPSAT = 64
# In partial layouts. The first beam finds the best layout of a damaged 6x6 of 6-pixel tiles.
BEAM, WIDE_BEAM = 2_000, 16_000
NEARLY = 0.93  # the wide beam matches up to a fourteenth more seams, on an 8x8 of such tiles


class Fitting(NamedTuple):
    """The board that fits best."""

    board: Size
    layout: Layout | None  # the best layout found on that board, if any was sought
    matched: int  # how many seams match in that layout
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


def best_fit(request: Request, boards: list[Size], watch: Watch) -> Fitting:
    """Assemble the tiles on each board, and choose the one with the most matching seams.

    The boards are squarest first, and so have ever fewer seams. Seams count here only if they
    match exactly, and the user's rules play no part.
    """
    puzzle = request.puzzle
    problems = [Problem(puzzle, board, match_seams=not request.options.best) for board in boards]
    # Colours fit any board about as well, and so do sides that mostly match by chance.
    if not puzzle.has_pixels or is_beyond_cpsat(Problem(puzzle, boards[0])):
        return Fitting(boards[0], None, 0, in_doubt=len(boards) > 1)

    best = _assembled(problems[0], watch)
    for problem in problems[1:]:
        has_too_few_seams_to_win = len(problem.seams) < best.matched
        if _is_plainly_right(best) or has_too_few_seams_to_win:
            break
        best = max(best, _assembled(problem, watch), key=_Trial.rank)
    if _is_plainly_right(best):
        return Fitting(best.board, best.layout, best.matched, in_doubt=False)
    if wrong_number_of_tiles(puzzle):
        return Fitting(best.board, best.layout, best.matched, in_doubt=True)

    may_have_a_rival = False
    is_worth_cpsat = len(puzzle.tiles) <= MOST_TILES_FOR_CPSAT and len(boards) > 1
    if request.options.best and is_worth_cpsat:
        best, may_have_a_rival = _best_by_cpsat(problems, best, watch)
    sides_with_a_partner = 4 * len(puzzle.tiles) - lone_sides(puzzle, request.fit)
    matchable_seams = sides_with_a_partner // 2
    fits_poorly = best.matched < CONVINCING * matchable_seams
    return Fitting(best.board, best.layout, best.matched, in_doubt=fits_poorly or may_have_a_rival)


def _best_by_cpsat(problems: list[Problem], start: _Trial, watch: Watch) -> tuple[_Trial, bool]:
    """The best trial once CP-SAT has had each board, and whether another board may be as good."""
    trials = [start]

    def more_trials(own_watch: Watch) -> Generator[_Trial]:
        for problem in problems:
            if len(problem.seams) >= max(trial.matched for trial in trials):
                for answer in side_solver().most_exact_seams(problem, own_watch):
                    yield _scored(problem, answer.layout)

    is_cut_short = False
    for trial in answers_to(more_trials, budgets.CLOSEST_FIT, watch):
        if isinstance(trial, Undecided):
            is_cut_short = True
        else:
            trials.append(trial)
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
    """The graph's blocks lead the way where chance matches are few, and a beam does elsewhere."""
    with watch.importing():  # loads networkx and NumPy
        from csp.extras.best.assembly import assemble, blocks_of
    own_watch = watch.for_part("size")
    layout, _ = assemble(problem, blocks_of(problem, own_watch), own_watch)
    trial = _scored(problem, layout)
    may_do_better = problem.fit.most_seams(problem.puzzle) > trial.matched
    if not may_do_better or _is_plainly_right(trial):
        return trial
    by_beam = _by_beam(problem, BEAM, watch)
    return max(trial, _scored(problem, by_beam or layout), key=_Trial.rank)


def seams_matched(puzzle: Jigsaw, board: Size, to_beat: int, watch: Watch) -> int:
    """How many seams we can match on a board that may have more cells than there are tiles."""
    width, greatest_id = puzzle.tile_width, puzzle.id_range[1]
    blank_ids = range(greatest_id + 1, greatest_id + 1 + board.area - len(puzzle.tiles))
    blanks = [Tile(id, ["." * width] * width) for id in blank_ids]
    problem = Problem(Jigsaw((*puzzle.tiles, *blanks)), board, match_seams=False)
    matched = 0
    for beam in (BEAM, WIDE_BEAM):
        if layout := _by_beam(problem, beam, watch):
            empty = frozenset(
                cell for cell, laid in by_cell(layout).items() if laid.tile in blank_ids
            )
            seams = [seam for seam in problem.seams if empty.isdisjoint([seam.first, seam.second])]
            matched = len(seams) - len(broken_seams(problem, layout, empty))
        is_a_row = to_beat < len(puzzle.tiles)  # which the first beam beats if any does
        if is_a_row or not NEARLY * to_beat <= matched <= to_beat:
            break
    return matched


def _by_beam(problem: Problem, width: int, watch: Watch) -> Layout | None:
    with watch.importing():  # loads NumPy
        from csp.extras.best.beam import beam_search
        from csp.search.plan import Planner
    own_watch = watch.for_part("size")
    with suppress(LimitError):
        return beam_search(
            Planner(replace(problem, match_seams=False), own_watch), width, 0, own_watch
        )
    return None


def _scored(problem: Problem, layout: Layout) -> _Trial:
    broken = broken_seams(problem, layout)
    pixels = sum(len(seam.pixels) for seam in broken)
    return _Trial(problem.board, layout, len(problem.seams) - len(broken), len(broken), pixels)
