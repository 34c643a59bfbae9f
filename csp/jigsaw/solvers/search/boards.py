"""A batch of partial boards, and the one step that grows them all by a cell."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from csp.jigsaw.solvers.search.plan import Array, Index, Plan, Step


class Boards(NamedTuple):
    used: Array  # [board, word]
    open: Array  # [board, slot]

    @classmethod
    def empty(cls, plan: Plan) -> "Boards":
        # NumPy copies rows of 8, 16 or 32 bytes much faster than other sizes.
        slots = 1 << max(plan.slots - 1, 0).bit_length()
        used = np.zeros((1, plan.word.max() + 1), np.uint64)
        return cls(used, np.zeros((1, slots), plan.labels.dtype))

    @property
    def size(self) -> int:
        return len(self.used)


@dataclass(slots=True)
class Moves:
    """Ways to go on: lay `look[k]` on board `board[k]`."""

    board: Array
    look: Array
    weighed: int = 0  # how many were listed to find these

    def __getitem__(self, which: Array | slice) -> "Moves":
        return Moves(self.board[which], self.look[which])

    @property
    def size(self) -> int:
        return len(self.look)


def matching_moves(plan: Plan, step: Step, boards: Boards) -> Moves:
    """Every unused look that matches all the closed seams of a step's cell."""
    keys = np.zeros(boards.size, np.intp)
    for _, slot in step.keyed:
        keys *= plan.label_count
        keys += boards.open[:, slot]
    options = listed(step.options, keys)
    moves = unused(plan, boards, options)
    for side, slot in step.checked:
        wanted, shown = boards.open[moves.board, slot], plan.labels[side, moves.look]
        if plan.meeting is None:
            moves = moves[wanted == shown]
        else:
            moves = moves[plan.meeting.holds(wanted.astype(np.intp) * plan.label_count + shown)]
    return Moves(moves.board, moves.look, options.size)


def listed(index: Index, keys: Array) -> Moves:
    """Each board paired with every look filed under its key."""
    counts = index.sizes.take(keys)
    board = np.repeat(np.arange(len(keys)), counts)
    skip = index.starts.take(keys) - counts.cumsum() + counts
    return Moves(board, index.looks.take(skip.take(board) + np.arange(len(board))))


def unused(plan: Plan, boards: Boards, moves: Moves) -> Moves:
    words = boards.used.shape[1]
    at = moves.board if words == 1 else moves.board * words + plan.word.take(moves.look)
    used = boards.used.take(at)
    is_free = used & plan.bit.take(moves.look) == 0
    if plan.before is not None:
        is_free &= ~used & plan.before.take(moves.look) == 0
    return moves[is_free.nonzero()[0]]


def after(plan: Plan, step: Step, boards: Boards, moves: Moves) -> Boards:
    """One new board for each move."""
    used, open = (rows.take(moves.board, axis=0) for rows in boards)
    words = used.shape[1]
    at = slice(None) if words == 1 else np.arange(0, used.size, words) + plan.word.take(moves.look)
    used.reshape(-1)[at] |= plan.bit.take(moves.look)
    for side, slot in step.opened:
        open[:, slot] = plan.labels[side].take(moves.look)
    return Boards(used, open)
