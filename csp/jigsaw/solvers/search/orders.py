"""In which order to fill the cells. It decides the tree's size, so the tree is sampled first.

With few colours, one short line after another is best: it closes seams soonest. With many, a square
grown from a corner is, because it meets fewer of the loosely held rim cells early.
"""

import math

import numpy as np

from csp.base.grid import Cell, Size, square_order
from csp.base.watch import Watch
from csp.jigsaw.solvers.search.plan import Plan, Planner
from csp.jigsaw.solvers.search.tree import Boards, after, matching_moves

SAMPLE = 600  # boards kept at each depth; fewer where they would list more than these moves
SAMPLED_MOVES = 20_000


def row_order(board: Size, last_rows: int = 0) -> list[Cell]:
    """Row by row, but for the last few rows, which go column by column."""
    turn = board.rows - last_rows
    return sorted(board.cells(), key=lambda c: (0, *c) if c[0] < turn else (1, c[1], c[0]))


def best_plan(planner: Planner, watch: Watch) -> tuple[Plan, float]:
    """With the size of its tree."""
    board = planner.problem.board
    orders = square_order(board), row_order(board, board.rows if board.cols > board.rows else 0)
    plans = map(planner.plan, orders)
    return min(((plan, tree_size(plan, watch)) for plan in plans), key=lambda pair: pair[1])


def tree_size(plan: Plan, watch: Watch) -> float:
    """An estimate: follow a random sample down the tree, scaling up for what is left behind."""
    random, boards = np.random.default_rng(0), Boards.empty(plan)
    nodes, weight = 0.0, 1.0
    widest = max((step.options.widest for step in plan.steps[1:]), default=0)
    sample = max(1, min(SAMPLE, SAMPLED_MOVES // (widest + 1)))
    for step in watch.each(plan.steps):
        moves = matching_moves(plan, step, boards)
        nodes += weight * moves.size
        if not moves.size or nodes == math.inf:
            break
        if moves.size > sample:
            weight *= moves.size / sample
            moves = moves[random.choice(moves.size, sample, replace=False)]
        boards = after(plan, step, boards, moves)
    return nodes
