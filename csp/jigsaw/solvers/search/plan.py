"""Compile a problem and an order of cells into the arrays that the search runs on.

A *state* stands for a partial layout. It holds only what the rest of the search needs: a bit for
each tile that is used, and the label on each *open* seam, which has a tile on one side only. Each
open seam has a numbered *slot* for its label. The order of the cells is fixed, so all the states at
one depth have the same open seams, and the slots can be planned beforehand. On a 2x2 board:

    cell   closes                         opens
    0,0                                   east in slot 0, south in slot 1
    0,1    west from slot 0               south in slot 0
    1,0    north from slot 1              east in slot 1
    1,1    north from 0, west from 1
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from csp.base import limits
from csp.base.grid import OPPOSITE, Cell, Layout
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.symmetry import Kind
from csp.jigsaw.puzzle.tiles import Label
from csp.jigsaw.solvers.search.domains import Domains, Zone, narrowed_domains
from csp.jigsaw.solvers.search.tables import Array, Index, NumberSet

MOST_KEYS = 2**16  # in an index on two sides at once
_WORD_BITS = 64


class SeamSlot(NamedTuple):
    """A seam of a cell: the side that it is on, and the slot that holds its label while open."""

    side: int
    slot: int


class Step(NamedTuple):
    """How to lay one cell.

    The labels on the first seam or two that it closes make a key, under which `options` has the
    looks that fit them. Any further seams are checked afterwards.
    """

    cell: Cell
    options: Index
    keyed: list[SeamSlot]
    checked: list[SeamSlot]
    opened: list[SeamSlot]

    @property
    def closed(self) -> list[SeamSlot]:
        return self.keyed + self.checked


class TileBits(NamedTuple):
    """Where each look's tile is in a state's bitset of used tiles, which is a row of 64-bit words.

    Each array is [look]. The looks of tile number 66 have word 1 and bit 0b100.
    """

    word: Array
    bit: Array
    earlier_twin: Array | None  # the bit of a twin to be laid first, or 0; None with no twins


class Plan(NamedTuple):
    """All that the search needs of a problem. It is only numbers, so a worker can be sent it."""

    steps: list[Step]
    slot_count: int
    labels: Array  # [side, look], numbered from 0 so that equal numbers fit
    label_count: int
    tile_bits: TileBits
    near_pairs: NumberSet | None  # under a tolerance, `a * label_count + b` for labels that fit

    @property
    def widest(self) -> int:
        """The most options that a state can have at any step after the first."""
        return max((step.options.widest for step in self.steps[1:]), default=0)


class Planner:
    """Makes plans for one problem, which share their indexes and other arrays."""

    def __init__(self, problem: Problem, watch: Watch) -> None:
        self.problem = problem
        self._watch = watch
        partners = problem.fit.partners(problem.puzzle.labels, watch)
        self._domains = _as_positions(narrowed_domains(problem, partners, watch), problem, watch)

        number_of = _label_numbers(problem)
        self._label_count = len(number_of)
        self._labels = _numbered_sides(problem, number_of, watch)
        self._partners = _numbered_partners(partners, number_of)

        kinds = problem.twins.kinds if problem.match_seams else []
        self.tile_of = _numbered_tiles(problem, kinds)  # [look]
        self._tile_bits = _tile_bits(problem, kinds, self.tile_of)
        self._indexes: dict[tuple[Zone, tuple[int, ...]], Index] = {}

    def is_hopeless(self) -> bool:
        """Whether some cell has no look, or fewer tiles have a cell than there are cells."""
        domains = list(self._domains.values())
        if any(len(looks) == 0 for looks in domains):
            return True
        tiles_with_a_cell = np.unique(self.tile_of[np.concatenate(domains)])
        return len(tiles_with_a_cell) < self.problem.board.area

    def shuffle(self, seed: int) -> None:
        """Make later plans try the looks in another order."""
        random = np.random.default_rng(seed)
        self._domains = {zone: random.permutation(looks) for zone, looks in self._domains.items()}
        self._indexes = {}

    def plan(self, order: Sequence[Cell]) -> Plan:
        """The plan that lays the cells in an order."""
        slots = _SlotAllocator(self.problem)
        steps = []
        for cell in self._watch.ticking(order):
            closed, opened = slots.lay(cell)
            keyed = closed[: self._sides_in_a_key]
            checked = closed[self._sides_in_a_key :]
            options = self.index(cell, tuple(seam.side for seam in keyed))
            steps.append(Step(cell, options, keyed, checked, opened))
        limits.SEARCH_CHOICES.check(sum(step.options.widest for step in steps))
        return Plan(
            steps=steps,
            slot_count=slots.count,
            labels=self._labels,
            label_count=self._label_count,
            tile_bits=self._tile_bits,
            near_pairs=self._near_pairs,
        )

    def layout(self, plan: Plan, path: Sequence[int]) -> Layout:
        """The layout that has the look chosen at each step."""
        looks = self.problem.puzzle.looks
        laid = {step.cell: looks[chosen] for step, chosen in zip(plan.steps, path, strict=True)}
        return self.problem.layout_of(laid)

    def index(self, cell: Cell, sides: tuple[int, ...]) -> Index:
        """A cell's looks, filed under the labels that they fit on some sides.

        A key has one label's number for each side, as its digits in base `label_count`. With no
        sides, all the looks are under key 0.
        """
        zone = self.problem.zone(cell)
        if (zone, sides) not in self._indexes:
            self._indexes[zone, sides] = self._new_index(self._domains[zone], sides)
        return self._indexes[zone, sides]

    def _new_index(self, looks: Array, sides: tuple[int, ...]) -> Index:
        keys = np.zeros(len(looks), np.intp)
        for side in sides:
            keys = keys * self._label_count + self._labels[side, looks]
        if self.problem.fit.tolerance and sides:
            # Each key is then one label, and its look is filed under every label that it fits.
            partners_of_each = [self._partners[label] for label in keys]
            looks = np.repeat(looks, [len(partners) for partners in partners_of_each])
            keys = np.fromiter(chain.from_iterable(partners_of_each), np.intp)
        return Index.of(looks, keys, key_count=self._label_count ** len(sides))

    @cached_property
    def _sides_in_a_key(self) -> int:
        """Two, unless that would make an index too large."""
        if self.problem.fit.tolerance or self._label_count**2 > MOST_KEYS:
            return 1
        return 2

    @cached_property
    def _near_pairs(self) -> NumberSet | None:
        """Under a tolerance, each pair of labels that fit, as one number."""
        if not self.problem.fit.tolerance:
            return None
        pairs = (
            label * self._label_count + partner
            for label, partners in enumerate(self._partners)
            for partner in partners
        )
        return NumberSet(np.fromiter(pairs, np.intp))


class _SlotAllocator:
    """Gives each seam a slot as it opens, and takes the slot back for reuse when it closes."""

    def __init__(self, problem: Problem) -> None:
        self.count = 0
        self._problem = problem
        self._free: list[int] = []
        self._slot_facing: dict[tuple[Cell, int], int] = {}  # by an empty cell and its side

    def lay(self, cell: Cell) -> tuple[list[SeamSlot], list[SeamSlot]]:
        """The seams that laying a cell closes, and those that it opens."""
        closed = []
        empty_neighbours = []
        for side, neighbour in self._problem.board.neighbours(cell, self._problem.wrap):
            if neighbour == cell:  # a torus one cell thick; the domains see to that seam
                continue
            if (cell, side) in self._slot_facing:
                slot = self._slot_facing.pop((cell, side))
                self._free.append(slot)
                closed.append(SeamSlot(side, slot))
            else:
                empty_neighbours.append((side, neighbour))

        opened = []
        for side, neighbour in empty_neighbours:
            slot = self._take_slot()
            self._slot_facing[neighbour, OPPOSITE[side]] = slot
            opened.append(SeamSlot(side, slot))
        return closed, opened

    def _take_slot(self) -> int:
        if self._free:
            return self._free.pop()
        self.count += 1
        return self.count - 1


def _as_positions(domains: Domains, problem: Problem, watch: Watch) -> dict[Zone, Array]:
    """The domains as arrays, with each look as its position in `puzzle.looks`."""
    position = {look: number for number, look in enumerate(problem.puzzle.looks)}
    arrays = {}
    for zone, looks in watch.ticking(domains.items()):
        arrays[zone] = np.array([position[look] for look in looks], np.intp)
    return arrays


def _label_numbers(problem: Problem) -> dict[Label, int]:
    """Number the labels from 0, and after them any of their mates that no tile has."""
    labels = problem.puzzle.labels
    mates = [problem.fit.mate(label) for label in labels]
    return _numbered([*labels, *mates])


def _numbered_partners(
    partners: dict[Label, list[Label]], number_of: dict[Label, int]
) -> list[list[int]]:
    """For each label's number, the numbers of the labels that it fits."""
    numbered = []
    for label in number_of:
        numbered.append([number_of[partner] for partner in partners.get(label, ())])
    return numbered


def _numbered_sides(problem: Problem, number_of: dict[Label, int], watch: Watch) -> Array:
    """The labels' numbers as [side, look], in the smallest type that holds them.

    An east or south side gets the number of its label's mate. So two sides across a seam fit
    exactly when their numbers are equal, even where labels are halves such as 3 and -3.
    """
    mate = problem.fit.mate
    rows = []
    for look in watch.ticking(problem.puzzle.looks):
        north, east, south, west = look.sides
        rows.append([number_of[label] for label in (north, mate(east), mate(south), west)])
    by_look = np.array(rows, np.min_scalar_type(len(number_of)))
    return np.ascontiguousarray(by_look.T)


def _numbered_tiles(problem: Problem, kinds: list[Kind]) -> Array:
    """The number of each look's tile, from 0. The twins of one kind get consecutive numbers."""
    twins = [tile for kind in kinds for tile in kind]
    number_of = _numbered([*twins, *problem.puzzle.by_id])
    return np.array([number_of[look.tile] for look in problem.puzzle.looks])


def _numbered(values: list[int]) -> dict[int, int]:
    """Number the different values from 0, in the order in which they first come."""
    return {value: number for number, value in enumerate(dict.fromkeys(values))}


def _tile_bits(problem: Problem, kinds: list[Kind], tile_of: Array) -> TileBits:
    """Twins are laid in order, so each but the first waits for the tile that is one bit lower.

    A twin in the lowest bit of a word waits for none. That loses no layout, and only lets the
    search try a few more orders.
    """
    word, place_in_word = np.divmod(tile_of, _WORD_BITS)
    bit = np.uint64(1) << place_in_word.astype(np.uint64)
    if not kinds:
        return TileBits(word, bit, earlier_twin=None)
    later_twins = {tile for kind in kinds for tile in kind[1:]}
    must_wait = [look.tile in later_twins for look in problem.puzzle.looks]
    one_bit_lower = bit >> np.uint64(1)
    return TileBits(word, bit, earlier_twin=np.where(must_wait, one_bit_lower, np.uint64(0)))
