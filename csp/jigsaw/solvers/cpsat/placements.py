"""The variables of the model in `joins.py`: where and how each tile lies, and which edges join."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import ClassVar

from ortools.sat.python.cp_model import CHOOSE_FIRST, SELECT_MAX_VALUE, Domain, IntVar, LinearExpr

from csp.base.grid import EAST, NORTH, SIDES, SOUTH, STEPS, WEST, Cell, Layout, Placement, Pose
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.prune.arcs import Candidates
from csp.jigsaw.puzzle.graph import Edge
from csp.jigsaw.puzzle.tiles import Look
from csp.jigsaw.rules.view import LookTest, Value
from csp.jigsaw.solvers.cpsat.formulation import Formulation, once
from csp.jigsaw.solvers.cpsat.variables import Cells


class Placements(Formulation):
    # Spelling out all-different would rebuild the cell model.
    parameters: ClassVar = {"max_alldiff_domain_size": 1}

    def __init__(
        self,
        problem: Problem,
        edges: Sequence[Edge],
        looks: dict[int, list[Look]],
        pins: dict[int, Cell],
        candidates: Callable[[], Candidates],
        watch: Watch,
    ) -> None:
        """`candidates` is called only if a rule asks what lies in a cell."""
        super().__init__(problem, watch)
        self._candidates, self._looks = candidates, looks
        self.seam_count = sum(seam.first != seam.second for seam in problem.seams)
        self.pose: dict[int, dict[Pose, IntVar]] = {}
        self.place: dict[int, IntVar] = {}  # a cell's number, in reading order
        self._axes: dict[int, tuple[IntVar, IntVar]] = {}
        self._used: dict[int, IntVar] = {}
        for tile in watch.each(looks):
            self._add_tile(tile, pins.get(tile))
        self.joined = {edge: self.cp.new_bool_var(f"join_{edge}") for edge in edges}
        self.joins_at: dict[tuple[int, int], list[IntVar]] = defaultdict(list)
        for edge, joined in self.joined.items():
            for tile, side in edge.ends:
                self.joins_at[tile, side].append(joined)
                if problem.has_spares:
                    self.cp.add_implication(joined, self._used[tile])
        # On a torus, a step off one rim comes in at the other.
        self._laps = [(-size, 0, size) if problem.wrap else (0,) for size in self.board]
        self._no_distance = [Domain.from_values(laps) for laps in self._laps]

    def _add_tile(self, tile: int, pin: Cell | None) -> None:
        cp, name, has_spares = self.cp, f"tile{tile}", self.problem.has_spares
        poses = self.pose[tile] = {
            look.poses[0]: cp.new_bool_var(f"{name}_{look.poses[0]}")
            for look in self._looks[tile]
            if not self.problem.match_seams or self.problem.fits_itself(look)
        }
        first = pin or ((-1, -1) if has_spares else (0, 0))
        last = pin or (self.rows - 1, self.cols - 1)
        row, col = self._axes[tile] = (
            cp.new_int_var(first[0], last[0], f"{name}_row"),
            cp.new_int_var(first[1], last[1], f"{name}_col"),
        )
        shelf = -len(self.place) - 1 if has_spares else 0  # a spare has a place of its own
        place = self.place[tile] = cp.new_int_var(shelf, self.board.area - 1, f"{name}_place")
        in_its_cell = cp.add(place == self.cols * row + col)
        if not has_spares:
            cp.add_exactly_one(poses.values())
            return
        used = self._used[tile] = cp.new_bool_var(f"{name}_used")
        cp.add_exactly_one([~used, *poses.values()])
        in_its_cell.only_enforce_if(used)
        self.post([row >= 0, col >= 0], used)
        self.post([row == -1, col == -1, place == shelf], ~used)

    # For the constraints.

    def add_step(self, tile: int, side: int, other: int, only_if: IntVar) -> None:
        """The other tile lies one cell from this one, the way that its pose turns this side."""
        poses = self.pose[tile]
        steps = [STEPS[pose.moves(side)] for pose in poses]
        for axis, (start, end) in enumerate(zip(self._axes[tile], self._axes[other], strict=True)):
            # start + step - end, as one call: this runs for every edge.
            weights = [1, *(step[axis] for step in steps), -1]
            distance = LinearExpr.weighted_sum([start, *poses.values(), end], weights)
            arrives = self.cp.add_linear_expression_in_domain(distance, self._no_distance[axis])
            arrives.only_enforce_if(only_if)

    def on_rim(self, tile: int) -> list[Value]:
        """For each direction, a literal: no other tile lies that way."""
        if self.context.wrap:
            return [self.all_of(size == 1) for size in (self.rows, self.cols) * 2]
        return self._at_ends(tile)

    def branch_on_the_first_cell(self) -> None:
        """Among spares nothing is forced until one tile is down, and then nearly everything is."""
        firsts = [
            self.all_of(self.at(tile, 0, 0), posed)
            for tile, poses in self.watch.each(self.pose.items())
            for posed in poses.values()
        ]
        self.cp.add_exactly_one(firsts)
        self.cp.add_decision_strategy(firsts, CHOOSE_FIRST, SELECT_MAX_VALUE)

    # For rules; `View` says what each means.

    def row(self, tile: int) -> IntVar:
        self.looks_of(tile)
        return self._axes[tile][0]

    def col(self, tile: int) -> IntVar:
        self.looks_of(tile)
        return self._axes[tile][1]

    @once
    def at(self, tile: int, row: int, col: int) -> Value:
        self.cell(row, col)
        return self.all_of(self._is(tile, 0, row), self._is(tile, 1, col))

    def looks_like(self, tile: int, looks: Collection[Look]) -> Value:
        poses = self.pose[tile]
        chosen = [poses[look.poses[0]] for look in looks if look.poses[0] in poses]
        return self.variable(LinearExpr.sum(chosen), 0, 1, f"tile{tile}_looks")

    def next_to(self, tile: int, side: int, other: int) -> Value:
        distances = (self.row(other) - self.row(tile), self.col(other) - self.col(tile))
        steps = (
            self.any_of(distance == step + lap for lap in laps)
            for distance, step, laps in zip(distances, STEPS[side], self._laps, strict=True)
        )
        return self.all_of(self.used(tile), self.used(other), *steps)

    def used(self, tile: int) -> Value:
        return self._used[tile] if tile in self._used else super().used(tile)

    def how_many(self, test: LookTest) -> Value:
        rims, passes = sorted({self.board.rim(cell) for cell in self.board.cells()}), []
        for tile, looks in self.watch.each(self._looks.items()):
            passing = {rim: [look for look in looks if test(look, rim)] for rim in rims}
            if all(each == passing[rims[0]] for each in passing.values()):
                passes.append(self.looks_like(tile, passing[rims[0]]))
                continue
            for rim, some in passing.items():
                ends = (x if on else ~x for x, on in zip(self._at_ends(tile), rim, strict=True))
                if some:
                    passes.append(self.all_of(self.looks_like(tile, some), *ends))
        return LinearExpr.sum(passes)

    def tile(self, row: int, col: int) -> Value:
        return self.cells([self.cell(row, col)]).tile(row, col)

    def side(self, row: int, col: int, side: str) -> Value:
        return self.cells([self.cell(row, col)]).side(row, col, side)

    def pixel(self, row: int, col: int) -> Value:
        return self.cells([self.locate(row, col)[0]]).pixel(row, col)

    def monsters(self) -> Value:
        return self.cells(list(self.board.cells())).monsters()

    def cells(self, wanted: Collection[Cell]) -> Cells:
        """The cell model's variables, with those of some cells tied to the tiles' places."""
        self._cells.watch = self.watch
        for cell in wanted:
            self._tie(cell)
        return self._cells

    # For the solver.

    def decode(self, values: Sequence[int]) -> Layout:
        laid = {
            values[self.place[tile].index]: Placement(tile, *pose)
            for tile, poses in self.pose.items()
            for pose, posed in poses.items()
            if values[posed.index]
        }
        return self.board.in_rows(laid[place] for place in range(self.board.area))

    def literals_for(self, layout: Layout) -> list[Value] | None:
        looks = self.puzzle.arranged(layout).items()
        if any(look.poses[0] not in self.pose[look.tile] for _, look in looks):
            return None
        posed = [self.pose[look.tile][look.poses[0]] for _, look in looks]
        return [*posed, *(self.at(look.tile, *cell) for cell, look in looks)]

    def values_for(self, cell: Cell, look: Look) -> Iterator[tuple[IntVar, int]]:
        yield from zip(self._axes[look.tile], cell, strict=True)
        yield from ((posed, pose == look.poses[0]) for pose, posed in self.pose[look.tile].items())

    def open_choices(self) -> int:
        return 1 + len(self.joined) - self.seam_count

    def is_rigid(self) -> bool:
        # With no edge to spare, all are joined, and each fixes one tile from the other.
        if self.problem.has_spares or self.context.wrap or not self.problem.match_seams:
            return False
        return len(self.joined) == self.seam_count and all(e.way != "either" for e in self.joined)

    @once
    def _is(self, tile: int, axis: int, value: int) -> Value:
        return self.all_of((self.row(tile), self.col(tile))[axis] == value)

    def _at_ends(self, tile: int) -> list[Value]:
        ends = {NORTH: (0, 0), EAST: (1, self.cols - 1), SOUTH: (0, self.rows - 1), WEST: (1, 0)}
        return [self._is(tile, *ends[side]) for side in SIDES]

    @cached_property
    def _cells(self) -> Cells:
        cells = Cells(self.problem, self._candidates(), {}, self.watch)
        cells.cp = self.cp
        return cells

    @once
    def _tie(self, cell: Cell) -> None:
        for look, literal in self._cells.literals(cell).items():
            posed = self.pose[look.tile].get(look.poses[0], False)
            self.post([self.at(look.tile, *cell), posed], literal)
