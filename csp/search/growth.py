"""Start the search from a tile, and not from a corner.

When sides repeat by chance, any look might lie in the corner, and a search from there does the same
work again for each of them. But any one tile has more than half of the rows on one side of it, and
more than half of the columns. So some image of every layout has that quadrant to the tile's
south-east, and we need only try the tile's poses:

    . . v v v . . .     1. Grow a *seed* from the tile T. This is nearly all the work, because many
    < < T # # > > >        looks fit one side. But few fit two, so the false seeds die out.
    < < # # # > > >     2. Widen each seed to a band as wide as the board, by whole columns.
    < < # # # > > >     3. Add whole rows above and below the band.
    v v v v v v v v

`tree.py` finds the seeds, in batches. The rest has hardly any choices, so it is plain backtracking.
"""

from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from math import factorial, prod

from csp.base.grid import (
    EAST,
    NORTH,
    OPPOSITE,
    POSES,
    SOUTH,
    STEPS,
    WEST,
    Cell,
    Layout,
    Size,
    square_order,
)
from csp.base.watch import Watch
from csp.jigsaw.backtracking import fillings
from csp.jigsaw.problem import Aid, Problem
from csp.jigsaw.symmetry import Twins, image
from csp.jigsaw.tiles import Arrangement, Jigsaw, Label, Look, Tile, unoriented
from csp.search.moves import Path
from csp.search.orders import estimate
from csp.search.plan import Planner

# The longest side of a seed. A tree that has not narrowed by then is far too large to search.
SEED_SIDE = 9
# Growth pays if at most one node in this many is a seed, since a seed costs far more to follow.
NODES_PER_SEED = 200
FEW_SEEDS = 50  # so many cost nothing, however small the tree is
MOST_SWAPS = 64  # growth tells twins apart, so it finds each layout again for each swap of them
SEED_KEYS = 2**20  # a seed has few zones, so even 10-pixel sides can be looked up two at a time

Index = dict[tuple[Label, ...], list[Look]]  # looks, by the labels on some of their sides


def growth_for(problem: Problem, watch: Watch) -> "Growth | None":
    """The growth of a problem's layouts, or None where that would be wrong or would not pay."""
    # Every tile must be on the board, in any pose, and sides must fit only if they are equal.
    if not problem.puzzle.has_pixels or problem.has_spares or problem.fit.tolerance:
        return None
    swaps = prod(factorial(len(kind)) for kind in Twins(problem.puzzle, POSES).kinds)
    if swaps > MOST_SWAPS:
        return None
    with watch.during("plan"):
        growth = Growth(problem, watch)
    return growth if growth.seeds <= FEW_SEEDS + growth.nodes / NODES_PER_SEED else None


class Growth:
    """The plan for a problem's seeds, and the way from a seed to its layouts."""

    def __init__(self, problem: Problem, watch: Watch) -> None:
        self.problem = problem
        puzzle, board = problem.puzzle, problem.board
        # A torus can be shifted until the tile is in the top left corner.
        self._quadrant = board if problem.wrap else Size(board.rows // 2 + 1, board.cols // 2 + 1)
        self._seed = Size(*(min(length, SEED_SIDE) for length in self._quadrant))

        first_looks = puzzle.looks_of[_rarest_tile(puzzle).id]
        if board.rows == board.cols:  # a flip about the diagonal keeps the quadrant where it is
            first_looks = [look for look in first_looks if not look.flipped]
        window = Problem(puzzle, self._seed, withheld=frozenset([Aid.SYMMETRY]))
        planner = Planner(window, watch, most_keys=SEED_KEYS)
        self.plan = planner.plan(square_order(self._seed), first_looks)

        self.nodes, self.seeds = estimate(self.plan, watch)

        self._indexes: dict[tuple[int, ...], Index] = {}

    def layouts(self, path: Path) -> Iterator[Layout | None]:
        """Every layout that grows from a seed. Each look that is tried on the way gives a None."""
        looks = self.problem.puzzle.looks
        seed = {step.cell: looks[look] for step, look in zip(self.plan.steps, path, strict=True)}
        for band in self._extended(seed, EAST):
            if band is None:
                yield None
                continue
            for whole in self._extended(band, SOUTH):
                if whole is None:
                    yield None
                else:
                    yield from self._variants(whole)

    def _extended(self, laid: Arrangement, side: int) -> Iterator[Arrangement | None]:
        """Every way to make a rectangle as long as the board, towards a side and its opposite.

        Where the rim lies is not known. So we first see how far each side can grow alone, and then
        try each split of the missing strips that those two reaches allow.
        """
        axis = 1 if side == EAST else 0
        missing = self.problem.board[axis] - self._seed[axis]
        most_behind = self.problem.board[axis] - self._quadrant[axis]
        reach_ahead = yield from self._reach(laid, side, missing)
        if missing - reach_ahead > most_behind:
            return
        reach_behind = yield from self._reach(laid, OPPOSITE[side], most_behind)
        for behind in range(missing - reach_ahead, reach_behind + 1):
            cells = _strips(laid, OPPOSITE[side], behind) + _strips(laid, side, missing - behind)
            for grown in fillings(laid, cells, self._fitting):
                yield dict(grown) if len(grown) == len(laid) + len(cells) else None

    def _reach(self, laid: Arrangement, side: int, most: int) -> Generator[None, None, int]:
        """Return how many whole strips can be added at a side, up to `most`."""
        cells = _strips(laid, side, most)
        deepest = 0
        for grown in fillings(laid, cells, self._fitting):
            deepest = max(deepest, len(grown) - len(laid))
            if deepest == len(cells):
                return most
            yield None
        return most * deepest // len(cells)

    def _fitting(self, cell: Cell, laid: Arrangement, used: set[int]) -> list[Look]:
        """The looks of unused tiles that fit all the laid neighbours of a cell."""
        row, col = cell
        wanted = {}  # the label for each side that has a neighbour
        for side, (down, right) in enumerate(STEPS):
            if neighbour := laid.get((row + down, col + right)):
                wanted[side] = neighbour.sides[OPPOSITE[side]]
        looks = self._index(tuple(wanted)).get(tuple(wanted.values()), [])
        return [look for look in looks if look.tile not in used]

    def _index(self, sides: tuple[int, ...]) -> Index:
        if sides not in self._indexes:
            index: Index = defaultdict(list)
            for look in self.problem.puzzle.looks:
                index[tuple([look.sides[side] for side in sides])].append(look)
            self._indexes[sides] = index
        return self._indexes[sides]

    def _variants(self, whole: Arrangement) -> Iterator[Layout]:
        """The layouts that a full rectangle stands for, up to the problem's own symmetries."""
        problem, board = self.problem, self.problem.board
        looks = [whole[cell] for cell in sorted(whole)]
        if problem.wrap and not _closes_up(board.in_rows(looks)):
            return
        layout = board.in_rows(look.placement for look in looks)
        # If rules tell the images apart, then any of them may be the one that obeys.
        poses = board.symmetries[:1] if problem.symmetries == board.symmetries else board.symmetries
        for shifted in _shifts(layout) if problem.wrap else [layout]:
            for pose in poses:
                yield image(problem.puzzle, shifted, pose)


def _rarest_tile(puzzle: Jigsaw) -> Tile:
    """The tile that has the fewest ways to get two neighbours, summed over its four corners."""

    def ways(tile: Tile) -> int:
        partners = []
        for reading in tile.readings:
            others = puzzle.side_counts[unoriented(reading)] - 1
            partners.append(2 * others if reading == reading[::-1] else others)
        return (partners[NORTH] + partners[SOUTH]) * (partners[EAST] + partners[WEST])

    return min(puzzle.tiles, key=ways)


def _strips(rectangle: Iterable[Cell], side: int, count: int) -> list[Cell]:
    """The cells of some rows or columns beside a rectangle, the nearest of them first."""
    cells = set(rectangle)
    down, right = STEPS[side]
    edge = sorted((row, col) for row, col in cells if (row + down, col + right) not in cells)
    return [(row + k * down, col + k * right) for k in range(1, count + 1) for row, col in edge]


def _closes_up(rows: list[list[Look]]) -> bool:
    """Whether each rim fits the opposite one."""
    top_and_bottom = zip(rows[0], rows[-1], strict=True)
    if any(top.sides[NORTH] != bottom.sides[SOUTH] for top, bottom in top_and_bottom):
        return False
    return all(row[0].sides[WEST] == row[-1].sides[EAST] for row in rows)


def _shifts(layout: Layout) -> Iterator[Layout]:
    """A torus, with each of its tiles in turn at the top left."""
    for top in range(len(layout)):
        for left in range(len(layout[0])):
            yield [row[left:] + row[:left] for row in layout[top:] + layout[:top]]
