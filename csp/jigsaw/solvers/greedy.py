"""The reference: count edges, start from a corner, lay row by row, never take a tile back.

It works on the tiles' own edges, and knows nothing of the graph, the candidates or the model.
Under rules, it gives the first image of its layout that obeys them.
"""

from collections.abc import Iterator
from itertools import compress
from operator import itemgetter, not_

from csp.base.errors import StuckError
from csp.base.grid import EAST, NORTH, POSES, SIDES, SOUTH, WEST, Cell, Placement, Pose, posed
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.symmetry import image
from csp.jigsaw.puzzle.tiles import Edge, Edges, Tile
from csp.jigsaw.solvers.interface import Answer, Answers
from csp.jigsaw.verifier import rule_faults

Choice = tuple[Tile, Pose, Edges]


def _readings(pose: Pose) -> tuple[int, ...]:
    """Which of a tile's edges, and then of those edges backwards, each side shows in a pose."""
    marked = Tile(0, ("abc", "d.e", "fgh"))
    shown = Tile(0, posed(marked.rows, pose)).edges
    return tuple(map((marked.edges + marked.backwards).index, shown))


_SHOWN = {pose: itemgetter(*_readings(pose)) for pose in POSES}
_POSE_SHOWING = [{_readings(pose)[side]: pose for pose in POSES} for side in SIDES]


class Greedy:
    def solve(self, problem: Problem, watch: Watch) -> Answers:
        watch.enter("solve")
        layout = problem.board.in_rows(_Table(problem.relaxed()).lay(watch))
        images = (image(problem.puzzle, layout, pose) for pose in problem.board.symmetries)
        with watch.enforced():
            obeying = next((x for x in images if not rule_faults(problem, x)), None)
        if obeying is None:
            raise StuckError(
                "greedy got stuck: however its layout is turned or flipped, it breaks a rule; "
                "this proves nothing, so leave --solver out"
            )
        yield Answer(obeying, "greedy")


class _Table:
    """The tiles not yet laid, to be looked up by any reading of any edge."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.having: dict[Edge, dict[int, Tile]] = {}  # an edge and its reverse share an entry
        for tile in problem.puzzle.tiles:
            for edge, backwards in zip(tile.edges, tile.backwards, strict=True):
                if edge not in self.having:
                    self.having[edge] = self.having[backwards] = {}
                self.having[edge][tile.id] = tile
        self.lone = {edge for edge, tiles in self.having.items() if len(tiles) == 1}
        if problem.fit.halves:
            self.lone = {edge for edge in self.having if -edge not in self.having}

    def wanted(self, edge: Edge) -> Edge:
        """What must lie against an edge."""
        return -edge if self.problem.fit.halves else edge

    def lay(self, watch: Watch) -> Iterator[Placement]:
        laid: dict[Cell, Edges] = {}
        for cell in watch.each(self.problem.board.cells()):
            row, col = cell
            above = self.wanted(laid[row - 1, col][SOUTH]) if row else None
            if col:
                choices = self.looked_up(self.wanted(laid[row, col - 1][EAST]), WEST)
            else:
                choices = self.corners() if above is None else self.looked_up(above, NORTH)
            tile, pose, laid[cell] = self.first_fit(cell, above, choices)
            for edge in tile.edges:
                self.having[edge].pop(tile.id, None)
            yield tile.placed(pose)

    def first_fit(self, cell: Cell, above: Edge | None, choices: Iterator[Choice]) -> Choice:
        """The first that fits with all its lone edges on the rim."""
        board = self.problem.board
        for choice in choices:
            tile, pose, edges = choice
            if above in (None, edges[NORTH]) and self.obeys_format(cell, tile, pose):
                lone = self.lone.intersection(edges)
                if not lone or lone.isdisjoint(compress(edges, map(not_, board.rim(cell)))):
                    return choice
        raise StuckError(
            f"greedy got stuck at cell {cell[0]},{cell[1]}: no tile left fits there, and it never "
            "takes one back; this proves nothing, so try --solver cpsat"
        )

    def looked_up(self, edge: Edge, side: int) -> Iterator[Choice]:
        for tile in self.having.get(edge, {}).values():
            readings = tile.edges + tile.backwards
            for k, reading in enumerate(readings):
                if reading == edge:
                    pose = _POSE_SHOWING[side][k]
                    yield tile, pose, _SHOWN[pose](readings)

    def corners(self) -> Iterator[Choice]:
        """Tiles with the most lone edges first; on an oblong board, facing along its top."""
        tiles = self.problem.puzzle.tiles
        for tile in sorted(tiles, key=lambda t: -len(self.lone.intersection(t.edges))):
            choices = [(tile, pose, _SHOWN[pose](tile.edges + tile.backwards)) for pose in POSES]
            if self.problem.board.rows != self.problem.board.cols:
                choices.sort(key=lambda choice: not self.starts_top_row(choice))
            yield from choices

    def starts_top_row(self, choice: Choice) -> bool:
        """Whether following edges east meets a lone one just at the board's far side."""
        tile, _, edges = choice
        if not self.lone.issuperset((edges[NORTH], edges[WEST])):
            return False
        for _ in range(self.problem.board.cols - 1):
            beyond = self.looked_up(self.wanted(edges[EAST]), WEST)
            others = (other for other in beyond if other[0] is not tile)
            if (following := next(others, None)) is None:
                return False
            tile, _, edges = following
        return edges[EAST] in self.lone

    def obeys_format(self, cell: Cell, tile: Tile, pose: Pose) -> bool:
        problem = self.problem
        if not problem.defaults:
            return True
        return bool(problem.allowed_of(cell, [problem.puzzle.look(tile.id, pose)]))
