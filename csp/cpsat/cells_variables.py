"""The cell model's variables: each cell holds one of its candidates.

A cell's choice has two representations: a Boolean for each candidate (`literals`), and one integer
(`choice`). Each is created on first use, and the two are channelled if both exist. Everything that
a rule can ask is defined from them.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property

from ortools.sat.python.cp_model import Domain, IntVar, LinearExpr

from csp.base import limits
from csp.base.errors import InputError
from csp.base.grid import Cell, Layout, Placement
from csp.base.watch import Watch
from csp.cpsat.formulation import Formulation, once
from csp.cpsat.ledger import DEFINITIONS, Family, Ledger
from csp.cpsat.prune.arcs import Candidates
from csp.cpsat.prune.sightings import open_sightings
from csp.cpsat.prune.steps import size
from csp.jigsaw.graph import Partners
from csp.jigsaw.monsters import inside
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.view import LookTest, Value
from csp.jigsaw.symmetry import Twins
from csp.jigsaw.tiles import LARGEST, Label, Look

# A name that starts with "r{}c{}" is filled in with a cell's row and column, as in "r0c4_choice".
CANDIDATE = Family("r{}c{}_{}", "The cell holds that tile in that pose.")
CHOICE = Family("r{}c{}_choice", "Which of its candidates the cell holds, counted from 0.")
TILE = Family("r{}c{}_tile", "The id of the tile in the cell.")
SIDE = Family("r{}c{}_{}", "The label that the cell shows on that side.")
HAS = Family("r{}c{}_has_{}", "The cell holds that tile, in any pose.")
ONE_OF = Family("r{}c{}_one_of_{n}", "The cell holds one of some candidates.")
ROW = Family("tile{}_row", "The row in which the tile lies.")
COL = Family("tile{}_col", "The column in which the tile lies.")
MONSTER = Family("monster_{n}", "A monster lies at one place in the picture.")
MONSTERS = Family("monsters", "How many monsters the picture has.")


class CellModel(Formulation):
    """A choice among its candidates for each cell. `cells.py` has the constraints."""

    def __init__(
        self,
        problem: Problem,
        candidates: Candidates,
        partners: Partners,
        watch: Watch,
        twins: Twins | None = None,
        ledger: Ledger | None = None,
    ) -> None:
        """Set up the model, with no variables yet.

        `partners` has the labels that each label may meet across a seam. If `twins` is given, the
        first tile of each kind stands for the whole kind, until `contents` hands out the real ids.
        """
        super().__init__(problem, watch, ledger)
        self.twins = twins or Twins(problem.puzzle, ())
        if self.twins.kinds:
            candidates = {
                cell: list(dict.fromkeys(self.twins.first(look) for look in looks))
                for cell, looks in watch.ticking(candidates.items())
            }
        limits.CANDIDATES.check(size(candidates))
        self.candidates = candidates
        self.partners = partners
        self.seams = problem.seams
        self._literals: dict[Cell, dict[Look, IntVar]] = {}
        self._choices: dict[Cell, IntVar] = {}

    # For encodings.

    def literals(self, cell: Cell) -> dict[Look, IntVar]:
        """A Boolean for each of a cell's candidates, of which exactly one is true."""
        if cell not in self._literals:
            self.watch.tick()
            self._literals[cell] = {
                look: self.ledger.new_bool(CANDIDATE, *cell, _name_of(look))
                for look in self.candidates[cell]
            }
            with self.ledger.under(DEFINITIONS):
                self.cp.add_exactly_one(self._literals[cell].values())
                self._channel(cell)
        return self._literals[cell]

    def choice(self, cell: Cell) -> IntVar:
        """The position, in `candidates[cell]`, of the look that a cell holds."""
        if cell not in self._choices:
            self._choices[cell] = self.new(range(len(self.candidates[cell])), CHOICE, *cell)
            with self.ledger.under(DEFINITIONS):
                if not self.candidates[cell]:
                    self.post(False)
                self._channel(cell)
        return self._choices[cell]

    def _channel(self, cell: Cell) -> None:
        if cell in self._literals and cell in self._choices:
            self.cp.add_map_domain(self._choices[cell], list(self._literals[cell].values()))

    def has_literals(self, cell: Cell) -> bool:
        return cell in self._literals

    def new(self, values: Collection[int], family: Family, *parts: object) -> IntVar:
        """A new variable with these values as its domain. The caller must constrain it."""
        self.watch.tick()
        # CP-SAT refuses an empty domain, so use {0}. The caller's constraints are then infeasible.
        return self.ledger.new_int(Domain.from_values(list(values) or [0]), family, *parts)

    def value(self, cell: Cell, of: Callable[[Look], int], family: Family, *parts: str) -> IntVar:
        """A variable that equals `of(look)`, where `look` is the look that the cell holds."""
        values = tuple(of(look) for look in self.candidates[cell])
        return self._value(cell, values, family, parts)

    @once
    def _value(
        self, cell: Cell, values: tuple[int, ...], family: Family, parts: tuple[str, ...]
    ) -> IntVar:
        variable = self.new(values, family, *cell, *parts)
        if cell in self._literals:
            literals = list(self._literals[cell].values())
            self.cp.add(variable == LinearExpr.weighted_sum(literals, values))
        elif values:
            self.cp.add_element(self.choice(cell), values, variable)
        return variable

    def shows(
        self, cell: Cell, looks: Sequence[Look], family: Family = ONE_OF, *parts: object
    ) -> IntVar:
        """A literal: the cell holds one of these candidates."""
        self.watch.tick()
        if cell in self._literals and len(looks) == 1:
            return self._literals[cell][looks[0]]
        shown = self.ledger.new_bool(family, *cell, *parts)
        if cell in self._literals or not looks:  # with no looks, this just makes `shown` false
            self.cp.add_exactly_one([~shown, *(self._literals[cell][look] for look in looks)])
            return shown
        wanted = set(looks)
        positions = [k for k, look in enumerate(self.candidates[cell]) if look in wanted]
        among = Domain.from_values(positions)
        choice = self.choice(cell)
        self.cp.add_linear_expression_in_domain(choice, among).only_enforce_if(shown)
        self.cp.add_linear_expression_in_domain(choice, among.complement()).only_enforce_if(~shown)
        return shown

    @once
    def _holds(self, cell: Cell, looks: tuple[Look, ...]) -> IntVar:
        """A memoized `shows`, for sets of candidates that are asked about repeatedly."""
        return self.shows(cell, looks)

    def homes(self, tile: int) -> dict[Cell, list[Look]]:
        """The cells that a tile can lie in, with its looks in each."""
        self.looks_of(tile)  # raises for an unknown tile
        return self._homes[tile]

    @cached_property
    def _homes(self) -> dict[int, dict[Cell, list[Look]]]:
        homes: dict[int, dict[Cell, list[Look]]] = defaultdict(dict)
        for cell, looks in self.candidates.items():
            for look in looks:
                homes[look.tile].setdefault(cell, []).append(look)
        return homes

    def code(self, label: Label) -> int:
        """A label as the model holds it: itself, or its rank if labels would overflow CP-SAT."""
        return self.puzzle.code(label)

    # For rules; `View` says what each means.

    @once
    def tile(self, row: int, col: int) -> IntVar:
        cell = self.cell(row, col)
        if any(look.tile > LARGEST for look in self.candidates[cell]):
            raise InputError("tile ids above 2**40 are too large for CP-SAT; use model.at")
        return self.value(cell, lambda look: look.tile, TILE)

    @once
    def side(self, row: int, col: int, side: str) -> IntVar:
        index = self.direction(side)
        return self.value(
            self.cell(row, col), lambda look: self.code(look.sides[index]), SIDE, side
        )

    @once
    def at(self, tile: int, row: int, col: int) -> IntVar:
        cell = self.cell(row, col)
        return self.shows(cell, self.homes(tile).get(cell, []), HAS, tile)

    @once
    def row(self, tile: int) -> IntVar:
        # A spare is in no cell, so its sum is 0. Counting rows from 1 then gives it row -1.
        from_one = sum((row + 1) * self.at(tile, row, col) for row, col in self.homes(tile))
        return self.variable(from_one - 1, self._least_coordinate, self.rows - 1, ROW, tile)

    @once
    def col(self, tile: int) -> IntVar:
        from_one = sum((col + 1) * self.at(tile, row, col) for row, col in self.homes(tile))
        return self.variable(from_one - 1, self._least_coordinate, self.cols - 1, COL, tile)

    @property
    def _least_coordinate(self) -> int:
        """-1 only if a tile can be in no cell, since CP-SAT judges a divisor by its domain."""
        may_be_absent = self.problem.has_spares or "each_tile_once" in self.problem.left_out
        return -1 if may_be_absent else 0

    def looks_like(self, tile: int, looks: Collection[Look]) -> IntVar:
        return self._looks_like(tile, tuple(looks))

    @once
    def _looks_like(self, tile: int, looks: tuple[Look, ...]) -> IntVar:
        places = []
        for cell, candidates in self.homes(tile).items():
            if fitting := [look for look in candidates if look in looks]:
                places.append(self.shows(cell, fitting))
        return self.posed_variable(tile, looks, LinearExpr.sum(places))

    def next_to(self, tile: int, side: int, other: int) -> Value:
        pairs = []
        for cell in self.homes(tile):
            beyond = dict(self.board.neighbours(cell, self.context.wrap)).get(side)
            if beyond in self.homes(other):
                pairs.append(self.all_of(self.at(tile, *cell), self.at(other, *beyond)))
        return self.any_of(pairs)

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
        upper_bound = self.picture_size().area
        counts = []  # the number of sightings, for each orientation of the monster
        terms = 0  # the size of the encoding so far
        for sightings in open_sightings(
            self.puzzle, self.board, self.candidates, self.context.monster, self.watch
        ):
            # A possible sighting is given as its `needs`, which `_is_seen` explains.
            terms += sum(len(looks) for needs in sightings for _, looks in needs)
            limits.MONSTER_TERMS.check(terms)
            counts.append(LinearExpr.sum([self._is_seen(needs) for needs in sightings]))
        monsters = self.ledger.new_int(Domain(0, upper_bound), MONSTERS)
        self.cp.add_max_equality(monsters, counts)
        return monsters

    def _is_seen(self, needs: Sequence[tuple[Cell, tuple[Look, ...]]]) -> Value:
        """1 if each cell in `needs` holds one of the looks that a monster needs in that cell."""
        literals = [self._holds(cell, looks) for cell, looks in needs]
        if not literals:  # the monster is there whatever is chosen
            return 1
        if len(literals) == 1:
            return literals[0]
        return self.conjunction(literals, self.ledger.new_bool(MONSTER))

    # For the solver; `Formulation` says what each means.

    def contents(self, values: Sequence[int]) -> dict[Cell, list[Placement]]:
        cells = list(self.board.cells())
        looks = self.twins.with_ids(self._held(cell, values) for cell in cells)
        return {cell: [look.placement] for cell, look in zip(cells, looks, strict=True)}

    def _held(self, cell: Cell, values: Sequence[int]) -> Look:
        if cell in self._literals:
            return next(look for look, held in self._literals[cell].items() if values[held.index])
        return self.candidates[cell][values[self._choices[cell].index]]

    def literals_for(self, layout: Layout) -> list[Value] | None:
        looks = {
            cell: self.twins.first(look) for cell, look in self.puzzle.arranged(layout).items()
        }
        if any(look not in self.candidates[cell] for cell, look in looks.items()):
            return None
        open_cells = [cell for cell in looks if len(self.candidates[cell]) > 1]
        return [self._holds(cell, (looks[cell],)) for cell in open_cells]

    def values_for(self, cell: Cell, look: Look) -> Iterator[tuple[IntVar, int]]:
        if cell in self._literals:
            for candidate, literal in self._literals[cell].items():
                yield literal, int(candidate is look)
        elif look in self.candidates[cell]:
            yield self._choices[cell], self.candidates[cell].index(look)

    def open_choices(self) -> int:
        return size(self.candidates) - self.board.area

    def size(self) -> dict[str, int]:
        return {"candidates": size(self.candidates), **super().size()}


def _name_of(look: Look) -> str:
    name = f"tile{look.tile}_turns{look.turns}"
    return f"{name}_flipped" if look.flipped else name
