"""Depth-first search, a batch at a time.

The stack is all the state there is, so a search can stop after any slice of effort and go on.
"""

from typing import NamedTuple

import numpy as np

from csp.jigsaw.solvers.search.boards import Boards, Moves, after, matching_moves
from csp.jigsaw.solvers.search.plan import Plan

BATCH = 32_768  # boards: enough to hide NumPy's overhead, few enough to stay in the cache
STACK_BYTES = 256 * 2**20
BATCH_EFFORT = 600  # what a batch costs however small it is, in nodes
SLICE_EFFORT = 200_000  # between looks at the watch
_PATHS_AT_ONCE = 64
_MOVE_BYTES = 16

Path = list[int]  # the look chosen at each step


class Frame(NamedTuple):
    """The moves at one depth. `start:stop` are being explored; those after are still to come."""

    boards: Boards
    moves: Moves
    start: int = 0
    stop: int = 0

    @property
    def pending(self) -> int:
        return self.moves.size - self.stop


Stack = list[Frame]


class Progress(NamedTuple):
    paths: list[Path]
    stack: Stack  # empty when the tree is exhausted
    nodes: int


def root(plan: Plan) -> Stack:
    boards = Boards.empty(plan)
    return [Frame(boards, matching_moves(plan, plan.steps[0], boards))]


def explore(plan: Plan, stack: Stack, enough: int, batch: int | None = None) -> Progress:
    """Go on for one slice of effort, or until `enough` layouts are found."""
    stack, paths, nodes, effort = list(stack), list[Path](), 0, SLICE_EFFORT
    row_bytes = sum(rows[0].nbytes for rows in stack[0].boards)
    room = STACK_BYTES // len(plan.steps)
    while stack and effort > 0 and len(paths) < enough:
        frame, depth = stack[-1], len(stack)
        if not frame.pending:
            stack.pop()
            continue
        is_last = depth == len(plan.steps)
        fit = _PATHS_AT_ONCE
        if not is_last:
            fit = room // (row_bytes + _MOVE_BYTES * plan.steps[depth].options.widest)
        start, stop = frame.stop, frame.stop + min(frame.pending, batch or BATCH, max(fit, 1))
        stack[-1] = Frame(frame.boards, frame.moves, start, stop)
        if is_last:
            paths += _paths(stack)
        else:
            boards = after(plan, plan.steps[depth - 1], frame.boards, frame.moves[start:stop])
            stack.append(Frame(boards, matching_moves(plan, plan.steps[depth], boards)))
        nodes += stop - start
        # As timed: copying 128 bytes of a board costs about one node, and so do 2 listed moves.
        listing = 0 if is_last else stack[-1].moves.weighed // 2
        effort -= BATCH_EFFORT + (stop - start) * (1 + row_bytes // 128) + listing
    return Progress(paths, stack if any(frame.pending for frame in stack) else [], nodes)


def _paths(stack: Stack) -> list[Path]:
    """Trace the last frame's current moves back to the root."""
    rows, looks = np.arange(stack[-1].stop - stack[-1].start), []
    for frame in reversed(stack):
        moves = frame.moves[frame.start + rows]
        looks.append(moves.look)
        rows = moves.board
    paths: list[Path] = np.array(looks[::-1]).T.tolist()
    return paths
