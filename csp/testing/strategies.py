"""Hypothesis strategies of fair cases. They shrink to small ones."""

from __future__ import annotations

from types import ModuleType
from typing import TYPE_CHECKING

from csp import generate
from csp.base.checks import check_range
from csp.fold.letters import GLYPHS

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

LEAST_SIDE = 3  # a smaller sea has no room for a monster
MOST_SIDE = 12  # past it, tiles must be wider than real ones


def jigsaws(max_side: int = 5) -> SearchStrategy[generate.Case]:
    """Give a strategy of square jigsaws, up to `max_side` tiles wide."""
    st = _strategies()
    sides = st.integers(LEAST_SIDE, check_range("max_side", max_side, LEAST_SIDE, MOST_SIDE))
    cases: SearchStrategy[generate.Case] = st.builds(
        generate.jigsaw, sides, monsters=st.integers(1, 2), seed=st.integers(0, 2**32)
    )
    return cases


def sheets(max_letters: int = 8, max_folds: int = 12) -> SearchStrategy[generate.Case]:
    """Give a strategy of sheets, with up to `max_letters` letters and `max_folds` folds."""
    st = _strategies()
    words = st.text(sorted(GLYPHS), min_size=1, max_size=max_letters)
    cases: SearchStrategy[generate.Case] = st.builds(
        generate.fold, words, folds=st.integers(1, max_folds), seed=st.integers(0, 2**32)
    )
    return cases


def _strategies() -> ModuleType:
    try:
        from hypothesis import strategies
    except ModuleNotFoundError:
        raise ImportError("these strategies need Hypothesis: pip install hypothesis") from None
    return strategies
