"""Depth-first search that grows a whole batch of partial boards by a cell at each step.

The stack is all the state there is, so a search can stop after any slice of effort and go on.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from csp.jigsaw.solvers.search.plan import Array, Index, Plan, Step

BATCH = 32_768  # boards: enough to hide NumPy's overhead, few enough to stay in the cache
STACK_BYTES = 256 * 2**20
BATCH_EFFORT = 600  # what a batch costs however small it is, in nodes
SLICE_EFFORT = 200_000  # between looks at the watch
_PATHS_AT_ONCE = 64
_MOVE_BYTES = 16
Path = list[int]  # the look chosen at each step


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
