"""How bad a layout is, and how good any layout could be."""

from typing import NamedTuple

from csp.base.grid import OPPOSITE, Cell, Layout, Seam
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.tiles import Look

Arrangement = dict[Cell, Look]


class Score(NamedTuple):
    """Lower is better, and seams come first."""

    mismatches: int
    pixels: int  # that differ along the mismatched seams


def as_layout(problem: Problem, laid: Arrangement) -> Layout:
    return problem.board.in_rows(laid[cell].placement for cell in problem.board.cells())


def mismatched(problem: Problem, laid: Arrangement) -> dict[Seam, int]:
    pixels = (
        problem.fit.misfit(laid[first].sides[side], laid[second].sides[OPPOSITE[side]])
        for first, side, second in problem.seams
    )
    return {seam: count for seam, count in zip(problem.seams, pixels, strict=True) if count}


def mismatched_cells(problem: Problem, laid: Arrangement) -> set[Cell]:
    """The cells on either side of a mismatched seam."""
    return {cell for seam in mismatched(problem, laid) for cell, _ in seam.ends}


def score(problem: Problem, laid: Arrangement) -> Score:
    seams = mismatched(problem, laid)
    return Score(len(seams), sum(seams.values()))


def lower_bound(problem: Problem) -> int:
    """The mismatches that no layout can avoid."""
    if problem.fit.tolerance:
        return 0
    return max(0, len(problem.seams) - problem.fit.most_seams(problem.puzzle))
