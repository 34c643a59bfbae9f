"""The cell model's variables: each cell holds one of its candidates.

That choice has two forms, a Boolean for each candidate and one integer. Either is made on first
use, and they are tied together if both are. Everything that a rule can ask is defined from them.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import starmap
from operator import attrgetter

from ortools.sat.python.cp_model import Domain, IntVar, LinearExpr

from csp.base import limits
from csp.base.errors import InputError
from csp.base.grid import Cell, Layout
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.prune.arcs import Candidates
from csp.jigsaw.prune.sightings import open_sightings
from csp.jigsaw.prune.steps import size
from csp.jigsaw.puzzle.graph import Partners
from csp.jigsaw.puzzle.monsters import inside
from csp.jigsaw.puzzle.symmetry import Twins
from csp.jigsaw.puzzle.tiles import LARGEST, Label, Look
from csp.jigsaw.rules.view import LookTest, Value
from csp.jigsaw.solvers.cpsat.formulation import Formulation, once


class Cells(Formulation):
    def __init__(
        self,
        problem: Problem,
        candidates: Candidates,
        partners: Partners,
        watch: Watch,
        twins: Twins | None = None,
    ) -> None:
        """Given `twins`, the first tile of each kind stands for all, until a layout is decoded."""
        super().__init__(problem, watch)
        self.twins = twins or Twins(problem.puzzle, ())
        if self.twins.kinds:
            candidates = {
                cell: list(dict.fromkeys(map(self.twins.first, looks)))
                for cell, looks in watch.each(candidates.items())
            }
        limits.CANDIDATES.check(size(candidates))
        self.candidates, self.partners, self.seams = candidates, partners, problem.seams
        self._literals: dict[Cell, dict[Look, IntVar]] = {}
        self._choices: dict[Cell, IntVar] = {}

    # For encodings.

    def literals(self, cell: Cell) -> dict[Look, IntVar]:
        """A Boolean for each of a cell's candidates, of which exactly one is true."""
        if cell not in self._literals:
            self.watch.tick()
            new, place = self.cp.new_bool_var, name_of(cell)
            literals = {look: new(f"{place}_{describe(look)}") for look in self.candidates[cell]}
            self._literals[cell] = literals
            self.cp.add_exactly_one(literals.values())
            self._tie(cell)
        return self._literals[cell]

    def choice(self, cell: Cell) -> IntVar:
        """The position, in `candidates[cell]`, of the look that a cell holds."""
        if cell not in self._choices:
            self._choices[cell] = self.new(cell, "choice", range(len(self.candidates[cell])))
            self._tie(cell)
        return self._choices[cell]

    def has_literals(self, cell: Cell) -> bool:
        return cell in self._literals

    def new(self, cell: Cell, name: str, values: Collection[int]) -> IntVar:
        """A variable over some values. The caller must tie it to the cell's choice."""
        self.watch.tick()
        domain = Domain.from_values(list(values) or [0])
        return self.cp.new_int_var_from_domain(domain, f"{name_of(cell)}_{name}")

    def value(self, cell: Cell, name: str, of: Callable[[Look], int]) -> IntVar:
        """A variable, made once for each name, that equals `of` the look in a cell."""
        if (cell, name) not in self.made:
            values = [of(look) for look in self.candidates[cell]]
            variable = self.made[cell, name] = self.new(cell, name, values)
            if cell in self._literals:
                literals = list(self._literals[cell].values())
                self.cp.add(variable == LinearExpr.weighted_sum(literals, values))
            elif values:
                self.cp.add_element(self.choice(cell), values, variable)
        return self.made[cell, name]  # type: ignore[no-any-return]

    def shows(self, cell: Cell, looks: Sequence[Look], name: str = "") -> IntVar:
        """A literal: the cell holds one of these candidates."""
        self.watch.tick()
        literals = self._literals.get(cell)
        if literals is not None and len(looks) == 1:
            return literals[looks[0]]
        shown = self.cp.new_bool_var(name or f"{name_of(cell)}_set{len(self.cp.proto.variables)}")
        if literals is not None or not looks:
            self.cp.add_exactly_one([~shown, *(self._literals[cell][look] for look in looks)])
            return shown
        wanted, choice = set(looks), self.choice(cell)
        inside = Domain.from_values([k for k, x in enumerate(self.candidates[cell]) if x in wanted])
        self.cp.add_linear_expression_in_domain(choice, inside).only_enforce_if(shown)
        self.cp.add_linear_expression_in_domain(choice, inside.complement()).only_enforce_if(~shown)
        return shown

    def homes(self, tile: int) -> dict[Cell, list[Look]]:
        """The cells that a tile can lie in, with its looks in each."""
        self.looks_of(tile)
        return self._homes[tile]

    def code(self, label: Label) -> int:
        """The value that `side` gives a label."""
        return self.puzzle.code(label)

    # For rules; `View` says what each means.

    def tile(self, row: int, col: int) -> IntVar:
        cell = self.cell(row, col)
        if any(look.tile > LARGEST for look in self.candidates[cell]):
            raise InputError("tile ids above 2**40 are too large for CP-SAT; use model.at")
        return self.value(cell, "tile", attrgetter("tile"))

    def side(self, row: int, col: int, side: str) -> IntVar:
        index = self.direction(side)
        return self.value(self.cell(row, col), side, lambda look: self.code(look.sides[index]))

    @once
    def at(self, tile: int, row: int, col: int) -> IntVar:
        cell = self.cell(row, col)
        return self.shows(cell, self.homes(tile).get(cell, []), f"{name_of(cell)}_has_{tile}")

    @once
    def row(self, tile: int) -> IntVar:
        from_one = sum((row + 1) * self.at(tile, row, col) for row, col in self.homes(tile))
        return self.variable(from_one - 1, -1, self.rows - 1, f"tile{tile}_row")

    @once
    def col(self, tile: int) -> IntVar:
        from_one = sum((col + 1) * self.at(tile, row, col) for row, col in self.homes(tile))
        return self.variable(from_one - 1, -1, self.cols - 1, f"tile{tile}_col")

    def looks_like(self, tile: int, looks: Collection[Look]) -> IntVar:
        fitting = {c: [x for x in there if x in looks] for c, there in self.homes(tile).items()}
        places = [self.shows(cell, some) for cell, some in fitting.items() if some]
        return self.variable(LinearExpr.sum(places), 0, 1, f"tile{tile}_looks")

    def next_to(self, tile: int, side: int, other: int) -> Value:
        return self.any_of(
            self.all_of(self.at(tile, *cell), self.at(other, *beyond))
            for cell in self.homes(tile)
            for direction, beyond in self.board.neighbours(cell, self.context.wrap)
            if direction == side and beyond in self.homes(other)
        )

    def how_many(self, test: LookTest) -> Value:
        passes = []
        for cell, looks in self.candidates.items():
            rim = self.board.rim(cell)
            if passing := [look for look in looks if test(look, rim)]:
                passes.append(self.shows(cell, passing))
        return LinearExpr.sum(passes) if passes else 0

    @once
    def pixel(self, row: int, col: int) -> IntVar:
        cell, (y, x) = self.locate(row, col)
        looks = [look for look in self.candidates[cell] if inside(self.puzzle, look)[y][x] == "#"]
        return self._holds(cell, tuple(looks))

    @once
    def monsters(self) -> IntVar:
        most, counts, terms = self.picture_size().area, [], 0
        monster = self.context.monster
        for sightings in open_sightings(
            self.puzzle, self.board, self.candidates, monster, self.watch
        ):
            terms += sum(len(looks) for parts in sightings for _, looks in parts)
            limits.MONSTER_TERMS.check(terms)
            seen = [self.all_of(starmap(self._holds, parts)) for parts in sightings if parts]
            counts.append(LinearExpr.sum(seen) + sightings.count([]))
        monsters = self.cp.new_int_var(0, most, "monsters")
        self.cp.add_max_equality(monsters, counts)
        return monsters

    # For the solver.

    def decode(self, values: Sequence[int]) -> Layout:
        def held(cell: Cell) -> Look:
            if cell in self._literals:
                return next(look for look, x in self._literals[cell].items() if values[x.index])
            return self.candidates[cell][values[self._choices[cell].index]]

        looks = self.twins.with_ids(map(held, self.board.cells()))
        return self.board.in_rows(look.placement for look in looks)

    def literals_for(self, layout: Layout) -> list[Value] | None:
        looks = [(cell, self.twins.first(x)) for cell, x in self.puzzle.arranged(layout).items()]
        if any(look not in self.candidates[cell] for cell, look in looks):
            return None
        return [
            self._holds(cell, (look,)) for cell, look in looks if len(self.candidates[cell]) > 1
        ]

    def values_for(self, cell: Cell, look: Look) -> Iterator[tuple[IntVar, int]]:
        if cell in self._literals:
            yield from ((literal, each is look) for each, literal in self._literals[cell].items())
        elif look in self.candidates[cell]:
            yield self._choices[cell], self.candidates[cell].index(look)

    def open_choices(self) -> int:
        return size(self.candidates) - self.board.area

    def size(self) -> dict[str, int]:
        return {"candidates": size(self.candidates), **super().size()}

    @once
    def _holds(self, cell: Cell, looks: tuple[Look, ...]) -> IntVar:
        return self.shows(cell, looks)

    def _tie(self, cell: Cell) -> None:
        if cell in self._literals and cell in self._choices:
            self.cp.add_map_domain(self._choices[cell], list(self._literals[cell].values()))

    @cached_property
    def _homes(self) -> dict[int, dict[Cell, list[Look]]]:
        homes: dict[int, dict[Cell, list[Look]]] = defaultdict(dict)
        for cell, looks in self.candidates.items():
            for look in looks:
                homes[look.tile].setdefault(cell, []).append(look)
        return homes


def name_of(cell: Cell) -> str:
    return f"r{cell[0]}c{cell[1]}"


def describe(look: Look) -> str:
    turns, flipped = look.poses[0]
    return f"tile{look.tile}_turns{turns}{'_flipped' if flipped else ''}"
