"""Grow candidates outward from a corner tile. This works if sides are nearly unique.

Two adjacent sides of a tile that match nothing must both be on the rim, so the tile lies in a
corner. Turning or flipping the board brings that corner to the top left. The other cells are then
taken in reading order, and each keeps the looks that fit a candidate to its left and one above it.
"""

from collections import defaultdict

from csp.base.grid import EAST, NORTH, OPPOSITE, SOUTH, WEST
from csp.base.watch import Watch
from csp.cpsat.prune.arcs import Candidates, meeting
from csp.jigsaw.graph import Partners
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import SymmetryBreaker
from csp.jigsaw.tiles import Label, Look

MOST_IN_A_CELL = 32  # with more candidates, chance matches multiply and blocks prune better
_TOP_LEFT = (0, 0)


def grown(problem: Problem, partners: Partners, watch: Watch) -> Candidates | None:
    """Each cell's candidates. Every layout, once suitably turned or flipped, uses only these.

    The result is None if no tile is sure to lie in a corner, or if a cell gets too many candidates.
    `partners` maps a label to the labels that it fits, and omits a label that fits none.
    """
    if not _unmatched_sides_mark_a_corner(problem):
        return None
    top_left = _top_left_looks(problem, partners)
    if not top_left:
        return None

    to_the_east = _Neighbours(problem.puzzle.looks, partners, EAST)
    to_the_south = _Neighbours(problem.puzzle.looks, partners, SOUTH)
    candidates = {_TOP_LEFT: top_left}
    other_cells = list(problem.board.cells())[1:]
    for row, col in watch.ticking(other_cells):
        if col == 0:
            looks = to_the_south.of(candidates[row - 1, col])
        else:
            looks = to_the_east.of(candidates[row, col - 1])
            if row > 0:  # keep those that also fit a candidate above
                looks = meeting(partners, candidates[row - 1, col], SOUTH, looks)
        if len(looks) > MOST_IN_A_CELL:
            return None
        candidates[row, col] = looks
    return candidates


def _unmatched_sides_mark_a_corner(problem: Problem) -> bool:
    """Whether a tile with two adjacent unmatched sides must lie in a corner.

    It need not if it may be a spare, if the board is a torus, or if the board is one cell thick.
    """
    is_one_line = min(problem.board) == 1
    return not (problem.has_spares or problem.wrap or is_one_line)


def _top_left_looks(problem: Problem, partners: Partners) -> list[Look]:
    """The looks that one corner tile can have at the top left, after symmetry breaking."""
    cornered = [
        look
        for look in problem.puzzle.looks
        if look.sides[NORTH] not in partners and look.sides[WEST] not in partners
    ]
    if not cornered:
        return []
    tile = cornered[0].tile
    breaker = SymmetryBreaker([tile], problem.twins, problem.board, problem.board.symmetries)
    return [look for look in cornered if look.tile == tile and breaker.keeps(look, _TOP_LEFT)]


class _Neighbours:
    """An index of looks by label, to find the looks that fit on `side` of given looks."""

    def __init__(self, looks: list[Look], partners: Partners, side: int) -> None:
        self._partners = partners
        self._side = side
        # The looks, by the label on their side opposite to `side`.
        self._by_facing_label: dict[Label, list[Look]] = defaultdict(list)
        for look in looks:
            self._by_facing_label[look.sides[OPPOSITE[side]]].append(look)

    def of(self, looks: list[Look]) -> list[Look]:
        """The looks that fit at least one of `looks`."""
        wanted: set[Label] = set()
        for look in looks:
            wanted.update(self._partners.get(look.sides[self._side], ()))
        fitting = [other for label in sorted(wanted) for other in self._by_facing_label[label]]
        # Drop the looks that fit only a look of the same tile, which cannot be its own neighbour.
        return meeting(self._partners, looks, self._side, fitting)


def with_images(problem: Problem, candidates: Candidates, watch: Watch) -> Candidates:
    """Add to the candidates their images under every symmetry of the board."""
    board = problem.board
    images: Candidates = {cell: [] for cell in candidates}
    for cell, looks in watch.ticking(candidates.items()):
        for symmetry in board.symmetries:
            image_cell = board.moved(cell, symmetry)
            for look in looks:
                image_pose = look.poses[0].then(symmetry)
                images[image_cell].append(problem.puzzle.look(look.tile, image_pose))
    return {cell: _without_repeats(looks) for cell, looks in images.items()}


def _without_repeats(looks: list[Look]) -> list[Look]:
    return list(dict.fromkeys(looks))
