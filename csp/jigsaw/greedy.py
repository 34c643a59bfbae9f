"""The reference solver: start from a corner, lay row by row, and never backtrack.

It follows the puzzle's text, and uses neither the adjacency graph nor a model. As in that text, an
*edge* here is what one side of a tile shows (a reading). An *outer* edge lines up with no other
tile, so it must lie on the rim.
"""

from collections import defaultdict
from collections.abc import Iterator

from csp.base.errors import StuckError
from csp.base.grid import EAST, NORTH, POSES, SIDES, SOUTH, WEST, Cell, Placement
from csp.base.watch import Watch
from csp.jigsaw.answer import Answer, Answers
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import image
from csp.jigsaw.tiles import Reading, Readings, Tile
from csp.jigsaw.verifier import rule_faults

# Here a move is not the search's move, but a posed tile with its north, east, south and west edges.
Move = tuple[Placement, Readings]


class DeadEndError(StuckError):
    """Greedy is stuck at `cell`. `laid` holds the placements so far, in the order of laying."""

    def __init__(self, reason: str, laid: dict[Cell, Placement], cell: Cell) -> None:
        super().__init__(reason)
        self.laid = laid
        self.cell = cell


class Greedy:
    """Lays the tiles, and then turns or flips the whole board until it obeys the user's rules."""

    def solve(self, problem: Problem, watch: Watch) -> Answers:
        watch.enter("solve")
        laid = _TileIndex(problem.without_users_rules()).lay(watch)
        layout = problem.board.in_rows(laid.values())
        for pose in problem.board.symmetries:
            turned = image(problem.puzzle, layout, pose)
            with watch.enforced():
                faults = rule_faults(problem, turned)
            if not faults:
                yield Answer(turned, "greedy")
                return
        reason = "greedy got stuck: however its layout is turned or flipped, it breaks a rule"
        last_cell = max(laid)
        raise DeadEndError(reason, laid, last_cell)


class _TileIndex:
    """The tiles, indexed by their edges, and the greedy way to lay them."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.tiles_with: dict[Reading, list[Tile]] = defaultdict(list)
        for tile in problem.puzzle.tiles:
            for edge in {*tile.readings, *tile.backwards}:  # a flip reverses an edge
                self.tiles_with[edge].append(tile)

    def lay(self, watch: Watch) -> dict[Cell, Placement]:
        laid: dict[Cell, Placement] = {}
        edges: dict[Cell, Readings] = {}
        used: set[int] = set()
        for row, col in watch.ticking(self.problem.board.cells()):
            wanted = {}  # what the new tile must show, on each side that has a neighbour
            if col > 0:
                wanted[WEST] = self.mate(edges[row, col - 1][EAST])
            if row > 0:
                wanted[NORTH] = self.mate(edges[row - 1, col][SOUTH])
            moves = self.showing(wanted, used) if wanted else self.first_moves()
            move = next((move for move in moves if self.may_lie_in((row, col), move)), None)
            if move is None:
                reason = f"greedy got stuck at cell {row},{col}: no tile left fits there"
                raise DeadEndError(reason, laid, (row, col))
            laid[row, col], edges[row, col] = move
            used.add(laid[row, col].tile)
        return laid

    def showing(self, wanted: dict[int, Reading], used: set[int]) -> Iterator[Move]:
        """The unused tiles, in each pose that shows the wanted edges."""
        any_edge = next(iter(wanted.values()))
        for tile in self.tiles_with[any_edge]:
            if tile.id not in used:
                for pose in POSES:
                    edges = tile.readings_in(pose)
                    if all(edges[side] == edge for side, edge in wanted.items()):
                        yield tile.placed(pose), edges

    def may_lie_in(self, cell: Cell, move: Move) -> bool:
        """Outer edges must be on the rim, and a piece must obey the rules of its format."""
        placement, edges = move
        on_rim = self.problem.board.rim(cell)
        if any(self.is_outer(edges[side]) and not on_rim[side] for side in SIDES):
            return False
        if not self.problem.defaults:
            return True
        look = self.problem.puzzle.look(placement.tile, placement.pose)
        return bool(self.problem.allowed_of(cell, [look]))

    def first_moves(self) -> Iterator[Move]:
        """The moves for the top left cell. Corner tiles, with most outer edges, come first."""
        board, tiles = self.problem.board, self.problem.puzzle.tiles
        for tile in sorted(tiles, key=self.count_outer_edges, reverse=True):
            moves = [(tile.placed(pose), tile.readings_in(pose)) for pose in POSES]
            if board.rows != board.cols:  # the corner's pose decides which way the long side runs
                moves.sort(key=self.starts_the_top_row, reverse=True)
            yield from moves

    def starts_the_top_row(self, move: Move) -> bool:
        """Whether the chain of matching tiles east from this corner is as long as the top row."""
        placement, edges = move
        if not self.is_outer(edges[NORTH]) or not self.is_outer(edges[WEST]):
            return False
        for _ in range(self.problem.board.cols - 1):
            wanted = {WEST: self.mate(edges[EAST])}
            following = next(self.showing(wanted, used={placement.tile}), None)
            if following is None:
                return False
            placement, edges = following
        return self.is_outer(edges[EAST])

    def count_outer_edges(self, tile: Tile) -> int:
        return sum(self.is_outer(edge) for edge in tile.readings)

    def is_outer(self, edge: Reading) -> bool:
        """Whether an edge lines up with no other tile."""
        if self.problem.fit.halves:
            return not self.tiles_with[self.mate(edge)]
        return len(self.tiles_with[edge]) == 1

    def mate(self, edge: Reading) -> Reading:
        """The edge that fits this one: an equal edge, or under the `halves` rule -3 for 3."""
        return -int(edge) if self.problem.fit.halves else edge
