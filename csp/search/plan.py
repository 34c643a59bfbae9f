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

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from csp.base import limits
from csp.base.grid import NORTH, OPPOSITE, Cell, Layout
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import Kind, SymmetryBreaker
from csp.jigsaw.tiles import Label, Look
from csp.search.lookup import Array, Index, NumberSet

MOST_KEYS = 2**16  # an index is keyed on two sides only if that gives at most this many keys
_WORD_BITS = 64

Zone = Hashable  # as `Problem.zone` gives it
Domains = dict[Zone, list[Look]]
LoneSides = set[tuple[Label, int]]  # the label and the tile's id of each lone side


class SeamSlot(NamedTuple):
    """A seam of a cell: the side that it is on, and the slot that holds its label while open."""

    side: int
    slot: int


class Step(NamedTuple):
    """How to lay one cell.

    Laying a cell *closes* the seams to its laid neighbours, and *opens* the seams to its empty
    ones.
    """

    cell: Cell
    options: Index  # the cell's looks, keyed by the labels on the `keyed` seams
    keyed: list[SeamSlot]  # the first one or two closed seams, which are matched by that look-up
    checked: list[SeamSlot]  # any further closed seams, which are checked after the look-up
    opened: list[SeamSlot]

    @property
    def closed(self) -> list[SeamSlot]:
        return self.keyed + self.checked


class TileBits(NamedTuple):
    """Where each look's tile is in a state's bitset of used tiles, which is a row of 64-bit words.

    Each array has one entry for each look. The looks of tile number 66 have word 1 and bit 0b100.
    """

    word: Array
    bit: Array
    # The bit of the twin that must be laid before this tile, or 0 if it waits for no twin.
    # In place of the array, None means that there are no twins at all.
    earlier_twin: Array | None


class Plan(NamedTuple):
    """All that the search needs of a problem. It holds only numbers, so it pickles for a worker."""

    steps: list[Step]
    slot_count: int
    labels: Array  # [side, look], numbered from 0 so that equal numbers fit
    label_count: int
    tile_bits: TileBits
    # Under a tolerance, the pairs of labels (a, b) that fit, each stored as `a * label_count + b`.
    near_pairs: NumberSet | None

    @property
    def widest(self) -> int:
        """The largest branching factor: the most looks under one key, at any step but the first."""
        return max((step.options.widest for step in self.steps[1:]), default=0)


class Planner:
    """Makes plans for one problem, which share their indexes and other arrays."""

    def __init__(self, problem: Problem, watch: Watch, most_keys: int = MOST_KEYS) -> None:
        self.problem = problem
        self._most_keys = most_keys
        self._watch = watch
        partners = problem.fit.partners(problem.puzzle.labels, watch)
        self._domains = _as_positions(narrowed_domains(problem, partners, watch), problem, watch)

        number_of = _label_numbers(problem)
        self._label_count = len(number_of)
        self._labels = _numbered_sides(problem, number_of, watch)
        self._partners = _numbered_partners(partners, number_of)

        is_exact = problem.match_seams  # False for the beam search of `--best`
        kinds = problem.twins.kinds if is_exact else []  # the twins, which are laid in order
        self.tile_of = _numbered_tiles(problem, kinds)  # for each look, its tile's number
        self._tile_bits = _tile_bits(problem, kinds, self.tile_of)
        self._indexes: dict[tuple[Zone, tuple[int, ...]], Index] = {}

    def is_hopeless(self) -> bool:
        """Whether some domain is empty, or the domains hold fewer tiles than there are cells."""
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

    def plan(self, order: Sequence[Cell], first_looks: Collection[Look] = ()) -> Plan:
        """The plan that lays the cells in an order. With `first_looks`, it starts from those."""
        slots = _SlotAllocator(self.problem)
        steps = []
        for cell in self._watch.ticking(order):
            closed, opened = slots.lay(cell)
            keyed = closed[: self._sides_in_a_key]
            checked = closed[self._sides_in_a_key :]
            options = self.index(cell, tuple(seam.side for seam in keyed))
            steps.append(Step(cell, options, keyed, checked, opened))
        if first_looks:
            looks = np.array([self.problem.puzzle.looks.index(look) for look in first_looks])
            steps[0] = steps[0]._replace(options=self._new_index(looks, sides=()))
        # The search's stack holds, for each step, the looks that are still to be tried there.
        most_pending_looks = sum(step.options.widest for step in steps)
        limits.SEARCH_CHOICES.check(most_pending_looks)
        return Plan(
            steps=steps,
            slot_count=slots.count,
            labels=self._labels,
            label_count=self._label_count,
            tile_bits=self._tile_bits,
            near_pairs=self._near_pairs,
        )

    def layout(self, plan: Plan, path: Sequence[int]) -> Layout:
        """The layout for a path, which lists the look that was chosen at each step of the plan."""
        looks = self.problem.puzzle.looks
        laid = {step.cell: looks[chosen] for step, chosen in zip(plan.steps, path, strict=True)}
        return self.problem.layout_of(laid)

    def layouts(self, plan: Plan, paths: Iterable[Sequence[int]]) -> list[Layout]:
        return [self.layout(plan, path) for path in self._watch.ticking(paths)]

    def index(self, cell: Cell, sides: tuple[int, ...]) -> Index:
        """An index of a cell's looks, keyed by the labels that they fit on the given sides.

        A key has one digit in base `label_count` for each side: with 10 labels, the label numbers 3
        and 7 make key 37. With no sides, all the looks are under key 0.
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
            # Under a tolerance `sides` has just one side, so each key is that side's label. File
            # each look under every label that it fits.
            partners_of_each = [self._partners[label] for label in keys]
            looks = np.repeat(looks, [len(partners) for partners in partners_of_each])
            keys = np.fromiter(chain.from_iterable(partners_of_each), np.intp)
        return Index.of(looks, keys, key_count=self._label_count ** len(sides))

    @cached_property
    def _sides_in_a_key(self) -> int:
        """How many sides an index is keyed on: two, unless that would make it too large."""
        if self.problem.fit.tolerance or self._label_count**2 > self._most_keys:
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
        # For an empty cell and one of its sides, the slot of the open seam there.
        self._slot_facing: dict[tuple[Cell, int], int] = {}

    def lay(self, cell: Cell) -> tuple[list[SeamSlot], list[SeamSlot]]:
        """The seams that laying a cell closes, and those that it opens."""
        closed = []
        empty_neighbours = []
        for side, neighbour in self._problem.board.neighbours(cell, self._problem.wrap):
            if neighbour == cell:  # on a torus one cell thick; the domains enforce this seam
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
    """Number the tiles' labels from 0, and then any of their mates that no tile shows."""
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
    """The labels' numbers as [side, look], in the smallest integer type that holds them.

    An east or south side gets the number of its label's mate. So two sides across a seam fit
    exactly when their numbers are equal, even under the `halves` rule, where 3 fits -3.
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
    """Number the distinct values from 0, in order of first appearance."""
    return {value: number for number, value in enumerate(dict.fromkeys(values))}


def _tile_bits(problem: Problem, kinds: list[Kind], tile_of: Array) -> TileBits:
    """Give each tile its bit, and break the symmetry of twins by making them be laid in order.

    The twins of a kind have consecutive bits, so each twin after the first waits for the bit below
    its own. A twin in the lowest bit of a word waits for nothing. That loses no layout, and only
    leaves a little symmetry unbroken.
    """
    word, place_in_word = np.divmod(tile_of, _WORD_BITS)
    bit = np.uint64(1) << place_in_word.astype(np.uint64)
    if not kinds:
        return TileBits(word, bit, earlier_twin=None)
    later_twins = {tile for kind in kinds for tile in kind[1:]}
    must_wait = [look.tile in later_twins for look in problem.puzzle.looks]
    one_bit_lower = bit >> np.uint64(1)
    return TileBits(word, bit, earlier_twin=np.where(must_wait, one_bit_lower, np.uint64(0)))


# The domains: the looks to try in each zone, after cheap deductions. A *lone* side fits no side of
# another tile, so it must face the rim. A *cornered* tile is in no domain but the corners'.


def narrowed_domains(problem: Problem, partners: dict[Label, list[Label]], watch: Watch) -> Domains:
    """Each zone's domain. Symmetry may be broken, but some image of every layout remains."""
    zones = problem.zones.items()
    if not problem.match_seams:  # as under `--best`, where even a lone side may face a neighbour
        return {zone: problem.allowed(cell) for zone, cell in watch.ticking(zones)}
    lone = _lone_sides(problem.puzzle.looks, partners)
    domains = {zone: _fitting_looks(problem, cell, lone) for zone, cell in watch.ticking(zones)}
    return _with_corners_settled(problem, domains)


def _lone_sides(looks: list[Look], partners: dict[Label, list[Label]]) -> LoneSides:
    """The sides that fit no side of another tile, and so can only face the rim."""
    tiles_showing = defaultdict(set)
    for look in looks:  # every side of a tile is the north side of one of its looks
        tiles_showing[look.sides[NORTH]].add(look.tile)

    lone = set()
    for label, others in partners.items():
        tiles_that_fit: set[int] = set()
        for other in others:
            tiles_that_fit |= tiles_showing[other]
        for tile in tiles_showing[label]:
            if tiles_that_fit <= {tile}:  # none, or only the tile itself
                lone.add((label, tile))
    return lone


def _fitting_looks(problem: Problem, cell: Cell, lone: LoneSides) -> list[Look]:
    """The looks that the rules allow in a cell, and in which no lone side faces a neighbour."""
    looks = problem.allowed(cell)
    for side, neighbour in problem.board.neighbours(cell, problem.wrap):
        if neighbour == cell:  # a torus one cell thick
            looks = [look for look in looks if problem.fits_itself(look)]
        elif lone:
            looks = [look for look in looks if (look.sides[side], look.tile) not in lone]
    return looks


def _with_corners_settled(problem: Problem, domains: Domains) -> Domains:
    """Give the corners to the tiles that fit nowhere else, and break the board's symmetry."""
    corners = {problem.zone(cell): cell for cell in problem.board.corners}  # each is a whole zone
    cornered = _cornered_tiles(problem, domains, corners)
    # More cornered tiles than corners is infeasible. Exactly as many take up all the corners.
    if len(cornered) > len(corners):
        return {zone: [] for zone in domains}
    if len(cornered) == len(corners):
        domains = _reserved(domains, corners, cornered)

    # A cornered tile is the best to break symmetry on, since that may fix its cell too.
    preferred_tiles = [*cornered, *problem.puzzle.by_id]
    breaker = SymmetryBreaker(preferred_tiles, problem.twins, problem.board, problem.symmetries)
    if breaker.tile in cornered:
        return _broken_by_corner(domains, corners, breaker)
    return _broken_by_pose(domains, breaker)


def _cornered_tiles(problem: Problem, domains: Domains, corners: Collection[Zone]) -> list[int]:
    """The tiles that must lie in a corner. With spares none must, since any may be left out."""
    if problem.has_spares:
        return []
    fit_elsewhere: set[int] = set()
    for zone, looks in domains.items():
        if zone not in corners:
            fit_elsewhere.update(look.tile for look in looks)
    return [tile for tile in problem.puzzle.by_id if tile not in fit_elsewhere]


def _reserved(domains: Domains, zones: Collection[Zone], tiles: Collection[int]) -> Domains:
    """A copy of the domains in which the given zones allow only the given tiles."""
    reserved = dict(domains)
    for zone in zones:
        reserved[zone] = [look for look in domains[zone] if look.tile in tiles]
    return reserved


def _broken_by_pose(domains: Domains, breaker: SymmetryBreaker) -> Domains:
    """Break symmetry on one tile's pose only, since a zone does not identify the tile's cell."""
    kept = {}
    for zone, looks in domains.items():
        kept[zone] = [look for look in looks if breaker.keeps(look)]
    return kept


def _broken_by_corner(
    domains: Domains, corners: dict[Zone, Cell], breaker: SymmetryBreaker
) -> Domains:
    """Break symmetry on a cornered tile. If only one corner then allows the tile, fix it there."""
    kept = dict(domains)
    homes = []
    for zone, cell in corners.items():
        kept[zone] = [look for look in domains[zone] if breaker.keeps(look, cell)]
        if any(look.tile == breaker.tile for look in kept[zone]):
            homes.append(zone)
    if len(homes) == 1:
        [home] = homes
        kept[home] = [look for look in kept[home] if look.tile == breaker.tile]
    return kept
