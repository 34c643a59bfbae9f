"""The model's variables, in the puzzle's words.

Each cell holds one of its candidates. That choice has two forms, a Boolean for each candidate
and one integer; either is made on first use, and they are tied together if both are. Everything
else is defined from them, so rules and own constraints work under every encoding, and no helper
is ever left free to multiply a count.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from operator import attrgetter

from ortools.sat.python.cp_model import CpModel, Domain, IntVar, LinearExpr

from csp.errors import InputError
from csp.grid import SIDE_NAMES, Cell, Layout
from csp.jigsaw.cpsat.consistency import Candidates
from csp.jigsaw.graph import Partners
from csp.jigsaw.problem import Problem
from csp.jigsaw.tiles import Label, Look
from csp.watch import Watch

LARGEST = 2**40  # ids and labels above this could overflow CP-SAT's sums


class Variables:
    def __init__(
        self, problem: Problem, candidates: Candidates, partners: Partners, watch: Watch
    ) -> None:
        self.cp = CpModel()
        self.puzzle, self.board, self.seams = problem.puzzle, problem.board, problem.seams
        self.candidates = candidates
        self.partners = partners
        self._problem, self._watch = problem, watch
        self._literals: dict[Cell, dict[Look, IntVar]] = {}
        self._choices: dict[Cell, IntVar] = {}
        self._defined: dict[str, IntVar] = {}

    # For own constraints and rules.

    def tile(self, row: int, col: int) -> IntVar:
        """The id of the tile in a cell."""
        if self._largest_id > LARGEST:
            raise InputError("tile ids above 2**40 are too large for CP-SAT; use model.at")
        return self.value(self._cell(row, col), "tile", attrgetter("tile"))

    def side(self, row: int, col: int, side: str) -> IntVar:
        """The label that a cell shows to the north, east, south or west."""
        if side not in SIDE_NAMES:
            raise InputError(f"a side is one of {', '.join(SIDE_NAMES)}; not {side!r}")
        index = SIDE_NAMES.index(side)
        return self.value(self._cell(row, col), side, lambda look: self.code(look.sides[index]))

    def at(self, tile: int, row: int, col: int) -> IntVar:
        """A literal: the tile lies in the cell. It is false where that is impossible."""
        cell = self._cell(row, col)
        name = f"{_name(cell)}_has_{tile}"
        if name not in self._defined:
            self._defined[name] = self.shows(cell, self.homes(tile).get(cell, []), name)
        return self._defined[name]

    def beside(self, tile: int, row: int, col: int) -> LinearExpr:
        """1 if the tile lies in another cell that shares a seam with this one, else 0."""
        cell = self._cell(row, col)
        around = {other for _, other in self.board.neighbours(cell, self._problem.wrap)} - {cell}
        return LinearExpr.sum([self.at(tile, *other) for other in sorted(around)])

    def used(self, tile: int) -> IntVar:
        """A literal: the tile is on the board, and no spare."""
        return self._of_tile(tile, "used", lambda cell, look: 1, spare=0)

    def row(self, tile: int) -> IntVar:
        """The tile's row; -1 for a spare."""
        return self._of_tile(tile, "row", lambda cell, look: cell[0], spare=-1)

    def col(self, tile: int) -> IntVar:
        """The tile's column; -1 for a spare."""
        return self._of_tile(tile, "col", lambda cell, look: cell[1], spare=-1)

    def turns(self, tile: int) -> IntVar:
        """The tile's clockwise quarter turns; 0 for a spare."""
        return self._of_tile(tile, "turns", lambda cell, look: look.turns, spare=0)

    def flipped(self, tile: int) -> IntVar:
        """A literal: the tile is flipped. It is false for a spare."""
        return self._of_tile(tile, "flipped", lambda cell, look: int(look.flipped), spare=0)

    # For encodings and rules.

    def literals(self, cell: Cell) -> dict[Look, IntVar]:
        """A Boolean for each of a cell's candidates, of which exactly one is true."""
        if cell not in self._literals:
            self._watch.tick()
            new, place = self.cp.new_bool_var, _name(cell)
            literals = {look: new(f"{place}_{_describe(look)}") for look in self.candidates[cell]}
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

    def new(self, cell: Cell, name: str, values: Collection[int]) -> IntVar:
        """A variable over some values. The caller must tie it to the cell's choice."""
        self._watch.tick()
        domain = Domain.from_values(list(values) or [0])
        return self.cp.new_int_var_from_domain(domain, f"{_name(cell)}_{name}")

    def value(self, cell: Cell, name: str, of: Callable[[Look], int]) -> IntVar:
        """A variable, made once for each name, that equals `of` the look in a cell."""
        key = f"{_name(cell)}_{name}"
        if key not in self._defined:
            values = [of(look) for look in self.candidates[cell]]
            variable = self._defined[key] = self.new(cell, name, values)
            if cell in self._literals:
                literals = list(self._literals[cell].values())
                self.cp.add(variable == LinearExpr.weighted_sum(literals, values))
            elif values:
                self.cp.add_element(self.choice(cell), values, variable)
        return self._defined[key]

    def shows(self, cell: Cell, looks: Sequence[Look], name: str = "") -> IntVar:
        """A literal: the cell holds one of these candidates."""
        self._watch.tick()
        literals = self._literals.get(cell)
        if literals is not None and len(looks) == 1:
            return literals[looks[0]]
        literal = self.cp.new_bool_var(name or f"{_name(cell)}_set{len(self.cp.proto.variables)}")
        if literals is not None or not looks:
            self.cp.add_exactly_one([~literal, *(self._literals[cell][look] for look in looks)])
        else:
            wanted = set(looks)
            inside = Domain.from_values(
                [k for k, look in enumerate(self.candidates[cell]) if look in wanted]
            )
            for domain, condition in ((inside, literal), (inside.complement(), ~literal)):
                constraint = self.cp.add_linear_expression_in_domain(self.choice(cell), domain)
                constraint.only_enforce_if(condition)
        return literal

    def homes(self, tile: int) -> dict[Cell, list[Look]]:
        """The cells that a tile can lie in, with its looks in each."""
        if tile not in self.puzzle.by_id:
            raise InputError(f"there is no tile {tile!r}")
        return self._homes[tile]

    def code(self, label: Label) -> int:
        """The value that `side` gives a label: itself, or its rank if tiles are over 40 wide."""
        return label if 2**self.puzzle.tile_size <= LARGEST else self._ranks[label]

    def decode(self, values: Sequence[int]) -> Layout:
        """The layout in a solution, given the value of every variable by its index."""
        looks = (
            next(look for look, x in self._literals[cell].items() if values[x.index])
            if cell in self._literals
            else self.candidates[cell][values[self._choices[cell].index]]
            for cell in self.board.cells()
        )
        return self.board.in_rows(look.placement for look in looks)

    def _tie(self, cell: Cell) -> None:
        if cell in self._literals and cell in self._choices:
            self.cp.add_map_domain(self._choices[cell], list(self._literals[cell].values()))

    def _of_tile(self, tile: int, name: str, of: Callable[[Cell, Look], int], spare: int) -> IntVar:
        key = f"tile{tile}_{name}"
        if key not in self._defined:
            groups = defaultdict(list)
            for cell, looks in self.homes(tile).items():
                for look in looks:
                    groups[cell, of(cell, look)].append(look)
            terms = [
                (value - spare) * self.shows(cell, looks)
                for (cell, value), looks in groups.items()
                if value != spare
            ]
            most = max([1, *(value for _, value in groups)])
            variable = self._defined[key] = self.cp.new_int_var(spare, most, key)
            self.cp.add(variable == LinearExpr.sum(terms) + spare)
        return self._defined[key]

    def _cell(self, row: int, col: int) -> Cell:
        if (row, col) not in self.candidates:
            raise InputError(f"cell {row},{col} is off the {self.board} board")
        return row, col

    @cached_property
    def _homes(self) -> dict[int, dict[Cell, list[Look]]]:
        homes: dict[int, dict[Cell, list[Look]]] = {tile: {} for tile in self.puzzle.by_id}
        for cell, looks in self.candidates.items():
            for look in looks:
                homes[look.tile].setdefault(cell, []).append(look)
        return homes

    @cached_property
    def _ranks(self) -> dict[Label, int]:
        labels = sorted({label for look in self.puzzle.looks for label in look.sides})
        return {label: rank for rank, label in enumerate(labels)}

    @cached_property
    def _largest_id(self) -> int:
        return max(self.puzzle.by_id)


def _name(cell: Cell) -> str:
    return f"r{cell[0]}c{cell[1]}"


def _describe(look: Look) -> str:
    turns, flipped = look.poses[0]
    return f"tile{look.tile}_turns{turns}{'_flipped' * flipped}"
