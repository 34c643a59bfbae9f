"""How bad a layout is, and how good any layout could be."""

from collections.abc import Sequence
from typing import NamedTuple

from csp.base.grid import OPPOSITE, Cell, Layout, Seam
from csp.jigsaw.prune.blocks import Block
from csp.jigsaw.puzzle.census import matching_pairs
from csp.jigsaw.puzzle.problem import Problem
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


def lower_bound(problem: Problem, blocks: Sequence[Block] | None) -> int:
    """The mismatches that no layout can avoid, by the stronger of two counting arguments."""
    if problem.fit.tolerance:
        return 0
    bound = len(problem.seams) - matching_pairs(problem.puzzle)
    if blocks is not None and min(problem.board) > 1:
        # Each 2x2 of the board is a closed block or has a mismatch, which spoils at most two.
        closed = len({frozenset(look.tile for look in block.looks) for block in blocks})
        spoilt = (problem.board.rows - 1) * (problem.board.cols - 1) - closed
        bound = max(bound, (spoilt + 1) // 2)
    return max(bound, 0)
