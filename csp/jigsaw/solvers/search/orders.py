"""In which order to fill the cells. It decides the tree's size, so the tree is sampled first.

With few colours, short line by short line is best: it closes seams soonest. With many, a square grown from a
corner is, because it meets fewer of the loosely held rim cells early.
"""

import math
from collections.abc import Iterator

import numpy as np

from csp.base.grid import Cell, Size, square_order
from csp.base.watch import Watch
from csp.jigsaw.solvers.search.boards import Boards, after, matching_moves
from csp.jigsaw.solvers.search.plan import Plan, Planner

SAMPLE = 600  # boards kept at each depth; fewer where they would list more than these moves
SAMPLED_MOVES = 20_000


def row_order(board: Size, last_rows: int = 0) -> list[Cell]:
    """Row by row, but for the last few rows, which go column by column."""
    turn = board.rows - last_rows
    return sorted(board.cells(), key=lambda c: (0, *c) if c[0] < turn else (1, c[1], c[0]))


def orders(board: Size) -> Iterator[list[Cell]]:
    yield square_order(board)
    yield row_order(board, last_rows=board.rows if board.cols > board.rows else 0)


def best_plan(planner: Planner, watch: Watch) -> Plan:
    plans = (planner.plan(order) for order in orders(planner.problem.board))
    return min(plans, key=lambda plan: tree_size(plan, watch))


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
