"""Choose the order in which the search fills the cells, by estimating each order's tree size.

With few colours it is best to fill one short line after another, which closes seams soonest. With
many colours it is best to grow a square from a corner, which postpones the weakly constrained cells
on the rim.
"""

import math
from typing import NamedTuple

import numpy as np

from csp.base.grid import Cell, Size, square_order
from csp.base.watch import Watch
from csp.search.moves import States, after, matching_moves
from csp.search.plan import Plan, Planner

# `estimate` samples `SAMPLED_STATES` states at each depth, or fewer states if they could generate
# more than `SAMPLED_MOVES` moves.
SAMPLED_STATES = 600
SAMPLED_MOVES = 20_000


class TreeSize(NamedTuple):
    nodes: float
    leaves: float  # the paths that reach the plan's last step


def row_order(board: Size, last_rows: int = 0) -> list[Cell]:
    """Row by row, except that the last rows go column by column. A 3x3 with `last_rows=2`:

    0 1 2
    3 5 7
    4 6 8
    """
    split = board.rows - last_rows
    by_rows = [(row, col) for row in range(split) for col in range(board.cols)]
    by_columns = [(row, col) for col in range(board.cols) for row in range(split, board.rows)]
    return by_rows + by_columns


def _short_line_order(board: Size) -> list[Cell]:
    """Column by column on a wide board, and otherwise row by row."""
    if board.cols > board.rows:
        return row_order(board, last_rows=board.rows)
    return row_order(board)


def best_plan(planner: Planner, watch: Watch) -> tuple[Plan, float]:
    """Of the square order and the line order, the plan with the smaller tree, and that size."""
    board = planner.problem.board
    by_square = planner.plan(square_order(board))
    square_size = estimate(by_square, watch).nodes
    by_lines = planner.plan(_short_line_order(board))
    lines_size = estimate(by_lines, watch).nodes
    if lines_size < square_size:
        return by_lines, lines_size
    return by_square, square_size


def estimate(plan: Plan, watch: Watch) -> TreeSize:
    """Estimate the size of a plan's tree by Knuth's estimator, with many paths instead of one.

    Only a random sample of the moves is followed at each depth. If 600 moves of 1,800 are followed,
    each node below them stands for three times as many nodes as before.
    """
    random = np.random.default_rng(0)
    most_moves_per_state = plan.widest  # may be 0, hence the + 1
    sample_size = max(1, min(SAMPLED_STATES, SAMPLED_MOVES // (most_moves_per_state + 1)))
    states = States.start(plan)
    nodes = 0.0
    weight = 1.0  # how many nodes each sampled node stands for
    for step in watch.ticking(plan.steps):
        moves = matching_moves(plan, step, states)
        nodes += weight * moves.size
        if moves.size == 0 or nodes == math.inf:
            return TreeSize(nodes, leaves=weight * moves.size)
        if moves.size > sample_size:
            weight *= moves.size / sample_size
            moves = moves[random.choice(moves.size, sample_size, replace=False)]
        states = after(plan, step, states, moves)
    return TreeSize(nodes, leaves=weight * states.size)
