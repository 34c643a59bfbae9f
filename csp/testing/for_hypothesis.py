"""Hypothesis strategies for cases that are like real inputs. They shrink towards small cases."""

from __future__ import annotations

from types import ModuleType
from typing import TYPE_CHECKING

from csp.base.grid import POSES, filled
from csp.base.limits import check_range
from csp.base.signals import uninterrupted
from csp.fold.letters import GLYPHS
from csp.generate import Case, fold
from csp.generate.jigsaws import REAL_SIDE
from csp.generate.lifelike import lifelike

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

LEAST_SIDE = 3  # tiles across; a smaller board has no room for a monster


def jigsaws(max_side: int = 5) -> SearchStrategy[Case]:
    """Give a strategy of square jigsaws, up to `max_side` tiles wide."""
    st = _hypothesis_strategies()
    check_range("max_side", max_side, LEAST_SIDE, REAL_SIDE)
    cases: SearchStrategy[Case] = st.builds(
        lifelike,
        side=st.integers(LEAST_SIDE, max_side),
        monsters=st.integers(1, 2),
        seed=st.integers(0, 2**32),
        pose=st.sampled_from(POSES),
    )
    return cases


def sheets(max_letters: int = 8, max_folds: int = 12) -> SearchStrategy[Case]:
    """Give a strategy of sheets, with up to `max_letters` letters and `max_folds` folds."""
    st = _hypothesis_strategies()
    letter = st.sampled_from(sorted(GLYPHS, key=_dots_in))  # shrinks towards fewer dots
    letters = st.lists(letter, min_size=1, max_size=max_letters)
    folds = st.integers(1, max_folds)
    more_dots = st.integers(0, 800)  # beyond the dots that the letters need
    seed = st.integers(0, 2**32)
    cases: SearchStrategy[Case] = st.builds(_sheet, letters, folds, more_dots, seed)
    return cases


def _sheet(letters: list[str], folds: int, more_dots: int, seed: int) -> Case:
    least = sum(_dots_in(letter) for letter in letters)
    most = least * 2**folds  # undoing a fold at most doubles the dots
    return fold("".join(letters), folds=folds, dots=min(least + more_dots, most), seed=seed)


def _dots_in(letter: str) -> int:
    return len(filled(GLYPHS[letter]))


def _hypothesis_strategies() -> ModuleType:
    """Hypothesis is optional, so it is imported only when a strategy is asked for."""
    try:
        with uninterrupted():
            from hypothesis import strategies
    except ModuleNotFoundError:
        raise ImportError("these strategies need Hypothesis: pip install hypothesis") from None
    return strategies
