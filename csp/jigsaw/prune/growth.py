"""Grow candidates outward from a corner tile. Where sides are nearly unique, this is all it takes.

Two neighbouring sides that match nothing must both be on the rim, so their tile lies in a corner,
and turning or flipping the board brings that corner to the top left. From there the cells are taken
in reading order, and each keeps the looks that meet a candidate to its left and one above it.
"""

from collections import defaultdict

from csp.base.grid import EAST, NORTH, OPPOSITE, SOUTH, WEST
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.prune.arcs import Candidates, meeting
from csp.jigsaw.puzzle.graph import Partners
from csp.jigsaw.puzzle.symmetry import SymmetryBreaker
from csp.jigsaw.puzzle.tiles import Label, Look

MOST_IN_A_CELL = 32  # past this, chance matches are multiplying, and blocks will do better
_TOP_LEFT = (0, 0)


def grown(problem: Problem, partners: Partners, watch: Watch) -> Candidates | None:
    """Candidates that hold one image of every layout; None where this method does not suit."""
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
            if row > 0:
                looks = meeting(partners, candidates[row - 1, col], SOUTH, looks)
        if len(looks) > MOST_IN_A_CELL:
            return None
        candidates[row, col] = looks
    return candidates


def _unmatched_sides_mark_a_corner(problem: Problem) -> bool:
    """A spare need match nothing, a torus has no rim, and in a single row every tile is on it."""
    is_one_line = min(problem.board) == 1
    return not (problem.has_spares or problem.wrap or is_one_line)


def _top_left_looks(problem: Problem, partners: Partners) -> list[Look]:
    """The ways for one corner tile to lie at the top left, less those that are images of others."""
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
    """Finds the looks that can lie beyond one side of others, without trying every look."""

    def __init__(self, looks: list[Look], partners: Partners, side: int) -> None:
        self._partners = partners
        self._side = side
        self._facing_with: dict[Label, list[Look]] = defaultdict(list)
        for look in looks:
            self._facing_with[look.sides[OPPOSITE[side]]].append(look)

    def of(self, looks: list[Look]) -> list[Look]:
        """The looks that meet any of these."""
        wanted: set[Label] = set()
        for look in looks:
            wanted.update(self._partners.get(look.sides[self._side], ()))
        fitting = [other for label in sorted(wanted) for other in self._facing_with[label]]
        # Some of those fit only a look of the same tile, and a tile is no neighbour for itself.
        return meeting(self._partners, looks, self._side, fitting)


def with_images(problem: Problem, candidates: Candidates, watch: Watch) -> Candidates:
    """The candidates of every turn and flip of the board, together."""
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
