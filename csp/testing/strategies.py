"""Hypothesis strategies of fair cases. They shrink to small ones."""

from __future__ import annotations

from types import ModuleType
from typing import TYPE_CHECKING

from csp import generate
from csp.base.grid import POSES, filled
from csp.base.limits import check_range
from csp.fold.letters import GLYPHS
from csp.generate.catalogue import REAL_SIDE, lifelike

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

LEAST_SIDE = 3  # a smaller sea has no room for a monster


def jigsaws(max_side: int = 5) -> SearchStrategy[generate.Case]:
    """Give a strategy of square jigsaws, up to `max_side` tiles wide."""
    st = _strategies()
    sides = st.integers(LEAST_SIDE, check_range("max_side", max_side, LEAST_SIDE, REAL_SIDE))
    cases: SearchStrategy[generate.Case] = st.builds(
        lifelike, sides, st.integers(1, 2), st.integers(0, 2**32), st.sampled_from(POSES)
    )
    return cases


def sheets(max_letters: int = 8, max_folds: int = 12) -> SearchStrategy[generate.Case]:
    """Give a strategy of sheets, with up to `max_letters` letters and `max_folds` folds."""
    st, sizes = _strategies(), {letter: len(filled(glyph)) for letter, glyph in GLYPHS.items()}

    def sheet(letters: list[str], folds: int, more_dots: int, seed: int) -> generate.Case:
        least = sum(sizes[letter] for letter in letters)
        dots = min(least + more_dots, least << folds)
        return generate.fold("".join(letters), folds=folds, dots=dots, seed=seed)

    letters = st.sampled_from(sorted(sizes, key=sizes.__getitem__))
    words, folds = st.lists(letters, min_size=1, max_size=max_letters), st.integers(1, max_folds)
    cases: SearchStrategy[generate.Case] = st.builds(
        sheet, words, folds, st.integers(0, 800), st.integers(0, 2**32)
    )
    return cases


def _strategies() -> ModuleType:
    try:
        from hypothesis import strategies
    except ModuleNotFoundError:
        raise ImportError("these strategies need Hypothesis: pip install hypothesis") from None
    return strategies
