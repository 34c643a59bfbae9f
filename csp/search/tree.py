"""Depth-first backtracking that takes a whole batch of states one cell deeper at a time.

The stack is the search's only memory, so the search can stop after any slice and resume later.
Effort is counted in nodes of the tree and not in seconds, so that the same input always gives the
same slices.
"""

from typing import NamedTuple

import numpy as np

from csp.search.moves import (
    Moves,
    Path,
    States,
    after,
    matching_moves,
    traced_back,
    with_a_sequel,
)
from csp.search.plan import Plan

BATCH = 32_768  # states: enough to hide NumPy's overhead, few enough to stay in the cache
STACK_BYTES = 256 * 2**20  # the stack's memory budget, shared equally among the depths
SLICE_EFFORT = 200_000  # nodes in a slice; between slices the caller can check its deadline
BATCH_EFFORT = 600  # the fixed overhead of one batch, in nodes

# As timed, copying this many bytes or considering this many moves costs about as much as one node.
_COPIED_BYTES_PER_NODE = 128
_CONSIDERED_MOVES_PER_NODE = 2

# From these sizes up, forward checking costs less than the copying that it saves. It halves
# the time of a 100x100, and would slow a 6x6 of pieces by a third.
_WIDE_STATE_BYTES = 100
_MANY_MOVES = 100

# The batch size at the last step. It is small, since every finished path is made into a layout.
_PATHS_AT_ONCE = 64
_MOVE_BYTES = 16  # a move is two 8-byte integers: its state and its look


class Level(NamedTuple):
    """A stack level: a batch of states at one depth, and all the moves that can be made on them.

    `moves[:start]` are fully explored. `moves[start:stop]` are the *current* moves, which made the
    states of the next level. `moves[stop:]` are *pending*.
    """

    states: States
    moves: Moves
    start: int = 0
    stop: int = 0

    @property
    def current(self) -> Moves:
        return self.moves[self.start : self.stop]

    @property
    def pending(self) -> int:
        return self.moves.size - self.stop

    def advanced(self, count: int) -> "Level":
        """A copy of the level in which the next pending moves, up to `count`, are current."""
        return Level(self.states, self.moves, self.stop, self.stop + min(count, self.pending))


Stack = list[Level]  # level number `k` holds the moves of the plan's step number `k`


class Progress(NamedTuple):
    """What one slice found, and the stack from which the next slice resumes."""

    paths: list[Path]  # one for each layout that was found
    stack: Stack  # empty when the tree is exhausted
    nodes: int  # how many nodes the slice visited


def root(plan: Plan) -> Stack:
    """The stack with which a search starts."""
    states = States.start(plan)
    return [Level(states, matching_moves(plan, plan.steps[0], states))]


def explore(plan: Plan, stack: Stack, enough: int, batch: int | None = None) -> Progress:
    """Go on for one slice, or until `enough` layouts are found. The given stack is not changed."""
    if batch is None:
        batch = BATCH
    stack = list(stack)
    state_bytes = stack[0].states.bytes_each
    paths: list[Path] = []
    nodes = 0
    effort = 0
    while stack and effort < SLICE_EFFORT and len(paths) < enough:
        if not stack[-1].pending:
            stack.pop()
            continue
        depth = len(stack) - 1
        level = stack[-1].advanced(min(batch, _most_at_once(plan, depth, state_bytes)))
        stack[-1] = level
        if _is_last(plan, depth):
            paths += _finished_paths(stack)
        else:
            child = _child(plan, depth, level)
            stack.append(child)
            effort += child.moves.considered // _CONSIDERED_MOVES_PER_NODE
        new_nodes = level.stop - level.start
        nodes += new_nodes
        effort += BATCH_EFFORT + new_nodes * (1 + state_bytes // _COPIED_BYTES_PER_NODE)

    is_exhausted = not any(level.pending for level in stack)
    return Progress(paths, [] if is_exhausted else stack, nodes)


def _is_last(plan: Plan, depth: int) -> bool:
    return depth == len(plan.steps) - 1


def _most_at_once(plan: Plan, depth: int, state_bytes: int) -> int:
    """How many moves to follow at a depth, so that the next level keeps to its share of memory."""
    if _is_last(plan, depth):
        return _PATHS_AT_ONCE
    share = STACK_BYTES // len(plan.steps)
    most_moves_per_state = plan.steps[depth + 1].options.widest
    return max(1, share // (state_bytes + most_moves_per_state * _MOVE_BYTES))


def _child(plan: Plan, depth: int, level: Level) -> Level:
    """The next level, whose states result from this level's current moves."""
    states = after(plan, plan.steps[depth], level.states, level.current)
    return Level(states, moves_at(plan, depth + 1, states))


def moves_at(plan: Plan, depth: int, states: States) -> Moves:
    """The moves to try on a batch of states. The same states always give the same moves."""
    step = plan.steps[depth]
    moves = matching_moves(plan, step, states)
    is_costly_to_copy = states.bytes_each >= _WIDE_STATE_BYTES and moves.size >= _MANY_MOVES
    if is_costly_to_copy and not _is_last(plan, depth):
        return with_a_sequel(plan, step, plan.steps[depth + 1], states, moves)
    return moves


def _finished_paths(stack: Stack) -> list[Path]:
    """The paths to all the current moves of the last step, each of which finishes a layout."""
    trail = [level.current for level in stack]
    return traced_back(trail, ends=np.arange(trail[-1].size))
