"""Lay one more cell on a whole batch of states at once. `plan.py` says what a state is.

A *move* is a state and a look to lay on it. The exact search and the beam search both alternate
`matching_moves` and `after`, and differ only in which moves they follow.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from csp.search.lookup import Array, Index
from csp.search.plan import Plan, SeamSlot, Step

Path = list[int]  # the look chosen at each step


class States(NamedTuple):
    """A batch of states at one depth, with a row of each array for each state."""

    used: Array  # [state, word]: a bitset of the tiles that are laid
    slots: Array  # [state, slot]: the labels on the open seams

    @classmethod
    def start(cls, plan: Plan) -> "States":
        """A batch of one state, in which nothing is laid."""
        word_count = plan.tile_bits.word.max() + 1
        # NumPy copies rows of 8, 16 or 32 bytes much faster than other sizes.
        slot_count = _power_of_two_from(plan.slot_count)
        return cls(
            used=np.zeros((1, word_count), np.uint64),
            slots=np.zeros((1, slot_count), plan.labels.dtype),
        )

    @property
    def size(self) -> int:
        return len(self.used)

    @property
    def word_count(self) -> int:
        return int(self.used.shape[1])

    @property
    def bytes_each(self) -> int:
        return int(self.used[0].nbytes + self.slots[0].nbytes)


def _power_of_two_from(least: int) -> int:
    """The smallest power of two that is at least `least`."""
    power = 1
    while power < least:
        power *= 2
    return power


@dataclass(slots=True)
class Moves:
    """A batch of moves: move number `k` lays `look[k]` on the state in row `state[k]`."""

    state: Array  # [move]
    look: Array  # [move]
    considered: int = 0  # how many moves there were before filtering, as a measure of effort

    def __getitem__(self, which: Array | slice) -> "Moves":
        """Some of the moves, chosen by a slice, a mask or their positions."""
        return Moves(self.state[which], self.look[which])

    @property
    def size(self) -> int:
        return len(self.look)


def matching_moves(plan: Plan, step: Step, states: States) -> Moves:
    """For each state, every look of an unused tile that fits all the seams that the step closes."""
    # The labels on the `keyed` seams are the digits of a key, under which the step lists the looks
    # that fit them. Those looks are then tested on the remaining, `checked`, seams.
    keys = np.zeros(states.size, np.intp)  # [state]
    for seam in step.keyed:
        keys *= plan.label_count
        keys += states.slots[:, seam.slot]
    options = listed(step.options, keys)
    moves = with_free_tiles(plan, states, options)
    for seam in step.checked:
        moves = _fitting_at(seam, plan, states, moves)
    return Moves(moves.state, moves.look, considered=options.size)


def listed(index: Index, keys: Array) -> Moves:
    """The moves that pair state `i` with every look that the index has under `keys[i]`."""
    state, look = index.look_up(keys)
    return Moves(state, look)


def with_free_tiles(plan: Plan, states: States, moves: Moves) -> Moves:
    """The moves whose tile is not yet used, and is not waiting for an earlier twin."""
    bits = plan.tile_bits
    if states.word_count == 1:  # a short cut for up to 64 tiles
        words = states.used.take(moves.state)
    else:
        words = states.used.take(_word_positions(plan, states, moves.state, moves.look))
    is_free = (words & bits.bit.take(moves.look)) == 0
    if bits.earlier_twin is not None:
        unlaid_twins = ~words & bits.earlier_twin.take(moves.look)
        is_free &= unlaid_twins == 0
    return moves[np.flatnonzero(is_free)]


def labels_across(seam: SeamSlot, plan: Plan, states: States, moves: Moves) -> tuple[Array, Array]:
    """For each move, the two labels at a seam: the one in the state's slot, and the look's."""
    return states.slots[moves.state, seam.slot], plan.labels[seam.side, moves.look]


def _fitting_at(seam: SeamSlot, plan: Plan, states: States, moves: Moves) -> Moves:
    """The moves whose look fits at `seam`."""
    in_slot, on_look = labels_across(seam, plan, states, moves)
    if plan.near_pairs is None:  # there is no tolerance, and labels are numbered so that equals fit
        return moves[in_slot == on_look]
    pairs = in_slot.astype(np.intp) * plan.label_count + on_look  # each pair as one number
    return moves[plan.near_pairs.positions_of_members(pairs)]


def with_a_sequel(plan: Plan, step: Step, then: Step, states: States, moves: Moves) -> Moves:
    """The moves after which the next step has some look to try. This is forward checking."""
    opening = {seam.slot: seam.side for seam in step.opened}
    keys = np.zeros(moves.size, np.intp)  # [move]
    for seam in then.keyed:
        keys *= plan.label_count
        if seam.slot in opening:
            keys += plan.labels[opening[seam.slot]].take(moves.look)
        else:
            keys += states.slots[:, seam.slot].take(moves.state)
    kept = moves[np.flatnonzero(then.options.sizes.take(keys))]
    return Moves(kept.state, kept.look, moves.considered)


def after(plan: Plan, step: Step, states: States, moves: Moves) -> States:
    """One new state for each move: a copy of its state, with its look laid."""
    used = states.used.take(moves.state, axis=0)
    slots = states.slots.take(moves.state, axis=0)

    all_words = used.reshape(-1)  # a flat view, so that writing to it changes `used`
    new_bits = plan.tile_bits.bit.take(moves.look)
    if states.word_count == 1:
        all_words |= new_bits
    else:
        rows = np.arange(moves.size)
        all_words[_word_positions(plan, states, rows, moves.look)] |= new_bits

    for seam in step.opened:
        slots[:, seam.slot] = plan.labels[seam.side].take(moves.look)
    return States(used, slots)


def _word_positions(plan: Plan, states: States, rows: Array, looks: Array) -> Array:
    """For each row and look, the index of the look's tile's word in the flattened `States.used`."""
    positions: Array = rows * states.word_count + plan.tile_bits.word.take(looks)
    return positions


def traced_back(trail: Sequence[Moves], ends: Array) -> list[Path]:
    """Follow parent pointers back from the last step's moves at positions `ends`, to get paths.

    `trail` has the moves that were followed at each step. Move `k` of one step made state `k` of
    the next, so a move's `state` is also the position of its parent move.
    """
    looks_from_the_end = []
    positions = ends
    for moves in reversed(trail):
        looks_from_the_end.append(moves.look[positions])
        positions = moves.state[positions]
    looks = np.array(looks_from_the_end[::-1])  # [step, path]
    paths: list[Path] = looks.T.tolist()
    return paths
