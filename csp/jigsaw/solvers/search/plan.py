"""Compile a problem and an order of cells into the arrays that the search runs on.

A partial board is only what the rest of the search needs of it: a bit for each used tile, and
the labels of its open seams, each in a numbered slot.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from csp.base import limits
from csp.base.grid import OPPOSITE, Cell, Layout
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.symmetry import SymmetryBreaker
from csp.jigsaw.puzzle.tiles import Label, Look

Array = NDArray[Any]
Slots = list[tuple[int, int]]  # of (side, slot)

MOST_KEYS = 1 << 16  # in an index on two sides at once

Domains = dict[object, list[Look]]
Near = dict[Label, list[Label]]


class Index(NamedTuple):
    """Looks sorted by a key made of side labels: `looks[starts[key]:][:sizes[key]]` have it."""

    starts: Array
    sizes: Array
    looks: Array
    widest: int


class Pairs:
    """A set of numbers, to be asked about a million at a time."""

    SIEVE = 1 << 20  # small enough for the cache; it turns nearly all strangers away

    def __init__(self, numbers: Array) -> None:
        self.numbers = np.sort(numbers)
        self.sieve = np.zeros(self.SIEVE, bool)
        self.sieve[numbers % self.SIEVE] = True

    def holds(self, asked: Array) -> Array:
        """The positions of those that are in the set."""
        maybe = self.sieve.take(asked % self.SIEVE).nonzero()[0]
        nearest = self.numbers.take(self.numbers.searchsorted(asked[maybe]), mode="clip")
        return np.compress(nearest == asked[maybe], maybe)


class Step(NamedTuple):
    """Laying one cell."""

    cell: Cell
    options: Index
    keyed: Slots  # closed seams that make up the key
    checked: Slots  # closed seams that must be compared afterwards
    opened: Slots


class Plan(NamedTuple):
    steps: list[Step]
    slots: int
    labels: Array  # [side, look], numbered from 0
    label_count: int
    word: Array  # [look]: where the tile's bit is, among the words of used tiles
    bit: Array
    before: Array | None  # the bit of the twin that must be laid first, or 0
    meeting: Pairs | None  # under a tolerance, `a * label_count + b` for labels that may meet


class Planner:
    """Makes plans for one problem, sharing the indexes between them."""

    def __init__(self, problem: Problem, watch: Watch) -> None:
        self.problem, self.watch = problem, watch
        puzzle = problem.puzzle
        labels = dict.fromkeys(look.sides[0] for look in puzzle.looks)
        near = problem.fit.partners(labels, watch)
        mate = problem.fit.mate
        number = {x: k for k, x in enumerate(dict.fromkeys([*labels, *map(mate, labels)]))}
        position = {look: k for k, look in enumerate(puzzle.looks)}
        self.domains = {
            zone: np.array([position[look] for look in looks], np.intp)
            for zone, looks in watch.each(domains(problem, near, watch).items())
        }
        self.near = [[number[other] for other in near.get(label, ())] for label in number]
        # East and south are numbered by their mates, so that equal numbers fit.
        shown = (look.sides for look in watch.each(puzzle.looks))
        sides = [[number[n], number[mate(e)], number[mate(s)], number[w]] for n, e, s, w in shown]
        self.labels = np.array(sides, np.min_scalar_type(len(number))).T.copy()
        # Twins are laid in order. They are numbered in a row, so that most share a word.
        twins = problem.twins.kind_of if problem.match_seams else {}
        tile_numbers = {tile: k for k, tile in enumerate(dict.fromkeys([*twins, *puzzle.by_id]))}
        self.tiles = np.array([tile_numbers[look.tile] for look in puzzle.looks])
        self.is_later_twin = np.array(
            [twins.get(x.tile, [x.tile])[0] != x.tile for x in puzzle.looks]
        )
        self._indexes: dict[object, Index] = {}

    def shuffle(self, seed: int) -> None:
        """Later plans try the looks in another order."""
        random = np.random.default_rng(seed)
        self.domains = {zone: random.permutation(looks) for zone, looks in self.domains.items()}
        self._indexes = {}

    def is_hopeless(self) -> bool:
        """Whether some cell has no look, or some tile that must be laid has no cell."""
        homed = np.unique(self.tiles[np.concatenate(list(self.domains.values()))])
        return len(homed) < self.problem.board.area or not all(map(len, self.domains.values()))

    def plan(self, order: Sequence[Cell]) -> Plan:
        problem, labels = self.problem, len(self.near)
        keyable = 2 if labels**2 <= MOST_KEYS and not problem.fit.tolerance else 1
        steps, free, fresh = [], list[int](), count()
        waiting: dict[tuple[Cell, int], int] = {}  # the slot that holds what a side must match
        for cell in self.watch.each(order):
            around = [(s, n) for s, n in problem.board.neighbours(cell, problem.wrap) if n != cell]
            ahead = [(side, other) for side, other in around if (cell, side) not in waiting]
            closed = [(s, waiting.pop((cell, s))) for s, _ in around if (cell, s) in waiting]
            free += (slot for _, slot in closed)
            opened = [(side, free.pop() if free else next(fresh)) for side, _ in ahead]
            for (side, other), (_, slot) in zip(ahead, opened, strict=True):
                waiting[other, OPPOSITE[side]] = slot
            index = self.index(problem.zone(cell), tuple(side for side, _ in closed[:keyable]))
            steps.append(Step(cell, index, closed[:keyable], closed[keyable:], opened))
        limits.SEARCH_CHOICES.check(sum(step.options.widest for step in steps))
        pairs = (a * labels + b for a, others in enumerate(self.near) for b in others)
        bit = np.uint64(1) << (self.tiles % 64).astype(np.uint64)
        return Plan(
            steps=steps,
            slots=next(fresh),
            labels=self.labels,
            label_count=labels,
            word=self.tiles // 64,
            bit=bit,
            before=(bit >> np.uint64(1)) * self.is_later_twin if self.is_later_twin.any() else None,
            meeting=Pairs(np.fromiter(pairs, np.intp)) if problem.fit.tolerance else None,
        )

    def layout(self, plan: Plan, path: Sequence[int]) -> Layout:
        """The layout for the looks chosen at each step."""
        looks, chosen = self.problem.puzzle.looks, zip(plan.steps, path, strict=True)
        return self.problem.layout_of({step.cell: looks[k] for step, k in chosen})

    def index(self, zone: object, sides: tuple[int, ...]) -> Index:
        if (zone, sides) not in self._indexes:
            looks, labels = self.domains[zone], len(self.near)
            keys = np.zeros(len(looks), np.intp)
            for side in sides:
                keys = keys * labels + self.labels[side, looks]
            if self.problem.fit.tolerance and sides:  # file each look under every label it may meet
                near = [self.near[key] for key in keys]
                looks = np.repeat(looks, [len(others) for others in near])
                keys = np.array([key for others in near for key in others], np.intp)
            counts = np.bincount(keys, minlength=labels ** len(sides))
            ordered = looks[np.argsort(keys, kind="stable")]
            self._indexes[zone, sides] = Index(
                counts.cumsum() - counts, counts, ordered, int(counts.max())
            )
        return self._indexes[zone, sides]


def domains(problem: Problem, near: Near, watch: Watch) -> Domains:
    """By `problem.zone`. Of a layout's symmetric images, at least one is kept."""
    zones = problem.zones
    if not problem.match_seams:
        return {zone: problem.allowed(cell) for zone, cell in watch.each(zones.items())}
    owners = defaultdict(set)
    for look in problem.puzzle.looks:
        owners[look.sides[0]].add(look.tile)
    lone: set[tuple[Label, int]] = set()  # a label, and a tile that finds no other to answer it
    for label, others in near.items():
        answering = set().union(*map(owners.__getitem__, others))
        if len(answering) < 2:
            lone.update((label, tile) for tile in owners[label] if answering <= {tile})
    result = {zone: _fitting(problem, cell, lone) for zone, cell in watch.each(zones.items())}
    return _with_symmetry_broken(problem, result)


def _fitting(problem: Problem, cell: Cell, lone: set[tuple[Label, int]]) -> list[Look]:
    """A side that no other tile answers cannot face another cell."""
    looks = problem.allowed(cell)
    for side, neighbour in problem.board.neighbours(cell, problem.wrap):
        if neighbour == cell:
            looks = list(filter(problem.fits_itself, looks))
        elif lone:
            looks = [look for look in looks if (look.sides[side], look.tile) not in lone]
    return looks


def _with_symmetry_broken(problem: Problem, domains: Domains) -> Domains:
    """The corners go to any tiles that fit nowhere else, and one of those is best for this."""
    board, tiles = problem.board, problem.puzzle.by_id
    corners = {problem.zone(cell): cell for cell in board.corners}
    elsewhere = {look.tile for zone in domains.keys() - corners for look in domains[zone]}
    cornered = [] if problem.has_spares else [tile for tile in tiles if tile not in elsewhere]
    if len(cornered) > len(corners):
        return {zone: [] for zone in domains}
    breaker = SymmetryBreaker([*cornered, *tiles], problem.twins, board, problem.symmetries)
    cells = corners if breaker.tile in cornered else {}
    kept = {z: [x for x in looks if breaker.keeps(x, cells.get(z))] for z, looks in domains.items()}
    homes = [zone for zone in cells if any(look.tile == breaker.tile for look in kept[zone])]
    for zone in corners if len(cornered) == len(corners) else ():
        kept[zone] = [look for look in kept[zone] if look.tile in cornered]
    for zone in homes if len(homes) == 1 else ():
        kept[zone] = [look for look in kept[zone] if look.tile == breaker.tile]
    return kept
