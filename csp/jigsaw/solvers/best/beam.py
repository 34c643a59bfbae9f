"""A start where many sides are alike: keep the best few thousand partial boards at every cell.

Boards are ranked by their mismatches, less a reward for using colours up. The fewer colours the
remaining pieces have among them, the likelier any two of their sides are to agree.
"""

import numpy as np

from csp.base.grid import SIDES, Layout, square_order
from csp.base.watch import Watch
from csp.jigsaw.solvers.search.orders import row_order
from csp.jigsaw.solvers.search.plan import Array, Plan, Planner, Step
from csp.jigsaw.solvers.search.tree import Boards, Moves, after, listed, matching_moves, unused

REWARD = 0.15  # mismatches, for each unit of log-odds; it fades to nothing as the board fills
LOOSE_SHARE = 6  # one board in so many may take a mismatch at each step
MOST_MOVES = 1_000_000  # weighed in one step
MOST_ENTRIES = 20_000_000  # in the boards' stocks of colours, or in their trails


def beam_search(planner: Planner, width: int, seed: int, watch: Watch) -> Layout | None:
    """A layout under the rules on single cells, or None if every board met a dead end."""
    random, board = np.random.default_rng(seed), planner.problem.board
    if planner.problem.puzzle.kind == "pieces":
        # The last rows go column by column, so that their seams are closed while choice remains.
        plan = planner.plan(row_order(board, min(board.rows, int(random.integers(3, 6)))))
        colours = np.zeros_like(plan.labels) if planner.problem.fit.halves else plan.labels
    else:  # a tile's labels change with its pose, so there is no stock of them to use up
        plan = planner.plan(square_order(board))
        colours = np.zeros_like(plan.labels)
    _, one_look_a_tile = np.unique(planner.tiles, return_index=True)
    stock = np.bincount(colours[:, one_look_a_tile].ravel()).astype(np.int32)[None]
    widest = max((step.options.widest for step in plan.steps[1:]), default=1) or 1
    width = max(1, min(width, MOST_MOVES // widest, MOST_ENTRIES // max(stock.size, board.area)))

    boards, trail = Boards.empty(plan), []
    mismatches, rarity = np.zeros(1, np.int32), np.zeros(1, np.float32)
    for depth, step in enumerate(watch.each(plan.steps)):
        moves = _moves(planner, plan, step, boards, width)
        if not moves.size:
            return None
        mismatches, rarity = mismatches[moves.board], rarity[moves.board]
        for side, slot in step.keyed + step.checked:
            mismatches += plan.labels[side, moves.look] != boards.open[moves.board, slot]
        for side in SIDES:
            rarity += np.log(stock[moves.board, colours[side, moves.look]], dtype=np.float32)
        reward = REWARD * (1 - (depth + 1) / len(plan.steps))
        kept = _lowest(mismatches + reward * rarity + 1e-3 * random.random(moves.size), width)

        moves, mismatches, rarity = moves[kept], mismatches[kept], rarity[kept] - rarity[kept[0]]
        boards, stock = after(plan, step, boards, moves), stock[moves.board]
        for side in SIDES:
            stock[np.arange(moves.size), colours[side, moves.look]] -= 1
        trail.append(moves)

    path, row = [], 0
    for moves in reversed(trail):
        path.append(int(moves.look[row]))
        row = moves.board[row]
    return planner.layout(plan, path[::-1])


def _moves(planner: Planner, plan: Plan, step: Step, boards: Boards, width: int) -> Moves:
    """All moves that match; and for the best boards, those that match one seam, or none."""
    zone, found = planner.problem.zone(step.cell), [matching_moves(plan, step, boards)]
    closed = step.keyed + step.checked
    for side, slot in closed if len(closed) > 1 else ():
        index = planner.index(zone, (side,))
        best = min(width // LOOSE_SHARE, MOST_MOVES // max(index.widest, 1)) + 1
        moves = unused(plan, boards, listed(index, boards.open[:best, slot].astype(np.intp)))
        misses = [plan.labels[s, moves.look] != boards.open[moves.board, k] for s, k in closed]
        found.append(moves[np.any(misses, axis=0)])
    if closed and sum(moves.size for moves in found) <= width // LOOSE_SHARE:
        keys = np.zeros(min(boards.size, 10), np.intp)
        found.append(unused(plan, boards, listed(planner.index(zone, ()), keys)))
    return Moves(np.concatenate([m.board for m in found]), np.concatenate([m.look for m in found]))


def _lowest(values: Array, count: int) -> Array:
    """The places of the lowest values, in order."""
    places = (
        np.argpartition(values, count)[:count] if len(values) > count else np.arange(len(values))
    )
    return places[np.argsort(values[places])]
