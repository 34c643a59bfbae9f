"""Shrink a failure of `csp test`: find a small input on which the program fails the same way.

"The same way" means with the same slip (a known mistake; see `csp.marking.slips`), or with the
monsters miscounted in the same direction. A slip is *standing* if it gives the wrong answer, and no
fair case rules it out. `outcome.wrong` maps each wrong part, 1 or 2, to what the program printed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from csp.base.delta_debugging import shrinking
from csp.base.grid import POSES, filled
from csp.base.scenes import Dot
from csp.base.watch import Watch
from csp.fold.direct import fold_once
from csp.fold.sheet import Sheet
from csp.generate import Case, fold
from csp.generate.catalogue import with_dots
from csp.generate.lifelike import lifelike
from csp.marking.slips import count_slips
from csp.testing.trials import Outcome, Trial, standing_slips

_SMALL_WIDTHS = (3, 6)  # in tiles; the smallest boards that fit one monster, and two side by side
_SMALL_SHEETS = 4  # how many small sheets are tried


def smallest_failure(
    trial: Trial, failures: Sequence[Outcome], outcomes: Sequence[Outcome]
) -> Outcome:
    """Shrink the first failure that a slip or a miscount explains, preferring fair cases.

    `outcomes` are those of all the cases, passed or failed. If nothing is explained, or no smaller
    input is found in time, one of the original failures is returned.
    """
    fair = [failure for failure in failures if failure.case.fair]
    candidates = fair or failures
    for failure in candidates:
        slips = _all_standing_slips(failure, outcomes)
        if slips or _miscount(failure):
            return _shrunk(trial, failure, slips)
    return candidates[0]


def _all_standing_slips(failure: Outcome, outcomes: Sequence[Outcome]) -> set[str]:
    return {slip for part in failure.wrong for slip in standing_slips(failure, part, outcomes)}


def _miscount(outcome: Outcome) -> int:
    """Give how many monsters part 2 seems to have missed; negative if it counted too many."""
    if outcome.crash or 2 not in outcome.wrong:
        return 0
    return outcome.marker.monsters_missed(part=2, answer=outcome.wrong[2])


def _shrunk(trial: Trial, failure: Outcome, slips: set[str]) -> Outcome:
    def is_alike(other: Outcome) -> bool:
        if slips:
            return any(slips.intersection(other.slips(part)) for part in other.wrong)
        return _miscount(other) * _miscount(failure) > 0  # both too high, or both too low

    watch = Watch(trial.program.seconds)  # all the tries share the time limit of one run
    for case in _small_cases(failure, slips):
        if watch.remaining < 0:
            break
        if len(case.text) < len(failure.text):
            outcome = trial.outcome(case)
            if is_alike(outcome):
                return outcome
    return failure


def _small_cases(failure: Outcome, slips: set[str]) -> Iterator[Case]:
    """Cases that may show one of these slips, the smallest first."""
    case = failure.case
    if not isinstance(case.puzzle, Sheet):
        for width in _SMALL_WIDTHS:
            for pose in POSES:
                yield lifelike(width, monsters=width, seed=0, pose=pose)
        return
    if 1 in failure.wrong:
        yield with_dots(case, _fewest_dots(case.puzzle, slips), case.puzzle.folds)
    dots_in_letters = len(filled(failure.marker.result.picture or ()))
    for seed in range(_SMALL_SHEETS):
        dots = dots_in_letters + seed  # the fewest that spell the word, and one more each time
        yield fold(str(case.part2), folds=len(case.puzzle.folds), dots=dots, seed=seed)


def _fewest_dots(sheet: Sheet, slips: set[str]) -> Sequence[Dot]:
    """By delta debugging, a minimal set of dots on which one of the slips still spoils part 1."""

    def hides_the_slips(dots: tuple[Dot, ...]) -> bool:
        if not dots:
            return True
        right = len(fold_once(dots, sheet.folds[0]))
        counts = [count for count, slip in count_slips(replace(sheet, dots=dots)) if slip in slips]
        return all(count == right for count in counts)

    ever_smaller = [sheet.dots, *shrinking(tuple(sheet.dots), hides_the_slips)]
    return ever_smaller[-1]
