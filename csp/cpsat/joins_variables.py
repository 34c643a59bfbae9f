"""The variables of the model in `joins.py`: where and how each tile lies, and which edges join."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import chain

from ortools.sat.python.cp_model import (
    CHOOSE_FIRST,
    PARTIAL_FIXED_SEARCH,
    SELECT_MAX_VALUE,
    Domain,
    IntVar,
    LinearExpr,
)

from csp.base.grid import (
    EAST,
    NORTH,
    SIDE_NAMES,
    SIDES,
    SOUTH,
    STEPS,
    WEST,
    Cell,
    Layout,
    Placement,
    Pose,
    Rim,
)
from csp.base.watch import Watch
from csp.cpsat.cells_variables import COL, ROW, CellModel
from csp.cpsat.formulation import Formulation, once
from csp.cpsat.ledger import DEFINITIONS, Family
from csp.cpsat.logic import reify
from csp.cpsat.prune.edges import JoinsDomains, has_edges_to_spare
from csp.jigsaw.graph import End
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.view import LookTest, Value
from csp.jigsaw.tiles import Look

POSE = Family("tile{}_{}", "The tile has that pose: r1 is one turn, f1 a flip and a turn.")
PLACE = Family("tile{}_place", "The number of the tile's cell, in reading order.")
USED = Family("tile{}_used", "The tile is on the board, and no spare.")
JOIN = Family("join_{}", "Those two sides are joined.")
JOIN_ONE_WAY = Family("join_{}_{}", "Sides that fit either way are joined, in that way.")
DEPTH = Family("tile{}_{}_depth", "How many tiles lie between that side and the rim.")
OUTER = Family("tile{}_{}_on_rim", "That side lies on the rim, so its depth is 0.")
SIDEWAYS = Family("tile{}_sideways", "The tile is turned once or three times.")
BLOCK = Family("block_{n}", "Four edges that close round one point are all joined.")
DEEP = Family("tile{}_{}_is_deep", "That side lies far from the rim.")
INSIDE = Family("tile{}_is_inside", "All the tile's sides lie far from the rim.")
START = Family("start_{n}", "A first guess: a tile is inside, and a certain edge of it is joined.")
IN_ROW = Family("tile{}_in_row_{}", "The tile lies in that row.")
IN_COL = Family("tile{}_in_col_{}", "The tile lies in that column.")
AT = Family("tile{}_at_r{}c{}", "The tile lies in that cell.")
FIRST = Family("first_is_tile{}_{}", "The top left cell has that tile in that pose.")

# We branch first on tiles that lie this deep or, on a small board, a third of the way in. On boards
# from 10x10 to 19x19, 3 took fewer conflicts than 2 or 4.
WELL_INSIDE = 3
STARTING_TILES = 30  # of so many, one nearly always lies that deep


class JoinsModel(Formulation):
    """A row, a column and a pose for each tile, and a Boolean for each edge of the graph."""

    def __init__(self, problem: Problem, domains: JoinsDomains, watch: Watch) -> None:
        super().__init__(problem, watch)
        # Stop CP-SAT from expanding all-different into a Boolean for each tile and cell.
        self.parameters["max_alldiff_domain_size"] = 1
        self._candidates = domains.candidates
        self._blocks = domains.blocks
        self._looks = domains.looks
        # On a torus one cell thick a tile meets itself, and that seam is no edge of the graph.
        self.seam_count = sum(seam.first != seam.second for seam in problem.seams)

        # These four dicts are keyed by the tile's id. Of several poses that give one look, only the
        # first, `look.poses[0]`, has a Boolean.
        self.pose: dict[int, dict[Pose, IntVar]] = {}
        self._row: dict[int, IntVar] = {}
        self._col: dict[int, IntVar] = {}
        self._used: dict[int, IntVar] = {}  # empty unless there are spares
        for tile in watch.ticking(domains.looks):
            self._add_tile(tile, domains.pins.get(tile))

        # These two are keyed by a tile and one of its sides. They are empty if no edge is to spare,
        # on a torus, which has no rim, and on a single row, where they only cost time.
        self.depth: dict[tuple[int, int], Value] = {}
        self.is_outer: dict[tuple[int, int], IntVar] = {}
        # On a full square, the south and west depths are expressions of the north and east ones.
        self.opposite_depths_are_tied = self.rows == self.cols and not problem.has_spares
        if has_edges_to_spare(problem, domains.edges) and not problem.wrap and min(self.board) > 1:
            for tile in watch.ticking(domains.looks):
                self._add_depths(tile)

        ways = Counter(edge.ends for edge in domains.edges)
        self.joined = {
            edge: self.ledger.new_bool(
                JOIN_ONE_WAY if ways[edge.ends] > 1 else JOIN, edge, edge.way
            )
            for edge in watch.ticking(domains.edges)
        }
        # For a tile and one of its sides, the Booleans of all the edges at that side.
        self.joins_at: dict[tuple[int, int], list[IntVar]] = defaultdict(list)
        for edge, joined in self.joined.items():
            for tile, side in edge.ends:
                self.joins_at[tile, side].append(joined)
                if problem.has_spares:
                    self.cp.add_implication(joined, self._used[tile])

    def _add_tile(self, tile: int, pin: Cell | None) -> None:
        problem, ledger = self.problem, self.ledger
        # On a torus one cell thick, a look is of use only if it fits its own far side.
        self.pose[tile] = {
            look.poses[0]: ledger.new_bool(POSE, tile, look.poses[0])
            for look in self._looks[tile]
            if not problem.match_seams or problem.fits_itself(look)
        }
        lowest = -1 if problem.has_spares else 0  # a spare is in row -1 and column -1
        top, left = pin or (lowest, lowest)
        bottom, right = pin or (self.rows - 1, self.cols - 1)
        row = self._row[tile] = ledger.new_int(Domain(top, bottom), ROW, tile)
        col = self._col[tile] = ledger.new_int(Domain(left, right), COL, tile)
        if not problem.has_spares:
            self.cp.add_exactly_one(self.pose[tile].values())
            return
        used = self._used[tile] = ledger.new_bool(USED, tile)
        self.cp.add_exactly_one([~used, *self.pose[tile].values()])
        self.post([row >= 0, col >= 0], used)
        self.post([row == -1, col == -1], ~used)

    def _add_depths(self, tile: int) -> None:
        """Opposite depths add up to the board's length less one. A spare's are all 0."""
        deepest = max(self.board) - 1

        def new(side: int) -> IntVar:
            return self.ledger.new_int(Domain(0, deepest), DEPTH, tile, SIDE_NAMES[side])

        north, east = new(NORTH), new(EAST)
        south: Value = deepest - north
        west: Value = deepest - east
        if not self.opposite_depths_are_tied:
            south, west = new(SOUTH), new(WEST)
            used = self._used.get(tile, 1)
            turned = [posed for pose, posed in self.pose[tile].items() if pose.turns % 2]
            sideways = self.variable(LinearExpr.sum(turned), 0, 1, SIDEWAYS, tile)
            self.cp.add(
                north + south == (self.rows - 1) * used + (self.cols - self.rows) * sideways
            )
            self.cp.add(east + west == (self.cols - 1) * used + (self.rows - self.cols) * sideways)

        for side, depth in zip(SIDES, (north, east, south, west), strict=True):
            self.depth[tile, side] = depth
            is_outer = self.ledger.new_bool(OUTER, tile, SIDE_NAMES[side])
            self.is_outer[tile, side] = reify(self.cp, depth == 0, is_outer)
        # The row is the depth of whichever side faces north, and the column of the one facing west.
        for pose, posed in self.pose[tile].items():
            for axis, direction in ((self._row, NORTH), (self._col, WEST)):
                depth = self.depth[tile, pose.inverse().moves(direction)]
                self.cp.add(axis[tile] == depth).only_enforce_if(posed)

    # For the constraints.

    @cached_property
    def place(self) -> dict[int, IntVar]:
        """For each tile, the number of its cell. Spares have -1, -2 and so on, to differ too."""
        places = {}
        with self.ledger.under(DEFINITIONS):
            for number, tile in enumerate(self.watch.ticking(self.pose), 1):
                spare_place = -number if self._used else 0
                domain = Domain(spare_place, self.board.area - 1)
                place = places[tile] = self.ledger.new_int(domain, PLACE, tile)
                in_its_cell = self.cp.add(place == self.cols * self._row[tile] + self._col[tile])
                if self._used:
                    in_its_cell.only_enforce_if(self._used[tile])
                    self.cp.add(place == spare_place).only_enforce_if(~self._used[tile])
        return places

    @cached_property
    def blocks_at(self) -> dict[End, list[IntVar]]:
        """For each end of each edge, a Boolean for each block that has it.

        It is empty if the model has no blocks: if no edge is to spare, or if they are too many.
        """
        if self._blocks is None:
            return {}
        blocks_at: dict[End, list[IntVar]] = {
            End(edge, is_clockwise): [] for edge in self.joined for is_clockwise in (False, True)
        }
        for block in self.watch.ticking(self._blocks):
            is_closed = self.ledger.new_bool(BLOCK)
            for end in block:
                blocks_at[end].append(is_closed)
        return blocks_at

    def add_step(self, tile: int, side: int, other: int, only_if: IntVar) -> None:
        """If `only_if` is true, `other` lies in the cell that this `side` of `tile` faces.

        `side` is numbered on the tile as given, so its direction depends on the tile's pose.
        """
        steps = [STEPS[pose.moves(side)] for pose in self.pose[tile]]
        downs = [down for down, _ in steps]
        rights = [right for _, right in steps]
        self._add_axis_step(self._row, downs, self.rows, tile, other).only_enforce_if(only_if)
        self._add_axis_step(self._col, rights, self.cols, tile, other).only_enforce_if(only_if)

    def _add_axis_step(
        self, axis: dict[int, IntVar], steps: list[int], length: int, tile: int, other: int
    ) -> Value:
        """Post `axis[tile] + step == axis[other]`, where `steps` has the step for each pose."""
        variables = [axis[tile], *self.pose[tile].values(), axis[other]]
        difference = LinearExpr.weighted_sum(variables, [1, *steps, -1])
        return self.cp.add_linear_expression_in_domain(difference, self._zero_offsets[length])

    @cached_property
    def _zero_offsets(self) -> dict[int, Domain]:
        """For the length of each axis, `_laps` as a domain."""
        return {length: Domain.from_values(self._laps(length)) for length in self.board}

    def _laps(self, length: int) -> list[int]:
        """The offsets along an axis that lead to the same cell: 0, and on a torus a whole lap."""
        return [-length, 0, length] if self.context.wrap else [0]

    def on_rim(self, tile: int) -> list[Value]:
        """For north, east, south and west, a literal that is true if no other tile lies there."""
        if not self.context.wrap:
            return self._on_borders(tile)
        # On a torus every side meets a tile: the same tile, if the board is one cell thick.
        is_one_row = self.literal(self.rows == 1)
        is_one_col = self.literal(self.cols == 1)
        return [is_one_row, is_one_col, is_one_row, is_one_col]

    def _on_borders(self, tile: int) -> list[Value]:
        """For north, east, south and west, a literal: the tile is on that border of the board."""
        return [
            self._in_row(tile, 0),
            self._in_col(tile, self.cols - 1),
            self._in_row(tile, self.rows - 1),
            self._in_col(tile, 0),
        ]

    def branch_on_one_tile(self) -> None:
        """Tell CP-SAT where to start, if the graph leaves it a choice."""
        if self.depth:
            self._branch_from_the_inside()
        elif self.problem.has_spares:
            self._branch_on_the_first_cell()

    def _branch_on_the_first_cell(self) -> None:
        """Branch first on the top left cell's tile and pose.

        With spares, nothing propagates until one tile is placed, and then nearly everything does.
        """
        firsts = []
        for tile, poses in self.watch.ticking(self.pose.items()):
            for pose, posed in poses.items():
                conditions = [self.at(tile, 0, 0), posed]
                firsts.append(self.conjunction(conditions, self.ledger.new_bool(FIRST, tile, pose)))
        self.cp.add_exactly_one(firsts)
        self.cp.add_decision_strategy(firsts, CHOOSE_FIRST, SELECT_MAX_VALUE)

    def _branch_from_the_inside(self) -> None:
        """Branch first on the edges of a tile that is supposed to lie far from the rim.

        Its blocks must then extend in every direction, so a false edge fails soon. CP-SAT's own
        order excuses each failure by moving the tile to the rim, and takes 10 to 50 times as long.
        """
        least = min(WELL_INSIDE, (min(self.board) - 1) // 3)
        joins = {tile: [self.joins_at[tile, side] for side in SIDES] for tile in self.pose}
        inner = [tile for tile in self.pose if all(joins[tile])]
        inner.sort(key=lambda tile: sum(map(len, joins[tile])))
        starts = []
        for tile in inner[:STARTING_TILES]:
            are_deep = [self._is_deep(tile, side, least) for side in SIDES]
            is_inside = self.conjunction(are_deep, self.ledger.new_bool(INSIDE, tile))
            for joined in chain.from_iterable(joins[tile]):
                starts.append(self.conjunction([is_inside, joined], self.ledger.new_bool(START)))
        self.cp.add_decision_strategy(starts, CHOOSE_FIRST, SELECT_MAX_VALUE)
        self.parameters["search_branching"] = PARTIAL_FIXED_SEARCH  # then CP-SAT's own order

    def _is_deep(self, tile: int, side: int, least: int) -> IntVar:
        is_deep = self.ledger.new_bool(DEEP, tile, SIDE_NAMES[side])
        return reify(self.cp, self.depth[tile, side] >= least, is_deep)

    # For rules about tiles; `View` says what each means.

    def row(self, tile: int) -> IntVar:
        self.looks_of(tile)  # raises for an unknown tile
        return self._row[tile]

    def col(self, tile: int) -> IntVar:
        self.looks_of(tile)  # raises for an unknown tile
        return self._col[tile]

    @once
    def _in_row(self, tile: int, row: int) -> IntVar:
        return reify(self.cp, self.row(tile) == row, self.ledger.new_bool(IN_ROW, tile, row))

    @once
    def _in_col(self, tile: int, col: int) -> IntVar:
        return reify(self.cp, self.col(tile) == col, self.ledger.new_bool(IN_COL, tile, col))

    @once
    def at(self, tile: int, row: int, col: int) -> IntVar:
        self.cell(row, col)  # raises for a cell off the board
        both = [self._in_row(tile, row), self._in_col(tile, col)]
        return self.conjunction(both, self.ledger.new_bool(AT, tile, row, col))

    def looks_like(self, tile: int, looks: Collection[Look]) -> Value:
        return self._looks_like(tile, tuple(looks))

    @once
    def _looks_like(self, tile: int, looks: tuple[Look, ...]) -> IntVar:
        poses = self.pose[tile]
        chosen = [poses[look.poses[0]] for look in looks if look.poses[0] in poses]
        return self.posed_variable(tile, looks, LinearExpr.sum(chosen))

    def used(self, tile: int) -> Value:
        return self._used[tile] if tile in self._used else super().used(tile)

    def next_to(self, tile: int, side: int, other: int) -> Value:
        down, right = STEPS[side]
        rows_apart = self.row(other) - self.row(tile)
        cols_apart = self.col(other) - self.col(tile)
        return self.all_of(
            self.used(tile),
            self.used(other),
            self.any_of(rows_apart == down + lap for lap in self._laps(self.rows)),
            self.any_of(cols_apart == right + lap for lap in self._laps(self.cols)),
        )

    def how_many(self, test: LookTest) -> Value:
        # A cell's `Rim` says which of its four sides are on the rim. A board has few distinct ones.
        rims = sorted({self.board.rim(cell) for cell in self.board.cells()})
        passes = []
        for tile, looks in self.watch.ticking(self._looks.items()):
            passing_by_rim = {rim: [look for look in looks if test(look, rim)] for rim in rims}
            at_first_rim = passing_by_rim[rims[0]]
            is_same_everywhere = all(passing == at_first_rim for passing in passing_by_rim.values())
            if is_same_everywhere:
                passes.append(self.looks_like(tile, at_first_rim))
                continue
            for rim, passing in passing_by_rim.items():
                if passing:
                    has_passing_look = self.looks_like(tile, passing)
                    passes.append(self.all_of(has_passing_look, self._has_rim(tile, rim)))
        return LinearExpr.sum(passes)

    def _has_rim(self, tile: int, rim: Rim) -> list[Value]:
        """Literals that are all true if the tile's cell has just those sides on the rim."""
        return [
            on_border if is_on_rim else ~on_border
            for on_border, is_on_rim in zip(self._on_borders(tile), rim, strict=True)
        ]

    # For rules about cells. These use the cell model's variables, which are created and channelled
    # to the tiles' variables only for the cells that a rule asks about.

    def tile(self, row: int, col: int) -> Value:
        return self._tied([self.cell(row, col)]).tile(row, col)

    def side(self, row: int, col: int, side: str) -> Value:
        return self._tied([self.cell(row, col)]).side(row, col, side)

    def pixel(self, row: int, col: int) -> Value:
        cell, _ = self.locate(row, col)
        return self._tied([cell]).pixel(row, col)

    def monsters(self) -> Value:
        return self._tied(list(self.board.cells())).monsters()

    def _tied(self, cells: Collection[Cell]) -> CellModel:
        """The cell model, with these cells channelled to the tiles' variables."""
        self._cells.watch = self.watch
        for cell in cells:
            self._tie(cell)
        return self._cells

    @cached_property
    def _cells(self) -> CellModel:
        return CellModel(
            self.problem, self._candidates(), partners={}, watch=self.watch, ledger=self.ledger
        )

    @once
    def _tie(self, cell: Cell) -> None:
        """Channel one cell: if it holds a look, that look's tile lies there in that look's pose."""
        for look, is_held in self._cells.literals(cell).items():
            posed = self.pose[look.tile].get(look.poses[0], False)  # False if it was ruled out
            self.post([self.at(look.tile, *cell), posed], is_held)

    # For the solver.

    def contents(self, values: Sequence[int]) -> dict[Cell, list[Placement]]:
        contents: dict[Cell, list[Placement]] = {cell: [] for cell in self.board.cells()}
        for tile, poses in self.pose.items():
            cell = values[self._row[tile].index], values[self._col[tile].index]
            for pose, posed in poses.items():
                if values[posed.index]:  # a spare has no pose
                    contents[cell].append(Placement(tile, *pose))
        return contents

    def literals_for(self, layout: Layout) -> list[Value] | None:
        looks = self.puzzle.arranged(layout)
        if any(look.poses[0] not in self.pose[look.tile] for look in looks.values()):
            return None
        posed = [self.pose[look.tile][look.poses[0]] for look in looks.values()]
        placed = [self.at(look.tile, *cell) for cell, look in looks.items()]
        return posed + placed

    def values_for(self, cell: Cell, look: Look) -> Iterator[tuple[IntVar, int]]:
        row, col = cell
        yield self._row[look.tile], row
        yield self._col[look.tile], col
        for pose, posed in self.pose[look.tile].items():
            yield posed, int(pose == look.poses[0])

    def open_choices(self) -> int:
        """A rough count of CP-SAT's choices: each surplus edge, and where the first tile goes."""
        return len(self.joined) - self.seam_count + 1

    def is_rigid(self) -> bool:
        """With one edge for each seam, all edges are joined, and one tile then fixes the rest."""
        if self.problem.has_spares or self.context.wrap or not self.problem.match_seams:
            return False
        # An "either" edge fits with or without flipping one tile, so it leaves a choice.
        has_two_ways = any(edge.way == "either" for edge in self.joined)
        return len(self.joined) == self.seam_count and not has_two_ways
